// Windows of samples for checking an export that has a front end, with the reference's answers.
// The guard would refuse random samples and hide their features behind stand-ins. So each window is
// built up from waves, by keeping those that bring its features nearer to their training values.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/export.h"
#include "model/front_simd.h"
#include "model/reference.h"
#include "runtime/answer.h"
#include "support/error.h"
#include "support/random.h"

enum {
  WINDOWS = 8, // the last is a dead sensor's
  MOST_CHANGES = 4000,
  MOST_WORK = 1 << 27, // samples times features, for one window
  SAMPLE_BITS = 16
};

typedef struct {
  export_job *job;
  const model_front *front;
  random_source random;
  int64_t *trial, *totals;
  front_sums sums;
  uint8_t *codes;
  int32_t *scores;
} window_search;

// As likely in each octave below 2^bits.
static int64_t random_size(random_source *random, unsigned bits) {
  return 1 + random_below(random, (size_t)1 << random_below(random, bits));
}

// Adds noise, a constant or a triangular wave to one channel, or scales it.
static void change(window_search *self) {
  random_source *random = &self->random;
  size_t channels = self->front->channel_count, channel = random_below(random, channels);
  unsigned kind = random_below(random, 5);
  int64_t size = random_size(random, SAMPLE_BITS) * (random_below(random, 2) ? 1 : -1);
  int64_t half = 1 + random_size(random, SAMPLE_BITS) % (int64_t)self->front->window;
  int64_t phase = random_below(random, 2 * (size_t)half), eighths = 5 + random_below(random, 7);
  for (size_t t = 0; t < self->front->window; t++) {
    int64_t *value = &self->trial[t * channels + channel];
    if (kind == 0) *value += size * ((int64_t)random_below(random, 33) - 16) / 16;
    else if (kind == 1) *value += size;
    else if (kind == 2) *value = *value * eighths / 8;
    else *value += size * (2 * llabs(((int64_t)t + phase) % (2 * half) - half) - half) / half;
    *value = front_saturate(*value);
  }
}

// Encodes the trial, and says how far its features lie outside their spans.
static double encode(window_search *self) {
  const model_front *front = self->front;
  const dendra_model *model = self->job->model;
  for (size_t c = 0; c < front->channel_count; c++) {
    uint32_t *entries = self->sums.first + c * self->sums.stride;
    for (size_t t = 0; t < front->window; t++)
      entries[t + 1] = entries[t] + (uint32_t)self->trial[t * front->channel_count + c];
  }
  SIMD_PICK(front_totals)(front->features, front->feature_count, self->sums, self->totals);
  int16_t base = 0;
  for (size_t column = 0; column < front->feature_count; column++)
    self->totals[column] = front_finish(&front->features[column], self->totals[column], &base);
  double distance = 0;
  for (size_t f = 0; f < model->feature_count; f++) {
    size_t column = model->features[f].column;
    double value = (double)self->totals[column];
    dendra_span span = model->features[column].span;
    self->codes[f] = reference_code(&model->features[f], value);
    if (span.low <= span.high)
      distance += MAX(MAX(span.low - value, value - span.high), 0) / (span.high - span.low + 1);
  }
  return distance;
}

static void find_window(window_search *self, int64_t *window, size_t changes) {
  size_t size = self->job->row_values * sizeof *window;
  double best = INFINITY;
  for (size_t i = 0; i < changes && best > 0; i++) {
    memcpy(self->trial, window, size);
    change(self);
    double now = encode(self);
    if (now <= best) memcpy(window, self->trial, size);
    best = MIN(best, now);
  }
  memcpy(self->trial, window, size);
}

static void fill_windows(window_search *self) {
  export_job *job = self->job;
  size_t changes = MIN(MOST_WORK / self->front->window / self->front->feature_count, MOST_CHANGES);
  for (size_t w = 0; w < WINDOWS; w++) {
    find_window(self, job->test_rows + w * job->row_values, w + 1 < WINDOWS ? changes : 0);
    encode(self);
    dendra_answer answer = reference_classify(job->model, self->codes, self->scores);
    job->test_answers[w] = answer_word((uint8_t)answer.nearest, answer.score, answer.accepted);
  }
}

dendra_status export_make_test_windows(export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;
  const model_front *front = model->front;
  free(job->test_rows);
  free(job->test_answers);
  job->test_count = WINDOWS;
  job->row_values = front->window * front->channel_count;
  job->test_rows = calloc(WINDOWS * job->row_values, sizeof *job->test_rows);
  job->test_answers = calloc(WINDOWS, sizeof *job->test_answers);
  size_t stride = front->window + 1 + FRONT_SUMS_SPARE;
  window_search search = {.job = job,
                          .front = front,
                          .trial = calloc(job->row_values, sizeof *search.trial),
                          .totals = calloc(front->feature_count, sizeof *search.totals),
                          .sums = {calloc(front->channel_count * stride, sizeof(uint32_t)), stride},
                          .codes = malloc(model_input_count(model)),
                          .scores = calloc(model->class_count, sizeof *search.scores)};
  bool allocated = job->test_rows && job->test_answers && search.trial && search.totals &&
                   search.sums.first && search.codes && search.scores;
  if (allocated) fill_windows(&search);
  void *arrays[] = {search.trial, search.totals, search.sums.first, search.codes, search.scores};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  return allocated ? DENDRA_OK : fail_memory(err);
}
