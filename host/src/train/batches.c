#include "train/batches.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

static const float NOISE = 0.75F;
static const float WIDE_NOISE = 24;
static const float WIDE_SHARE = 0.0F;
static const float STRANGERS = 0.125F;
static const float STRANGER_WEIGHT = 1;
static const float STRANGER_MIX = 128;
static const float BLAME_UNIT = 16;
static const float LEAST_CHANCE = 0.25F;
static const float HARD_GAIN = 4;
static const float UNBIAS = 1;
static const float ERROR_MEMORY = 0.75F;
static const float RARE_SHARE = 0.1F;
static const float NEAR = 0;
static const float NEAR_GAIN = 0.5F;
static const float NEAR_MODE = 0;

enum { NOISE_STARTS = 1 << 14 };

// Nearly Gaussian, from sums alone, so that no maths library can change a model.
static void fill_noise(int8_t *noise, size_t length, double deviation, random_source *random) {
  enum { TERMS = 6 };
  for (size_t i = 0; i < length; i++) {
    double sum = -0.5 * TERMS;
    for (int term = 0; term < TERMS; term++) sum += random_unit(random);
    noise[i] = (int8_t)fmin(fmax(round(sum * sqrt(12.0 / TERMS) * deviation), -INT8_MAX), INT8_MAX);
  }
}

// How often each row of a class is in a full deck: more than once for a rare class.
static size_t copies_of(const examples *set, size_t class_index) {
  double least = RARE_SHARE * (double)set->count / (double)set->table->classes;
  return (size_t)ceil(least / (double)examples_in_class(set, class_index));
}

static void find_near(batch_source *self) {
  const examples *set = self->set;
  int n = NEAR;
  size_t stride = set->table->stride;
  self->near = calloc(set->count * n, 4);
  for (size_t c = 0; c < set->table->classes; c++)
    for (size_t i = set->starts[c]; i < set->starts[c + 1]; i++) {
      uint32_t d[64], *near = self->near + i * n;
      for (int j = 0; j < n; j++) d[j] = UINT32_MAX, near[j] = set->rows[i];
      const uint8_t *a = coded_row(set->table, set->rows[i]);
      size_t m = examples_in_class(set, c), hop = m / 1024 + 1;
      for (size_t o = set->starts[c] + i % hop; o < set->starts[c + 1]; o += hop) {
        if (o == i) continue;
        const uint8_t *b = coded_row(set->table, set->rows[o]);
        uint32_t s = 0;
        for (size_t g = 0; g < stride; g += 16)
          for (int f = 0; f < 16; f++) s += abs((a + g)[f] - (b + g)[f]);
        if (s >= d[n - 1]) continue;
        int j = n - 1;
        for (; j && d[j - 1] > s; j--) d[j] = d[j - 1], near[j] = near[j - 1];
        d[j] = s;
        near[j] = set->rows[o];
      }
    }
}

dendra_status batches_create(const examples *set, bool open, uint64_t seed, batch_source *out,
                             dendra_error *err) {
  size_t length = NOISE_STARTS + set->table->stride;
  *out = (batch_source){.set = set,
                        .random = {seed},
                        .strangers = open ? (size_t)(STRANGERS * BATCH) : 0,
                        .noise = malloc(length),
                        .wide_noise = malloc(length),
                        .chance = malloc(length),
                        .errors = calloc(set->count, sizeof *out->errors),
                        .weights = calloc(set->count, sizeof *out->weights),
                        .deck = calloc(2 * set->count, sizeof *out->deck)};
  if (!out->noise || !out->wide_noise || !out->chance || !out->errors || !out->weights ||
      !out->deck)
    return fail_memory(err);
  double spacing = examples_spacing(set, &out->random);
  fill_noise(out->noise, length, NOISE * spacing, &out->random);
  fill_noise(out->wide_noise, length, WIDE_NOISE, &out->random);
  for (size_t i = 0; i < length; i++) out->chance[i] = (uint8_t)random_bits(&out->random);
  for (size_t i = 0; i < set->count; i++) out->errors[i] = 1;
  if (NEAR) find_near(out);
  return DENDRA_OK;
}

void batches_release(batch_source *self) {
  free(self->noise);
  free(self->wide_noise);
  free(self->chance);
  free(self->errors);
  free(self->weights);
  free(self->deck);
  free(self->near);
}

// An easy row is left out of most decks, and counts for more when it is in one.
static void shuffle_deck(batch_source *self) {
  const examples *set = self->set;
  self->deck_size = self->dealt = 0;
  for (size_t c = 0; c < set->table->classes; c++) {
    size_t copies = copies_of(set, c);
    for (size_t i = set->starts[c]; i < set->starts[c + 1]; i++) {
      float chance = MIN(LEAST_CHANCE + HARD_GAIN * self->errors[i], 1);
      self->weights[i] = BLAME_UNIT * (UNBIAS == 1   ? 1 / chance
                                       : UNBIAS == 0 ? 1
                                                     : 1 / sqrtf(chance));
      for (size_t copy = 0; copy < copies; copy++) {
        self->deck[self->deck_size] = (uint32_t)i;
        self->deck_size += random_unit(&self->random) < chance;
      }
    }
  }
  random_shuffle(&self->random, self->deck, self->deck_size);
}

static uint32_t deal(batch_source *self) {
  while (self->dealt == self->deck_size) shuffle_deck(self);
  return self->deck[self->dealt++];
}

void batches_draw(batch_source *self, batch *next) {
  const examples *set = self->set;
  const coded_table *table = set->table;
  for (size_t i = 0; i < BATCH; i++) {
    bool real = i < BATCH - self->strangers;
    uint32_t card = next->cards[i] = real ? deal(self) : random_below(&self->random, set->count);
    uint64_t bits = random_bits(&self->random);
    const uint8_t *row = coded_row(table, set->rows[card]);
    row_recipe *recipe = &next->recipes[i];
    *recipe = (row_recipe){.first = row,
                           .second = row,
                           .chance = self->chance + (bits >> 16) % NOISE_STARTS,
                           .noise = self->noise + bits % NOISE_STARTS,
                           .toward = row,
                           .away = row};
    part_targets *targets = &next->targets[i / PART_ROWS];
    targets->label[i % PART_ROWS] = real ? (int32_t)table->labels[set->rows[card]] : -1;
    targets->weight[i % PART_ROWS] = real ? self->weights[card] : BLAME_UNIT * STRANGER_WEIGHT;
    targets->dither[i % PART_ROWS] = (float)(uint16_t)(bits >> 32) * 0x1p-16F;
    if (real && NEAR) {
      int n = NEAR;
      recipe->toward = coded_row(table, self->near[card * n + random_below(&self->random, n)]);
      if (NEAR_MODE == 2) {
        recipe->second = recipe->toward;
        recipe->mix = NEAR_GAIN * 255;
        continue;
      }
      if (NEAR_MODE == 1)
        recipe->away = coded_row(table, self->near[card * n + random_below(&self->random, n)]);
      recipe->gain =
          (NEAR_MODE == 3 ? 2 * random_unit(&self->random) - 1 : random_unit(&self->random)) *
          NEAR_GAIN * 32767;
    }
    if (real) continue;
    if (random_unit(&self->random) < (table->classes == 1 ? 0.5 : WIDE_SHARE)) {
      recipe->noise = self->wide_noise + bits % NOISE_STARTS;
      continue;
    }
    uint32_t other;
    int tries = 0;
    do other = set->rows[random_below(&self->random, set->count)];
    while (table->labels[other] == table->labels[set->rows[card]] && ++tries < 4);
    recipe->second = coded_row(table, other);
    recipe->mix = STRANGER_MIX;
  }
}

void batches_review(batch_source *self, const batch *done) {
  for (size_t i = 0; i < BATCH - self->strangers; i++) {
    float *error = &self->errors[done->cards[i]];
    *error += (done->targets[i / PART_ROWS].error[i % PART_ROWS] - *error) * (1 - ERROR_MEMORY);
  }
}
