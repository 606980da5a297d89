// Runs the front end on training windows.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/front_simd.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/rows.h"
#include "train/front/windows.h"

static const double GAIN_DEVIATION = 0.1;
static const double LEVEL_DEVIATION = 0.02; // of the channel's range in the window
static const double COUNT_DEVIATION = 0.7;

typedef struct {
  const window_set *set;
  const front_feature *features;
  size_t count, feature_count, varied;
  front_sums sums;  // one window for each worker
  int64_t *scratch; // and its totals
  double *totals;
  dendra_status status;
  dendra_error *err;
} job;

static size_t row_at(const training_window *window, ptrdiff_t place) {
  ptrdiff_t first = (ptrdiff_t)window->recording.first, last = (ptrdiff_t)window->recording.end - 1;
  if (window->mirrored && place < first) place = 2 * first - place;
  if (window->mirrored && place > last) place = 2 * last - place;
  return (size_t)MIN(MAX(place, first), last);
}

static void sum_window(const window_set *set, const training_window *window, front_sums sums) {
  const model_front *front = set->front;
  for (size_t t = 0; t < front->window; t++) {
    size_t row = row_at(window, window->start + (ptrdiff_t)t);
    for (size_t c = 0; c < front->channel_count; c++) {
      uint32_t *entry = sums.first + c * sums.stride + t;
      double value = rows_value(&set->samples->rows, row, c);
      entry[1] = entry[0] + (uint32_t)front_sample(&front->channels[c], value);
    }
  }
}

// Nearly normal, with a deviation of 1.
static double deviate(random_source *random) {
  return 2 * (random_unit(random) + random_unit(random) + random_unit(random) - 1.5);
}

// Another mounting or load makes a signal stronger or weaker and moves its level, and another phase
// changes a count. Without this, a few recordings would be told apart by accidents of theirs.
typedef struct {
  random_source random;
  double gain, offsets[DENDRA_MAX_CHANNELS];
} variation;

static double range_of(const uint32_t *entries, size_t window) {
  int32_t least = INT16_MAX, most = INT16_MIN;
  for (size_t t = 0; t < window; t++) {
    least = MIN(least, (int32_t)(entries[t + 1] - entries[t]));
    most = MAX(most, (int32_t)(entries[t + 1] - entries[t]));
  }
  return most - least;
}

static variation draw_variation(const window_set *set, front_sums sums, size_t i) {
  const model_front *front = set->front;
  variation drawn = {.random = {random_bits(&(random_source){set->options->seed}) + i}};
  drawn.gain = 1 + GAIN_DEVIATION * deviate(&drawn.random);
  for (size_t c = 0; c < front->channel_count; c++)
    drawn.offsets[c] = LEVEL_DEVIATION * range_of(sums.first + c * sums.stride, front->window) *
                       deviate(&drawn.random);
  return drawn;
}

static double vary(variation *drawn, const front_feature *feature, double total) {
  if (feature->pool > FRONT_HIGHEST)
    return fmax(round(total + COUNT_DEVIATION * deviate(&drawn->random)), 0);
  if (feature->filter != FRONT_LEVEL) return round(total * drawn->gain);
  int places = feature->pool == FRONT_TOTAL ? feature->to - feature->from - feature->width + 1 : 1;
  return round(total + drawn->offsets[feature->channel] * feature->width * places);
}

static bool total_window(void *context, unsigned worker, size_t i) {
  job *self = context;
  front_sums sums = self->sums;
  sums.first += worker * self->set->front->channel_count * sums.stride;
  int64_t *totals = self->scratch + worker * self->feature_count;
  sum_window(self->set, windows_spread(self->set, self->count, i), sums);
  SIMD_PICK(front_totals)(self->features, self->feature_count, sums, totals);
  variation drawn = draw_variation(self->set, sums, i);
  for (size_t f = 0; f < self->feature_count; f++) {
    double total = (double)totals[f];
    self->totals[f * self->count + i] =
        f < self->varied ? vary(&drawn, &self->features[f], total) : total;
  }
  if (worker) return true;
  self->status = monitor_progress(&self->set->options->monitor, 0, self->err);
  return self->status == DENDRA_OK;
}

dendra_status windows_totals(const window_set *set, size_t count, const front_feature *features,
                             size_t feature_count, size_t varied, double **out, dendra_error *err) {
  unsigned threads = set->options->threads;
  size_t stride = set->front->window + 1 + FRONT_SUMS_SPARE;
  job self = {
      .set = set,
      .features = features,
      .count = count,
      .feature_count = feature_count,
      .varied = set->samples->labels ? varied : 0,
      .sums = {calloc(threads * set->front->channel_count, stride * sizeof(uint32_t)), stride},
      .scratch = calloc(threads, feature_count * sizeof *self.scratch),
      .totals = calloc(feature_count, count * sizeof *self.totals),
      .err = err};
  if (self.sums.first && self.scratch && self.totals)
    parallel_for(threads, count, total_window, &self);
  else self.status = fail_memory(err);
  free(self.sums.first);
  free(self.scratch);
  if (self.status) free(self.totals);
  *out = self.status ? NULL : self.totals;
  return self.status;
}
