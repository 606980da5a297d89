// Makes every showing of a row new, and makes up strangers that belong to no class.
#pragma once

#include "train/gradient/fold.h"
#include "train/gradient/kernels.h"

typedef struct {
  const examples *set;
  const neighbourhood *neighbours;        // by example
  int8_t *noise, *stranger_noise, *coins; // random bytes, read from random places
  int8_t *swap_odds, *even_odds;          // by feature
  int16_t most_move;
} augmentation;

// Real rows get `noise_share` of the usual noise. After a failure, release the
// augmentation all the same.
dendra_status augmentation_create(const fold *rows, double noise_share, random_source *random,
                                  augmentation *out, dendra_error *err);
void augmentation_release(augmentation *self);

row_mix augmentation_vary(const augmentation *self, size_t example, random_source *random);
row_mix augmentation_stranger(const augmentation *self, random_source *random);
