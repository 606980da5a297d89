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
} distortion;

// After a failure, release the distortion all the same.
dendra_status distortion_create(const examples *set, const texture *grain, unsigned threads,
                                random_source *random, distortion *out, dendra_error *err);
void distortion_release(distortion *self);

row_recipe distortion_vary(const distortion *self, size_t example, random_source *random);
row_recipe distortion_stranger(const distortion *self, random_source *random);
