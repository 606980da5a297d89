// A training table as codes, and the levels into which the rules see them grouped.
#pragma once

#include "train/rules/rule.h"
#include "train/train.h"

typedef struct {
  size_t column;
  double merit;   // how well its levels alone tell the classes apart
  bool unordered; // words, between which nothing lies
  int gap_code;   // the code that only gaps have, or -1
  int level_count;
  uint8_t first_codes[LEVELS];   // of each level
  uint8_t levels[CODE_MAX + 1];  // of each code
  uint8_t snapped[CODE_MAX + 1]; // the nearest code that a row of the table has
} grid_feature;

// It keeps the columns whose codes vary, or the best MOST_FEATURES of them.
typedef struct {
  grid_feature *features;
  size_t feature_count, rows;
  uint8_t *codes;
  size_t stride; // bytes a row, as in a sheet
} grid;

// The model's features give the codes. After a failure, release the grid all the same.
dendra_status grid_create(const dendra_table *table, const double *weights,
                          const dendra_model *model, grid *out, dendra_error *err);
void grid_release(grid *self);

static inline const uint8_t *grid_row(const grid *self, size_t row) {
  return self->codes + row * self->stride;
}
