#include "train/batches.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

enum { NOISE_STARTS = 1 << 14, STRANGERS = BATCH / 5 };

static const float NOISE = 0.55F; // deviations, in spacings of the table
static const float STRANGER_NOISE = 1.5F;
static const float MOST_MOVE = 0.6F;     // of the step between two neighbours
static const float BLAME_UNIT = 16;      // for a row that is wholly wrong
static const float LEAST_CHANCE = 0.12F; // of being in a deck
static const float SURE_ERROR = 0.25F;   // a row with this error is in every deck
static const float ERROR_MEMORY = 0.75F;
static const float RARE_SHARE = 0.1F; // of an equal share of the deck; no class gets less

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

dendra_status batches_create(const examples *set, const batch_plan *plan, uint64_t seed,
                             batch_source *out, dendra_error *err) {
  size_t length = NOISE_STARTS + set->table->stride;
  *out = (batch_source){.set = set,
                        .random = {seed},
                        .strangers = plan->open ? STRANGERS : 0,
                        .noise = malloc(length),
                        .stranger_noise = malloc(length),
                        .coins = malloc(length),
                        .neighbours = calloc(set->count, sizeof *out->neighbours),
                        .errors = calloc(set->count, sizeof *out->errors),
                        .deck = calloc(2 * set->count + 1, sizeof *out->deck)};
  if (!out->noise || !out->stranger_noise || !out->coins || !out->neighbours || !out->errors ||
      !out->deck)
    return fail_memory(err);
  double spacing = plan->spacing;
  neighbours_find(set, spacing, plan->threads, out->neighbours);
  fill_noise(out->noise, length, NOISE * spacing, &out->random);
  fill_noise(out->stranger_noise, length, STRANGER_NOISE * spacing, &out->random);
  for (size_t i = 0; i < length; i++) out->coins[i] = (int8_t)random_bits(&out->random);
  for (size_t i = 0; i < set->count; i++) out->errors[i] = 1;
  return DENDRA_OK;
}

void batches_release(batch_source *self) {
  free(self->noise);
  free(self->stranger_noise);
  free(self->coins);
  free(self->neighbours);
  free(self->errors);
  free(self->deck);
}

// How often a row is in a deck. An easy row is left out of most.
static float chance_of(float error) { return MIN(LEAST_CHANCE + error / SURE_ERROR, 1); }

static void shuffle_deck(batch_source *self) {
  enum { FRACTION_BITS = 16, WHOLE = 1 << FRACTION_BITS };
  const examples *set = self->set;
  uint32_t *deck = self->deck;
  size_t owed = random_below(&self->random, WHOLE); // the cards so far, with a fraction of the next
  for (size_t c = 0; c < set->table->classes; c++)
    for (size_t copy = copies_of(set, c); copy > 0; copy--)
      for (size_t i = set->starts[c], end = set->starts[c + 1]; i < end; i++) {
        deck[owed >> FRACTION_BITS] = (uint32_t)i;
        owed += (uint32_t)(chance_of(self->errors[i]) * WHOLE);
      }
  self->deck_size = owed >> FRACTION_BITS;
  self->dealt = 0;
  random_shuffle(&self->random, deck, self->deck_size);
}

static uint32_t deal(batch_source *self) {
  while (self->dealt == self->deck_size) shuffle_deck(self);
  return self->deck[self->dealt++];
}

// A row moves by a part of the step between two of its neighbours, so along its class's own shape.
static row_recipe real_recipe(batch_source *self, uint32_t card) {
  const coded_table *table = self->set->table;
  const uint32_t *neighbours = self->neighbours[card].rows;
  const uint8_t *row = coded_row(table, self->set->rows[card]);
  uint64_t bits = random_bits(&self->random);
  return (row_recipe){.first = row,
                      .second = row,
                      .coins = self->coins,
                      .toward = coded_row(table, neighbours[(uint16_t)bits % NEIGHBOURS]),
                      .away = coded_row(table, neighbours[(uint16_t)(bits >> 16) % NEIGHBOURS]),
                      .gain = (int16_t)(MOST_MOVE / 2 * (float)(uint16_t)(bits >> 32)),
                      .noise = self->noise + (bits >> 48) % NOISE_STARTS};
}

// A stranger is a cross of two rows, of different classes where there are any, shaken hard.
static row_recipe stranger_recipe(batch_source *self) {
  enum { TRIES = 4 };
  const examples *set = self->set;
  uint32_t first = set->rows[random_below(&self->random, set->count)], second = first;
  for (int i = 0; i < TRIES && set->table->labels[second] == set->table->labels[first]; i++)
    second = set->rows[random_below(&self->random, set->count)];
  const uint8_t *row = coded_row(set->table, first);
  return (row_recipe){.first = row,
                      .second = coded_row(set->table, second),
                      .coins = self->coins + random_below(&self->random, NOISE_STARTS),
                      .toward = row,
                      .away = row,
                      .noise = self->stranger_noise + random_below(&self->random, NOISE_STARTS)};
}

void batches_draw(batch_source *self, batch *next) {
  for (size_t i = 0; i < BATCH; i++) {
    part_targets *targets = &next->targets[i / PART_ROWS];
    size_t place = i % PART_ROWS;
    targets->dither[place] = (float)random_unit(&self->random);
    if (i < BATCH - self->strangers) {
      uint32_t card = next->cards[i] = deal(self);
      next->recipes[i] = real_recipe(self, card);
      targets->label[place] = (int32_t)self->set->table->labels[self->set->rows[card]];
      // Making up only in part for an easy row's absence leaves the stress on the hard ones.
      targets->weight[place] = BLAME_UNIT / sqrtf(chance_of(self->errors[card]));
    } else {
      next->recipes[i] = stranger_recipe(self);
      targets->label[place] = -1;
      targets->weight[place] = BLAME_UNIT;
    }
  }
}

void batches_review(batch_source *self, const batch *done) {
  for (size_t i = 0; i < BATCH - self->strangers; i++) {
    float *error = &self->errors[done->cards[i]];
    *error += (done->targets[i / PART_ROWS].error[i % PART_ROWS] - *error) * (1 - ERROR_MEMORY);
  }
}
