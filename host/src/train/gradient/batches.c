#include "train/gradient/batches.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

enum { STRANGERS = BATCH / 7 };

static const float BLAME_UNIT = 16;      // for a row that is wholly wrong
static const float LEAST_CHANCE = 0.08F; // of being in a deck
static const float SURE_ERROR = 0.25F;   // a row with this error is in every deck
static const float ERROR_MEMORY = 0.5F;
static const float RARE_SHARE = 0.1F; // of an equal share of the deck; no class gets less

// How often each row of a class is in a full deck: more than once for a rare class.
static size_t copies_of(const examples *set, size_t class_index) {
  double least = RARE_SHARE * (double)set->count / (double)set->table->classes;
  return (size_t)ceil(least / (double)examples_in_class(set, class_index));
}

dendra_status batches_create(const examples *set, const batch_plan *plan, uint64_t seed,
                             batch_source *out, dendra_error *err) {
  *out = (batch_source){.set = set,
                        .random = {seed},
                        .strangers = plan->open ? STRANGERS : 0,
                        .errors = calloc(set->count, sizeof *out->errors),
                        .deck = calloc(2 * set->count + 1, sizeof *out->deck)};
  if (!out->errors || !out->deck) return fail_memory(err);
  for (size_t i = 0; i < set->count; i++) out->errors[i] = 1;
  return distortion_create(set, &plan->grain, plan->threads, &out->random, &out->shaker, err);
}

void batches_release(batch_source *self) {
  distortion_release(&self->shaker);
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

void batches_draw(batch_source *self, batch *next) {
  for (size_t i = 0; i < BATCH; i++) {
    part_targets *targets = &next->targets[i / PART_ROWS];
    size_t place = i % PART_ROWS;
    targets->dither[place] = (float)random_unit(&self->random);
    if (i < BATCH - self->strangers) {
      uint32_t card = next->cards[i] = deal(self);
      next->recipes[i] = distortion_vary(&self->shaker, card, &self->random);
      targets->label[place] = (int32_t)self->set->table->labels[self->set->rows[card]];
      // Making up only in part for an easy row's absence leaves the stress on the hard ones.
      targets->weight[place] = BLAME_UNIT / sqrtf(chance_of(self->errors[card]));
    } else {
      next->recipes[i] = distortion_stranger(&self->shaker, &self->random);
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
