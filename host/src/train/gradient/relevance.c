#include "train/gradient/relevance.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/portable_math.h"
#include "train/gradient/group.h"

enum { STEPS = 48, PROBES = 32 };

static const float PEAK_RATE = 0.35F;
static const float MEAN_DECAY = 0.8F;
static const float SQUARE_DECAY = 0.95F;
static const float PRIOR = 6;        // draws the features to equal weights, less so the more rows
static const float BLUR = 0.05F;     // of the table's variance, added to every squared distance
static const float HOPELESS = 0.05F; // a row with less support than this from its class is let go
static const float FAINTEST = 1e-3F; // a row with less say than this is passed over

// Adam moves the logarithm of each feature's weight.
typedef struct {
  float log_weight, mean, square;
} feature_state;

typedef struct {
  coded_table *table;
  feature_state *features;
  float *gradients; // of the log likelihood of the probes' classes, by weight
  uint32_t *rows;   // the first of them are in the group
  size_t count;
  group peers;
  random_source random;
} analysis;

static void draw_peers(analysis *self) {
  size_t count = MIN(self->count, GROUP_ROWS);
  for (size_t i = 0; i < count; i++) {
    size_t other = i + random_below(&self->random, self->count - i);
    uint32_t row = self->rows[other];
    self->rows[other] = self->rows[i];
    self->rows[i] = row;
  }
  group_gather(&self->peers, self->table, self->rows, count);
}

// A peer's say falls with the eighth power of its squared distance, whatever the table's scale.
enum { SAY_POWER = 8 };
static float say_of(float nearness) {
  nearness *= nearness;
  nearness *= nearness;
  return nearness * nearness;
}

// The peers vote on one peer's class. Adds to the gradients, and returns the gradient by the blur.
static float probe(analysis *self, size_t own, float blur) {
  const coded_table *table = self->table;
  group *peers = &self->peers;
  group_measure(peers, table, self->rows[own]);
  float least = FLT_MAX;
  for (size_t i = 0; i < peers->count; i++)
    if (i != own) least = MIN(least, peers->distances[i]);

  uint32_t label = label_of(table, self->rows[own]);
  float says[GROUP_ROWS], all = 0, support = 0;
  for (size_t i = 0; i < peers->count; i++) {
    all += says[i] = i == own ? 0 : say_of((least + blur) / (peers->distances[i] + blur));
    if (label_of(table, self->rows[i]) == label) support += says[i];
  }
  support /= all;

  float unit = SAY_POWER / all / (support + HOPELESS) / PROBES, by_blur = 0;
  for (size_t i = 0; i < peers->count; i++) {
    if (says[i] < FAINTEST) continue;
    float agrees = (float)(label_of(table, self->rows[i]) == label);
    float by_distance = unit * says[i] * (support - agrees) / (peers->distances[i] + blur);
    SIMD_PICK(kernel_add_squares)
    (peers->rows[own], peers->rows[i], table->stride, by_distance, self->gradients);
    by_blur += by_distance;
  }
  return by_blur;
}

static void find_gradients(analysis *self) {
  const coded_table *table = self->table;
  float blur = 1, by_blur = 0;
  for (size_t f = 0; f < table->features; f++)
    blur += BLUR * weight_of(table, f) * table->variances[f];
  memset(self->gradients, 0, table->stride * sizeof *self->gradients);
  draw_peers(self);
  for (size_t own = 0; own < MIN(PROBES, self->count); own++) by_blur += probe(self, own, blur);
  for (size_t f = 0; f < table->features; f++)
    self->gradients[f] += by_blur * BLUR * table->variances[f];
}

static void climb(analysis *self, float rate) {
  coded_table *table = self->table;
  float top = -FLT_MAX;
  for (size_t f = 0; f < table->features; f++) {
    feature_state *state = &self->features[f];
    float gradient =
        self->gradients[f] * weight_of(table, f) - PRIOR * state->log_weight / (float)self->count;
    state->mean += (gradient - state->mean) * (1 - MEAN_DECAY);
    state->square += (gradient * gradient - state->square) * (1 - SQUARE_DECAY);
    state->log_weight += rate * state->mean / sqrtf(state->square + FLT_MIN);
    top = MAX(top, state->log_weight);
  }
  for (size_t f = 0; f < table->features; f++)
    table->relevance[f] =
        (int16_t)ceil(INT16_MAX * portable_exp((self->features[f].log_weight - top) / 2.0));
}

dendra_status relevance_learn(coded_table *table, const examples *all, uint64_t seed,
                              dendra_error *err) {
  if (table->classes == 1) return DENDRA_OK;
  analysis self = {.table = table,
                   .features = calloc(table->features, sizeof *self.features),
                   .gradients = calloc(table->stride, sizeof *self.gradients),
                   .rows = calloc(all->count, sizeof *self.rows),
                   .count = all->count,
                   .random = {seed}};
  bool allocated = self.features && self.gradients && self.rows;
  if (allocated) {
    memcpy(self.rows, all->rows, all->count * sizeof *self.rows);
    for (int step = 0; step < STEPS; step++) {
      find_gradients(&self);
      climb(&self, PEAK_RATE * (float)(STEPS - step) / STEPS);
    }
  }
  free(self.features);
  free(self.gradients);
  free(self.rows);
  return allocated ? DENDRA_OK : fail_memory(err);
}
