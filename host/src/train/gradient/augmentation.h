// Makes every showing of a row new, and makes up strangers that belong to no class.
#pragma once

#include "train/gradient/kernels.h"
#include "train/gradient/neighbours.h"

typedef struct {
  const examples *set;
  int8_t *noise, *stranger_noise, *coins; // random bytes, read from random places
  int8_t *swap_odds, *even_odds;          // by feature
  neighbourhood *neighbours;              // by example
  int16_t most_move;
} augmentation;

// After a failure, release the augmentation all the same.
dendra_status augmentation_create(const examples *set, const geometry *geometry, unsigned threads,
                                  random_source *random, augmentation *out, dendra_error *err);
void augmentation_release(augmentation *self);

row_mix augmentation_vary(const augmentation *self, size_t example, random_source *random);
row_mix augmentation_stranger(const augmentation *self, random_source *random);
