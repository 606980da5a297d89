// Makes up rows from those of a table.
#pragma once

#include "train/rules/neighbours.h"

typedef struct {
  const grid *table;
  const uint32_t *labels;
  random_source random;
  near_rows *near;
  double *weight_sums; // of the rows up to each
} variants;

// After a failure, release it all the same.
dendra_status variants_create(const grid *table, const uint32_t *labels, const double *weights,
                              const dendra_train_options *options, variants *out,
                              dendra_error *err);
void variants_release(variants *self);

// Copies the codes of a row, drawn by weight, and returns which it was.
size_t variants_draw(variants *self, uint8_t *codes);
// Each of these then changes the copy. The first gives a row near it, on which a teacher has the
// last word. The second gives one as far from it as a new row of its class might be.
void variants_vary(variants *self, size_t row, uint8_t *codes);
void variants_renew(variants *self, size_t row, uint8_t *codes);
void variants_estrange(variants *self, size_t row, uint8_t *codes);
