// Picks features one at a time. Each is the candidate that varies most between the classes, for
// what it varies within them, once all that the earlier picks explain is taken out of both.
// Candidates count by their ranks, as the codes of a dendrite's inputs nearly do.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/front/windows.h"

enum {
  // These bound the time and the memory.
  MOST_WINDOWS = 4096,
  LEAST_WINDOWS = 512,
  MOST_SAMPLES = 1 << 21,
  MOST_TOTALS = 1 << 23,
  RANKS = 256,
  TARGET_CLASSES = 8 // a number to predict counts as this many classes, by its rank
};

// Added to each variance, so that no candidate is picked for a tiny remainder.
static const double RIDGE = 0.12;

// A covariance matrix, of which only the picks' columns are ever worked out.
typedef struct {
  double *left;    // each candidate's variance that the picks do not explain
  double *factors; // by pick and candidate: the matrix's Cholesky factor so far
} scatter;

typedef struct {
  front_feature *bank;
  size_t candidates, windows, class_count;
  double *ranks; // by candidate and window, with a mean of 0 and a variance of 1
  uint32_t *classes;
  double *class_shares;
  double *class_means; // by candidate and class
  scatter total, within;
} picker;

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
static double mean_product(const double *a, const double *b, size_t count) {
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

static dendra_status list_classes(picker *self, const window_set *set, dendra_error *err) {
  const dendra_table *samples = set->samples;
  double *labels = calloc(self->windows, sizeof *labels);
  if (!labels) return fail_memory(err);
  for (size_t i = 0; i < self->windows; i++) {
    size_t row = windows_spread(set, self->windows, i)->middle;
    labels[i] = samples->labels ? samples->labels[row] : samples->targets[row];
  }
  if (!samples->labels) rank(labels, self->windows);
  for (size_t i = 0; i < self->windows; i++) {
    self->classes[i] = (uint32_t)labels[i] / (samples->labels ? 1 : RANKS / TARGET_CLASSES);
    self->class_shares[self->classes[i]] += 1 / (double)self->windows;
  }
  free(labels);
  return DENDRA_OK;
}

static void covariances(const picker *self, size_t a, size_t b, double *total, double *within) {
  const double *means_a = self->class_means + a * self->class_count;
  const double *means_b = self->class_means + b * self->class_count;
  *total = mean_product(self->ranks + a * self->windows, self->ranks + b * self->windows,
                        self->windows) +
           (a == b ? RIDGE : 0);
  *within = *total;
  for (size_t c = 0; c < self->class_count; c++)
    *within -= self->class_shares[c] * means_a[c] * means_b[c];
}

static void prepare_candidate(picker *self, size_t f) {
  double *ranks = self->ranks + f * self->windows;
  double *means = self->class_means + f * self->class_count;
  rank(ranks, self->windows);
  standardise(ranks, self->windows);
  for (size_t i = 0; i < self->windows; i++) means[self->classes[i]] += ranks[i];
  for (size_t c = 0; c < self->class_count; c++)
    if (self->class_shares[c] > 0) means[c] /= self->class_shares[c] * (double)self->windows;
  covariances(self, f, f, &self->total.left[f], &self->within.left[f]);
  // One that never varies is as good as picked.
  if (mean_product(ranks, ranks, self->windows) == 0) self->total.left[f] = 0;
}

// The new pick's factors hold its covariances so far.
static void sweep(scatter *matrix, size_t candidates, size_t pick, size_t picked) {
  double *factors = matrix->factors + pick * candidates, scale = sqrt(matrix->left[picked]);
  for (const double *earlier = matrix->factors; earlier < factors; earlier += candidates)
    for (size_t f = 0; f < candidates; f++) factors[f] -= earlier[f] * earlier[picked];
  for (size_t f = 0; f < candidates; f++) {
    factors[f] /= scale;
    matrix->left[f] -= factors[f] * factors[f];
  }
  matrix->left[picked] = 0;
}

// A lone class has nothing to be told from, so its picks are those that say most that is new.
// Counts vary most freely, and would be all of them if strengths did not come first in every other
// turn.
static double merit_of(const picker *self, size_t f, size_t turn) {
  if (self->class_count > 1) return self->total.left[f] / self->within.left[f];
  return self->total.left[f] + (turn % 2 == 0 && self->bank[f].pool == FRONT_STRENGTH);
}

// `candidates` when none is left.
static size_t best_candidate(const picker *self, size_t turn) {
  size_t best = self->candidates;
  double best_merit = 0;
  for (size_t f = 0; f < self->candidates; f++) {
    if (self->total.left[f] <= 0) continue;
    double merit = merit_of(self, f, turn);
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = f;
  }
  return best;
}

static dendra_status allocate(picker *self, const window_set *set, dendra_error *err) {
  size_t affordable = MIN(MOST_SAMPLES / set->front->window, MOST_TOTALS / self->candidates);
  self->windows = MIN(set->count, MIN(MAX(affordable, LEAST_WINDOWS), MOST_WINDOWS));
  self->class_count = set->samples->labels ? set->samples->class_count : TARGET_CLASSES;
  self->classes = calloc(self->windows, sizeof *self->classes);
  self->class_shares = calloc(self->class_count, sizeof(double));
  self->class_means = calloc(self->candidates, self->class_count * sizeof(double));
  bool allocated = self->classes && self->class_shares && self->class_means;
  scatter *matrices[] = {&self->total, &self->within};
  for (size_t m = 0; m < 2; m++) {
    matrices[m]->left = calloc(self->candidates, sizeof(double));
    matrices[m]->factors = calloc(self->candidates, FRONT_PICKS * sizeof(double));
    allocated = allocated && matrices[m]->left && matrices[m]->factors;
  }
  return allocated ? DENDRA_OK : fail_memory(err);
}

static dendra_status pick(picker *self, const window_set *set, front_feature *picked, size_t *count,
                          dendra_error *err) {
  TRY(bank_list(set->front, &self->bank, &self->candidates, err));
  TRY(allocate(self, set, err));
  TRY(list_classes(self, set, err));
  TRY(windows_totals(set, self->windows, self->bank, self->candidates, self->candidates,
                     &self->ranks, err));
  for (size_t f = 0; f < self->candidates; f++) prepare_candidate(self, f);
  for (*count = 0; *count < FRONT_PICKS; ++*count) {
    size_t best = best_candidate(self, *count), first = *count * self->candidates;
    if (best == self->candidates) break;
    picked[*count] = self->bank[best];
    for (size_t f = 0; f < self->candidates; f++)
      covariances(self, best, f, &self->total.factors[first + f], &self->within.factors[first + f]);
    sweep(&self->total, self->candidates, *count, best);
    sweep(&self->within, self->candidates, *count, best);
    TRY(monitor_progress(&set->options->monitor, 0, err));
  }
  if (!*count) picked[(*count)++] = self->bank[0];
  return DENDRA_OK;
}

dendra_status pick_features(const window_set *set, front_feature picked[FRONT_PICKS], size_t *count,
                            dendra_error *err) {
  picker self = {0};
  dendra_status status = pick(&self, set, picked, count, err);
  void *arrays[] = {self.bank,          self.ranks,       self.classes,
                    self.class_shares,  self.class_means, self.total.left,
                    self.total.factors, self.within.left, self.within.factors};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  return status;
}
