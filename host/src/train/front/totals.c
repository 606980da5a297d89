// Runs the front end on training windows.
#include <stdlib.h>

#include "model/front_simd.h"
#include "support/error.h"
#include "support/parallel.h"
#include "train/front/windows.h"

typedef struct {
  const window_set *set;
  const front_feature *features;
  size_t count, feature_count;
  bool varied;
  uint64_t seed;
  front_sums sums;  // one window for each worker
  float *samples;   // one of its channels
  int64_t *scratch; // and its totals
  double *totals;
  dendra_status status;
  dendra_error *err;
} job;

static void sum_window(const job *self, size_t i, uint64_t seed, float *samples, front_sums sums) {
  const window_set *set = self->set;
  const training_window *window = windows_spread(set, self->count, i);
  for (size_t c = 0; c < set->front->channel_count; c++) {
    samples_read(set, window, c, samples);
    if (self->varied) samples_vary(set, window, c, seed, samples);
    uint32_t *entries = sums.first + c * sums.stride;
    for (size_t t = 0; t < set->front->window; t++)
      entries[t + 1] =
          entries[t] + (uint32_t)front_sample(&(front_channel){.scale = 1}, samples[t]);
  }
}

static bool total_window(void *context, unsigned worker, size_t i) {
  job *self = context;
  front_sums sums = self->sums;
  sums.first += worker * self->set->front->channel_count * sums.stride;
  int64_t *totals = self->scratch + worker * self->feature_count;
  random_source random = {self->seed + i};
  sum_window(self, i, random_bits(&random),
             self->samples + worker * SAMPLES_ROOM * self->set->front->window, sums);
  SIMD_PICK(front_totals)(self->features, self->feature_count, sums, totals);
  for (size_t f = 0; f < self->feature_count; f++) {
    double total = (double)totals[f];
    bool counts = self->features[f].pool > FRONT_HIGHEST;
    self->totals[f * self->count + i] =
        self->varied && counts ? samples_vary_count(total, &random) : total;
  }
  if (worker) return true;
  self->status = monitor_progress(&self->set->options->monitor, 0, self->err);
  return self->status == DENDRA_OK;
}

dendra_status windows_totals(const window_set *set, size_t count, const front_feature *features,
                             size_t feature_count, bool varied, double *out, dendra_error *err) {
  unsigned threads = set->options->threads;
  size_t stride = set->front->window + 1 + FRONT_SUMS_SPARE;
  job self = {
      .set = set,
      .features = features,
      .count = count,
      .feature_count = feature_count,
      .varied = varied && set->samples->labels,
      .seed = random_bits(&(random_source){set->options->seed}),
      .sums = {calloc(threads * set->front->channel_count, stride * sizeof(uint32_t)), stride},
      .scratch = calloc(threads, feature_count * sizeof *self.scratch),
      .samples = calloc(threads, SAMPLES_ROOM * set->front->window * sizeof *self.samples),
      .totals = out,
      .err = err};
  if (self.sums.first && self.scratch && self.samples)
    parallel_for(threads, count, total_window, &self);
  else self.status = fail_memory(err);
  free(self.sums.first);
  free(self.scratch);
  free(self.samples);
  return self.status;
}
