#include "train/gradient/augmentation.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

enum { NOISE_STARTS = 1 << 14, MOST_PROBES = 1024 };

static const float NOISE = 0.55F;           // deviations, in spacings of the table
static const float CLEARANCE_NOISE = 0.25F; // of the clearance, where that gives more noise
static const float MOST_BOOST = 2;          // up to this many times
static const float MOVE_SHARE = 0.75F;      // at most, of the step between two neighbours
static const float MOST_MOVE = 1.6F; // in spacings, so that no move half flips a yes-or-no feature
// Features are swapped a little from this independence, and fully from that.
static const float SOME_INDEPENDENCE = 0.72F;
static const float FULL_INDEPENDENCE = 0.87F;

static double clamp(double value, double least, double most) {
  return MIN(MAX(value, least), most);
}

// Nearly Gaussian, from sums alone, so that no maths library can change a model.
static void fill_noise(int8_t *noise, size_t length, double deviation, random_source *random) {
  enum { TERMS = 8, UNIFORM_VARIANCES = 12 }; // the bytes of one random word
  double unit = deviation * sqrt((double)UNIFORM_VARIANCES / TERMS) / UINT8_MAX;
  for (size_t i = 0; i < length; i++) {
    uint64_t bits = random_bits(random);
    int sum = -TERMS * UINT8_MAX / 2;
    for (int term = 0; term < TERMS; term++) sum += (uint8_t)(bits >> CHAR_BIT * term);
    noise[i] = (int8_t)clamp(round(sum * unit), -INT8_MAX, INT8_MAX);
  }
}

static const uint8_t *any_classmate(const examples *set, uint32_t row, random_source *random) {
  return examples_pick_row(set, label_of(set->table, row), random);
}

// How much neighbours differ in a feature, as a share of how much any two of their class do.
static double independence_of(const augmentation *self, size_t feature, random_source random) {
  const examples *set = self->set;
  size_t near = 0, far = 1;
  for (size_t i = 0; i < set->count; i += howmany(set->count, MOST_PROBES)) {
    int code = coded_row(set->table, set->rows[i])[feature];
    for (int n = 0; n < NEIGHBOURS && self->neighbours[i].rows[n] != set->rows[i]; n++) {
      near += (size_t)abs(code - coded_row(set->table, self->neighbours[i].rows[n])[feature]);
      far += (size_t)abs(code - any_classmate(set, set->rows[i], &random)[feature]);
    }
  }
  return (double)near / (double)far;
}

// A feature that tells little of the class, and nothing of the features that do, serves only to
// learn rows by heart. Taking it from another row of the class prevents that.
static void set_swap_odds(augmentation *self, random_source random) {
  const coded_table *table = self->set->table;
  for (size_t f = 0; f < table->features; f++) {
    double excess = independence_of(self, f, random) - SOME_INDEPENDENCE;
    double chance = clamp(excess / (FULL_INDEPENDENCE - SOME_INDEPENDENCE), 0, 1) *
                    (1 - relevance_of(table, f));
    self->swap_odds[f] = (int8_t)(INT8_MIN + (int)(UINT8_MAX * chance));
  }
}

dendra_status augmentation_create(const fold *rows, noise_shares shares, random_source *random,
                                  augmentation *out, dendra_error *err) {
  const table_geometry *geometry = &rows->geometry;
  size_t stride = rows->table.stride, length = NOISE_STARTS + stride;
  *out = (augmentation){.set = &rows->kept,
                        .neighbours = rows->neighbours,
                        .noise = malloc(length),
                        .stranger_noise = malloc(length),
                        .coins = malloc(length),
                        .swap_odds = calloc(stride, 1),
                        .even_odds = calloc(stride, 1),
                        .most_move = (int16_t)(1 + MOST_MOVE * geometry->spacing)};
  if (!out->noise || !out->stranger_noise || !out->coins || !out->swap_odds || !out->even_odds)
    return fail_memory(err);
  set_swap_odds(out, *random);

  double usual = NOISE * geometry->spacing;
  double noise = clamp(CLEARANCE_NOISE * geometry->clearance, usual, MOST_BOOST * usual);
  fill_noise(out->noise, length, shares.rows * noise, random);
  fill_noise(out->stranger_noise, length, shares.strangers * noise, random);
  for (size_t i = 0; i < length; i++) out->coins[i] = (int8_t)random_bits(random);
  return DENDRA_OK;
}

void augmentation_release(augmentation *self) {
  free(self->noise);
  free(self->stranger_noise);
  free(self->coins);
  free(self->swap_odds);
  free(self->even_odds);
}

// A row moves by a part of the step between two of its neighbours, so along its class's own shape.
row_mix augmentation_vary(const augmentation *self, size_t example, random_source *random) {
  const coded_table *table = self->set->table;
  const uint32_t *neighbours = self->neighbours[example].rows;
  uint32_t row = self->set->rows[example];
  const uint8_t *classmate = any_classmate(self->set, row, random);
  uint64_t bits = random_bits(random);
  return (row_mix){.first = coded_row(table, row),
                   .second = classmate,
                   .odds = self->swap_odds,
                   .coins = self->coins + random_below(random, NOISE_STARTS),
                   .toward = coded_row(table, neighbours[(uint16_t)bits % NEIGHBOURS]),
                   .away = coded_row(table, neighbours[(uint16_t)(bits >> 16) % NEIGHBOURS]),
                   .gain = (int16_t)(MOVE_SHARE / 2 * (float)(uint16_t)(bits >> 32)),
                   .most_move = self->most_move,
                   .noise = self->noise + (bits >> 48) % NOISE_STARTS};
}

// A stranger is a cross of two rows, of different classes where there are any, shaken hard.
row_mix augmentation_stranger(const augmentation *self, random_source *random) {
  enum { TRIES = 4 };
  const examples *set = self->set;
  uint32_t first = set->rows[random_below(random, set->count)], second = first;
  for (int i = 0; i < TRIES && label_of(set->table, second) == label_of(set->table, first); i++)
    second = set->rows[random_below(random, set->count)];
  const uint8_t *row = coded_row(set->table, first), *other = coded_row(set->table, second);
  uint64_t bits = random_bits(random);
  return (row_mix){.first = row,
                   .second = other,
                   .odds = self->even_odds,
                   .coins = self->coins + bits % NOISE_STARTS,
                   .toward = row,
                   .away = row,
                   .noise = self->stranger_noise + (bits >> 32) % NOISE_STARTS};
}
