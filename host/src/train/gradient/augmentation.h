// Makes every showing of a row new, and makes up strangers that belong to no class.
#pragma once

#include "train/gradient/fold.h"
#include "train/gradient/kernels.h"

// Of the noise that suits the table's spacing.
typedef struct {
  float rows, strangers;
} noise_shares;

typedef struct {
  const examples *set;
  const neighbourhood *neighbours;        // by example
  int8_t *noise, *stranger_noise, *coins; // random bytes, read from random places
  int8_t *swap_odds, *even_odds;          // by feature
  int16_t most_move;
} augmentation;

// After a failure, release the augmentation all the same.
dendra_status augmentation_create(const fold *rows, noise_shares shares, random_source *random,
                                  augmentation *out, dendra_error *err);
void augmentation_release(augmentation *self);

row_mix augmentation_vary(const augmentation *self, size_t example, random_source *random);
row_mix augmentation_stranger(const augmentation *self, random_source *random);
