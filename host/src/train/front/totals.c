// Runs the front end on training windows.
#include <stdlib.h>
#include <sys/param.h>

#include "model/front_simd.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/rows.h"
#include "train/front/windows.h"

typedef struct {
  const window_set *set;
  const front_feature *features;
  size_t count, feature_count;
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

static bool total_window(void *context, unsigned worker, size_t i) {
  job *self = context;
  front_sums sums = self->sums;
  sums.first += worker * self->set->front->channel_count * sums.stride;
  int64_t *totals = self->scratch + worker * self->feature_count;
  sum_window(self->set, windows_spread(self->set, self->count, i), sums);
  SIMD_PICK(front_totals)(self->features, self->feature_count, sums, totals);
  for (size_t f = 0; f < self->feature_count; f++)
    self->totals[f * self->count + i] = (double)totals[f];
  if (worker) return true;
  self->status = monitor_progress(&self->set->options->monitor, 0, self->err);
  return self->status == DENDRA_OK;
}

dendra_status windows_totals(const window_set *set, size_t count, const front_feature *features,
                             size_t feature_count, double **out, dendra_error *err) {
  unsigned threads = set->options->threads;
  size_t stride = set->front->window + 1 + FRONT_SUMS_SPARE;
  job self = {
      .set = set,
      .features = features,
      .count = count,
      .feature_count = feature_count,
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
