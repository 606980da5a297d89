#include "train/gradient/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

enum { STRANGERS = BATCH / 7, FRACTION_BITS = 16 };

static const float GRADIENT_UNIT = 16;   // for a row that is wholly wrong, or one deviation off
static const float LEAST_CHANCE = 0.08F; // of being in an epoch
static const float SURE_ERROR = 0.25F;   // a row with this error is in every epoch
static const float ERROR_MEMORY = 0.5F;

dendra_status sampler_create(const fold *rows, const sampler_plan *plan, uint64_t seed,
                             sampler *out, dendra_error *err) {
  const examples *set = &rows->kept;
  *out = (sampler){.plan = *plan,
                   .set = set,
                   .random = {seed},
                   .strangers = set->table->goals.targets ? 0 : STRANGERS,
                   .errors = calloc(set->count, sizeof *out->errors),
                   .mean_weight = (float)examples_mean_weight(set),
                   .epoch = calloc(2 * set->count + 1, sizeof *out->epoch)};
  if (!out->errors || !out->epoch) return fail_memory(err);
  for (size_t i = 0; i < set->count; i++) out->errors[i] = 1;
  return augmentation_create(rows, plan->noise, &out->random, &out->augmenter, err);
}

void sampler_release(sampler *self) {
  augmentation_release(&self->augmenter);
  free(self->errors);
  free(self->epoch);
}

// How often a row of the mean weight is in an epoch. An easy row is left out of most.
static float chance_of(float error) { return MIN(LEAST_CHANCE + error / SURE_ERROR, 1); }

// Systematic sampling: a row comes once for each whole number that the sum of chances passes.
static void shuffle_epoch(sampler *self) {
  const examples *set = self->set;
  const float *weights = set->table->goals.weights, unit = (1 << FRACTION_BITS) / self->mean_weight;
  size_t sum = random_below(&self->random, 1 << FRACTION_BITS), size = 0;
  for (uint32_t i = 0; i < set->count; i++) {
    sum += (size_t)(int64_t)(chance_of(self->errors[i]) * weights[set->rows[i]] * unit);
    size_t end = sum >> FRACTION_BITS;
    do self->epoch[size++] = i; // written even if it is not kept, which spares a hard branch
    while (size < end);
    size = end;
  }
  self->epoch_size = size;
  self->used = 0;
  random_shuffle(&self->random, self->epoch, size);
}

static uint32_t next_example(sampler *self) {
  while (self->used == self->epoch_size) shuffle_epoch(self);
  return self->epoch[self->used++];
}

void sampler_draw(sampler *self, batch *next) {
  const row_goals *goals = &self->set->table->goals;
  for (size_t i = 0; i < BATCH; i++) {
    part_targets *targets = &next->targets[i / PART_ROWS];
    size_t place = i % PART_ROWS;
    targets->dither[place] = (float)random_unit(&self->random);
    if (i < BATCH - self->strangers) {
      uint32_t example = next->drawn[i] = next_example(self), row = self->set->rows[example];
      next->mixes[i] = augmentation_vary(&self->augmenter, example, &self->random);
      targets->label[place] = (int32_t)goals->labels[row];
      targets->value[place] = goals->targets ? goals->targets[row] : 0;
      // Making up only in part for an easy row's absence leaves the stress on the hard ones.
      targets->weight[place] = GRADIENT_UNIT / sqrtf(chance_of(self->errors[example]));
    } else {
      next->mixes[i] = augmentation_stranger(&self->augmenter, &self->random);
      targets->label[place] = -1;
      targets->weight[place] = self->plan.stranger_weight * GRADIENT_UNIT;
    }
  }
}

void sampler_review(sampler *self, const batch *done) {
  if (self->set->table->goals.targets) return; // these rows are drawn evenly
  for (size_t i = 0; i < BATCH - self->strangers; i++) {
    float *error = &self->errors[done->drawn[i]];
    *error += (done->targets[i / PART_ROWS].error[i % PART_ROWS] - *error) * (1 - ERROR_MEMORY);
  }
}
