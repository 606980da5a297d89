#include "train/rules/variants.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"

// Each feature moves by its own share of the step to a neighbour: this mean, and these deviations.
static const double DRIFT = 0.25;
static const double SPREAD = 0.6;
static const double NEW_SPREAD = 0.9;
static const double STRANGE_SPREAD = 1;
static const double WILD_SHARE = 0.25; // of the strangers

dendra_status variants_create(const grid *table, const uint32_t *labels, const double *weights,
                              const dendra_train_options *options, variants *out,
                              dendra_error *err) {
  *out = (variants){.table = table,
                    .labels = labels,
                    .random = {options->seed},
                    .near = calloc(table->rows, sizeof *out->near),
                    .weight_sums = calloc(table->rows, sizeof *out->weight_sums)};
  if (!out->near || !out->weight_sums) return fail_memory(err);
  double sum = 0;
  for (size_t row = 0; row < table->rows; row++) out->weight_sums[row] = sum += weights[row];
  return near_rows_find(table, &out->random, options->threads, out->near, err);
}

void variants_release(variants *self) {
  free(self->near);
  free(self->weight_sums);
}

static size_t draw_row(variants *self) {
  size_t low = 0, high = self->table->rows - 1;
  double aim = random_unit(&self->random) * self->weight_sums[high];
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (self->weight_sums[middle] > aim) high = middle;
    else low = middle + 1;
  }
  return low;
}

size_t variants_draw(variants *self, uint8_t *codes) {
  size_t row = draw_row(self);
  memcpy(codes, grid_row(self->table, row), self->table->stride);
  return row;
}

// Nearly Gaussian: the sum of four parts of one random number.
static double random_normal(random_source *random) {
  static const double ROOT_3 = 1.732;
  uint64_t bits = random_bits(random), sum = 0;
  for (int shift = 0; shift < 64; shift += 16) sum += (uint16_t)(bits >> shift);
  return ((double)sum * (1.0 / UINT16_MAX) - 2) * ROOT_3;
}

// A word or a gap has nothing between it and another value, so it is swapped or stays.
static void move_codes(variants *self, size_t row, double drift, double spread, uint8_t *codes) {
  const grid *table = self->table;
  const uint8_t *from = grid_row(table, row);
  const uint8_t *to = grid_row(table, self->near[row].rows[random_below(&self->random, NEAR_ROWS)]);
  for (size_t f = 0; f < table->feature_count; f++) {
    if (from[f] == to[f]) continue;
    const grid_feature *feature = &table->features[f];
    double share = drift + spread * random_normal(&self->random);
    if (feature->unordered || MIN(MIN(from[f], to[f]), codes[f]) == feature->gap_code) {
      if (share > 0.5) codes[f] = to[f];
      continue;
    }
    int code = (int)(codes[f] + share * (to[f] - from[f]) + 0.5);
    code = feature->snapped[MIN(MAX(code, 0), CODE_MAX)];
    if (code != feature->gap_code) codes[f] = (uint8_t)code;
  }
}

void variants_vary(variants *self, size_t row, uint8_t *codes) {
  move_codes(self, row, DRIFT, SPREAD, codes);
}

void variants_renew(variants *self, size_t row, uint8_t *codes) {
  move_codes(self, row, 0, NEW_SPREAD, codes);
}

// Gives some features any code, within the table's range or beyond it.
static void run_wild(variants *self, uint8_t *codes) {
  size_t features = self->table->feature_count;
  for (size_t left = 1 + random_below(&self->random, features + 1); left; left--) {
    size_t f = random_below(&self->random, features);
    codes[f] = (uint8_t)random_bits(&self->random);
  }
}

// A stranger is a cross of two rows, of different classes where there are any, and then shaken.
void variants_estrange(variants *self, size_t row, uint8_t *codes) {
  enum { TRIES = 4 };
  size_t other = draw_row(self);
  for (int i = 0; i < TRIES && self->labels[other] == self->labels[row]; i++)
    other = draw_row(self);
  for (size_t f = 0; f < self->table->feature_count; f++)
    if (random_bits(&self->random) & 1) codes[f] = grid_row(self->table, other)[f];
  move_codes(self, row, 0, STRANGE_SPREAD, codes);
  if (random_unit(&self->random) < WILD_SHARE) run_wild(self, codes);
}
