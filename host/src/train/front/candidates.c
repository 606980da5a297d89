// Measures every feature that may be picked. Each counts by its ranks, as the codes of a dendrite's
// inputs nearly do.
#include "train/front/candidates.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/order.h"

enum {
  // These bound the time and the memory.
  MOST_WINDOWS = 4096,
  LEAST_WINDOWS = 512,
  MOST_SAMPLES = 1 << 21,
  MOST_TOTALS = 1 << 23,
  RANKS = 256,
  TARGET_CLASSES = 8 // a number to predict counts as this many classes, by its rank
};

// Replaces each value by its rank among a sample of them, from 0 to RANKS - 1.
static void rank(double *values, size_t count) {
  double marks[RANKS];
  for (size_t i = 0; i < RANKS; i++) marks[i] = values[i * count / RANKS];
  qsort(marks, RANKS, sizeof *marks, compare_doubles);
  for (size_t i = 0; i < count; i++) {
    size_t below = 0;
    for (size_t step = RANKS / 2; step; step /= 2)
      below += marks[below + step - 1] < values[i] ? step : 0;
    values[i] = (double)below;
  }
}

// Four sums side by side, which do not wait for each other.
double mean_product(const double *a, const double *b, size_t count) {
  double sums[4] = {0};
  size_t i = 0;
  for (; i + 4 <= count; i += 4)
    for (size_t lane = 0; lane < 4; lane++) sums[lane] += a[i + lane] * b[i + lane];
  for (; i < count; i++) sums[0] += a[i] * b[i];
  return (sums[0] + sums[1] + sums[2] + sums[3]) / (double)count;
}

static void standardise(double *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += values[i];
  for (size_t i = 0; i < count; i++) values[i] -= sum / (double)count;
  double deviation = sqrt(mean_product(values, values, count));
  for (size_t i = 0; deviation > 0 && i < count; i++) values[i] /= deviation;
}

static void list_classes(candidates *self, const window_set *set, uint32_t *classes) {
  const dendra_table *samples = set->samples;
  double *labels = self->scatter; // not yet in use
  for (size_t i = 0; i < self->windows; i++) {
    size_t row = windows_spread(set, self->windows, i)->middle;
    labels[i] = samples->labels ? samples->labels[row] : samples->targets[row];
  }
  if (!samples->labels) rank(labels, self->windows);
  for (size_t i = 0; i < self->windows; i++) {
    classes[i] = (uint32_t)labels[i] / (samples->labels ? 1 : RANKS / TARGET_CLASSES);
    self->class_sizes[classes[i]]++;
  }
}

// These grow with the signal, and do not depend on its level.
static bool may_be_relative(const front_feature *feature) {
  return feature->filter != FRONT_LEVEL &&
         (feature->pool == FRONT_STRENGTH || feature->pool == FRONT_HIGHEST);
}

// A relative feature has the same ranks here as in the front end, whatever the shifts there.
static void add_relative(candidates *self, size_t f) {
  size_t added = self->count++;
  self->features[added] = self->features[f];
  self->features[added].relative = true;
  const double *totals = self->scatter + f * self->windows;
  const double *bases = self->scatter + self->features[f].channel * self->windows;
  for (size_t i = 0; i < self->windows; i++)
    self->scatter[added * self->windows + i] =
        bases[i] > 0 ? fmax(totals[i], 0) / bases[i] : INFINITY;
}

static void split_by_class(candidates *self, size_t f, const uint32_t *classes) {
  double *values = self->scatter + f * self->windows, *means = self->means + f * self->class_count;
  rank(values, self->windows);
  standardise(values, self->windows);
  self->varies[f] = mean_product(values, values, self->windows) > 0;
  for (size_t i = 0; i < self->windows; i++) means[classes[i]] += values[i];
  for (size_t c = 0; c < self->class_count; c++) means[c] /= MAX(self->class_sizes[c], 1);
  for (size_t i = 0; i < self->windows; i++) values[i] -= means[classes[i]];
}

static dendra_status allocate(candidates *self, const window_set *set, dendra_error *err) {
  size_t room = MAX(self->count, 1);
  for (size_t f = 0; f < self->count; f++) room += may_be_relative(&self->features[f]);
  front_feature *features = reallocarray(self->features, room, sizeof *features);
  if (!features) return fail_memory(err);
  self->features = features;
  size_t affordable = MIN(MOST_SAMPLES / set->front->window, MOST_TOTALS / room);
  self->windows = MIN(set->count, MIN(MAX(affordable, LEAST_WINDOWS), MOST_WINDOWS));
  self->class_count = set->samples->labels ? set->samples->class_count : TARGET_CLASSES;
  self->varies = calloc(room, sizeof *self->varies);
  self->means = calloc(room, self->class_count * sizeof *self->means);
  self->scatter = calloc(room, self->windows * sizeof *self->scatter);
  return self->varies && self->means && self->scatter ? DENDRA_OK : fail_memory(err);
}

dendra_status candidates_measure(const window_set *set, candidates *out, dendra_error *err) {
  *out = (candidates){0};
  TRY(bank_list(set->front, &out->features, &out->count, err));
  TRY(allocate(out, set, err));
  uint32_t classes[MOST_WINDOWS];
  list_classes(out, set, classes);
  TRY(windows_totals(set, out->windows, out->features, out->count, true, out->scatter, err));
  for (size_t f = set->front->channel_count, plain = out->count; f < plain; f++)
    if (may_be_relative(&out->features[f])) add_relative(out, f);
  for (size_t f = 0; f < out->count; f++) split_by_class(out, f, classes);
  return DENDRA_OK;
}

void candidates_release(candidates *self) {
  free(self->features);
  free(self->varies);
  free(self->means);
  free(self->scatter);
}
