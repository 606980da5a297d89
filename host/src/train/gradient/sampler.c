#include "train/gradient/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

enum { STRANGERS = BATCH / 7 };

static const float GRADIENT_UNIT = 16;   // for a row that is wholly wrong
static const float LEAST_CHANCE = 0.08F; // of being in a epoch
static const float SURE_ERROR = 0.25F;   // a row with this error is in every epoch
static const float ERROR_MEMORY = 0.5F;
static const float RARE_SHARE = 0.1F; // of an equal share of the epoch; no class gets less

// How often each row of a class is in a full epoch: more than once for a rare class.
static size_t copies_of(const examples *set, size_t class_index) {
  double least = RARE_SHARE * (double)set->count / (double)set->table->classes;
  return (size_t)ceil(least / (double)examples_in_class(set, class_index));
}

dendra_status sampler_create(const examples *set, const sampler_plan *plan, uint64_t seed,
                             sampler *out, dendra_error *err) {
  *out = (sampler){.set = set,
                   .random = {seed},
                   .strangers = plan->open ? STRANGERS : 0,
                   .errors = calloc(set->count, sizeof *out->errors),
                   .epoch = calloc(2 * set->count + 1, sizeof *out->epoch)};
  if (!out->errors || !out->epoch) return fail_memory(err);
  for (size_t i = 0; i < set->count; i++) out->errors[i] = 1;
  return augmentation_create(set, &plan->geometry, plan->threads, &out->random, &out->augmenter,
                             err);
}

void sampler_release(sampler *self) {
  augmentation_release(&self->augmenter);
  free(self->errors);
  free(self->epoch);
}

// How often a row is in a epoch. An easy row is left out of most.
static float chance_of(float error) { return MIN(LEAST_CHANCE + error / SURE_ERROR, 1); }

static void shuffle_epoch(sampler *self) {
  enum { FRACTION_BITS = 16, WHOLE = 1 << FRACTION_BITS };
  const examples *set = self->set;
  uint32_t *epoch = self->epoch;
  size_t owed = random_below(&self->random, WHOLE); // the drawn so far, with a fraction of the next
  for (size_t c = 0; c < set->table->classes; c++)
    for (size_t copy = copies_of(set, c); copy > 0; copy--)
      for (size_t i = set->starts[c], end = set->starts[c + 1]; i < end; i++) {
        epoch[owed >> FRACTION_BITS] = (uint32_t)i;
        owed += (uint32_t)(chance_of(self->errors[i]) * WHOLE);
      }
  self->epoch_size = owed >> FRACTION_BITS;
  self->used = 0;
  random_shuffle(&self->random, epoch, self->epoch_size);
}

static uint32_t next_example(sampler *self) {
  while (self->used == self->epoch_size) shuffle_epoch(self);
  return self->epoch[self->used++];
}

void sampler_draw(sampler *self, batch *next) {
  for (size_t i = 0; i < BATCH; i++) {
    part_targets *targets = &next->targets[i / PART_ROWS];
    size_t place = i % PART_ROWS;
    targets->dither[place] = (float)random_unit(&self->random);
    if (i < BATCH - self->strangers) {
      uint32_t example = next->drawn[i] = next_example(self);
      next->mixes[i] = augmentation_vary(&self->augmenter, example, &self->random);
      targets->label[place] = (int32_t)self->set->table->labels[self->set->rows[example]];
      // Making up only in part for an easy row's absence leaves the stress on the hard ones.
      targets->weight[place] = GRADIENT_UNIT / sqrtf(chance_of(self->errors[example]));
    } else {
      next->mixes[i] = augmentation_stranger(&self->augmenter, &self->random);
      targets->label[place] = -1;
      targets->weight[place] = GRADIENT_UNIT;
    }
  }
}

void sampler_review(sampler *self, const batch *done) {
  for (size_t i = 0; i < BATCH - self->strangers; i++) {
    float *error = &self->errors[done->drawn[i]];
    *error += (done->targets[i / PART_ROWS].error[i % PART_ROWS] - *error) * (1 - ERROR_MEMORY);
  }
}
