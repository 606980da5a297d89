// Picks features one at a time. Each is the candidate that does most to part the classes that still
// lie close together, measured against the scatter within a class (Mahalanobis distance).
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/order.h"
#include "train/front/candidates.h"

enum {
  MOST_COUPLES = 1024, // that count in one turn, the closest first
  // The clocks that the Verilog may take for each sample of a window, as one for each tap and one
  // for each feature. With these the example's node keeps up with three channels at 25 kHz.
  MOST_CLOCKS = 384
};

// Added to each variance. A box cannot subtract one feature from another, and a small remainder
// seldom holds in new recordings, so a candidate must mostly tell the classes apart by itself.
static const double RIDGE = 1.5;
// A lone class's candidates are all scatter, and only their remainders tell them apart.
static const double LONE_RIDGE = 0.12;

// Two classes.
typedef struct {
  double distance; // squared, over the picks so far
  uint32_t first, second;
} couple;

// What the picks explain is taken out of every candidate's variance and class means.
typedef struct {
  candidates all;
  double *variances; // within a class; 0 for one that cannot be picked
  double *factors;   // by pick and candidate: the covariances' Cholesky factor so far
  couple *couples;
  size_t couple_count, picks[FRONT_PICKS], pick_count;
} picker;

static double covariance(const candidates *all, size_t a, size_t b) {
  size_t windows = all->windows;
  return mean_product(all->scatter + a * windows, all->scatter + b * windows, windows);
}

static dendra_status prepare(picker *self, dendra_error *err) {
  const candidates *all = &self->all;
  double ridge = all->class_count > 1 ? RIDGE : LONE_RIDGE;
  self->variances = calloc(all->count, sizeof *self->variances);
  self->factors = calloc(all->count, FRONT_PICKS * sizeof *self->factors);
  self->couples = calloc(all->class_count, all->class_count * sizeof *self->couples);
  if (!self->variances || !self->factors || !self->couples) return fail_memory(err);
  for (size_t f = 0; f < all->count; f++)
    if (all->varies[f]) self->variances[f] = covariance(all, f, f) + ridge;
  for (uint32_t first = 0; first < all->class_count; first++)
    for (uint32_t second = 0; second < first; second++)
      if (all->class_sizes[first] && all->class_sizes[second])
        self->couples[self->couple_count++] = (couple){0, first, second};
  return DENDRA_OK;
}

static double distance_with(const picker *self, const couple *two, size_t f) {
  const double *means = self->all.means + f * self->all.class_count;
  double gap = means[two->first] - means[two->second];
  return two->distance + gap * gap / self->variances[f];
}

// A lone class has nothing to be told from, so its picks are those that say most that is new.
// Counts vary most freely, and would be all of them if strengths did not come first in every other
// turn.
static double merit_of(const picker *self, size_t f) {
  const front_feature *feature = &self->all.features[f];
  if (!self->couple_count)
    return self->variances[f] +
           (self->pick_count % 2 == 0 && feature->pool == FRONT_STRENGTH && !feature->relative);
  double closeness = 0;
  for (size_t i = 0; i < MIN(self->couple_count, MOST_COUPLES); i++)
    closeness += 1 / (1 + distance_with(self, &self->couples[i], f));
  return -closeness;
}

// The number of candidates when none is left.
static size_t best_candidate(const picker *self) {
  size_t best = self->all.count;
  double best_merit = -INFINITY;
  for (size_t f = 0; f < self->all.count; f++) {
    double merit = self->variances[f] > 0 ? merit_of(self, f) : -INFINITY;
    if (merit <= best_merit) continue;
    best_merit = merit;
    best = f;
  }
  return best;
}

// Ties go by the classes, so that every C library sorts alike.
static int by_distance(const void *a, const void *b) {
  const couple *one = a, *other = b;
  if (one->distance != other->distance) return by_double(&one->distance, &other->distance);
  return one->first != other->first ? (int)one->first - (int)other->first
                                    : (int)one->second - (int)other->second;
}

static void take(picker *self, size_t picked) {
  candidates *all = &self->all;
  for (couple *two = self->couples; two < self->couples + self->couple_count; two++)
    two->distance = distance_with(self, two, picked);
  qsort(self->couples, self->couple_count, sizeof *self->couples, by_distance);

  double *factors = self->factors + self->pick_count * all->count;
  double deviation = sqrt(self->variances[picked]);
  self->variances[picked] = 0;
  self->picks[self->pick_count++] = picked;
  for (size_t f = 0; f < all->count; f++) {
    if (self->variances[f] <= 0) continue;
    double shared = covariance(all, picked, f);
    for (const double *earlier = self->factors; earlier < factors; earlier += all->count)
      shared -= earlier[f] * earlier[picked];
    factors[f] = shared / deviation;
    self->variances[f] -= factors[f] * factors[f];
    for (size_t c = 0; c < all->class_count; c++)
      all->means[f * all->class_count + c] -=
          all->means[picked * all->class_count + c] * factors[f] / deviation;
  }
}

static dendra_status pick(picker *self, const window_set *set, dendra_error *err) {
  TRY(candidates_measure(set, &self->all, err));
  TRY(prepare(self, err));
  for (int clocks = 0; self->pick_count < FRONT_PICKS;) {
    size_t best = best_candidate(self);
    if (best == self->all.count) break;
    clocks += 1 + front_taps(&self->all.features[best], (front_tap[FRONT_TAPS_MAX]){0});
    if (clocks > MOST_CLOCKS) break;
    take(self, best);
    TRY(monitor_progress(&set->options->monitor, 0, err));
  }
  if (!self->pick_count) self->picks[self->pick_count++] = 0;
  return DENDRA_OK;
}

// A channel's relative features follow its base, whether or not that was picked.
static size_t arrange(const picker *self, size_t channel_count, front_feature *out) {
  const front_feature *features = self->all.features;
  bool has_base[DENDRA_MAX_CHANNELS] = {0};
  size_t count = 0;
  for (size_t c = 0; c < channel_count; c++)
    for (size_t i = 0; i < self->pick_count; i++) {
      const front_feature *feature = &features[self->picks[i]];
      if (!feature->relative || feature->channel != c) continue;
      if (!has_base[c]) out[count++] = features[c];
      has_base[c] = true;
      out[count++] = *feature;
    }
  for (size_t i = 0; i < self->pick_count; i++) {
    size_t f = self->picks[i];
    if (!features[f].relative && !(f < channel_count && has_base[f])) out[count++] = features[f];
  }
  return count;
}

dendra_status pick_features(const window_set *set, front_feature *picked, size_t *count,
                            dendra_error *err) {
  picker self = {0};
  dendra_status status = pick(&self, set, err);
  if (status == DENDRA_OK) *count = arrange(&self, set->front->channel_count, picked);
  candidates_release(&self.all);
  free(self.variances);
  free(self.factors);
  free(self.couples);
  return status;
}
