// The public stream: samples in, and a model's rows out, in constant memory.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/front_simd.h"
#include "model/model.h"
#include "runtime/smooth.h"
#include "support/error.h"
#include "support/rows.h"

// The sums slide back only when this many samples have gone by.
enum { SLACK = 1024, MOST_WINDOWS = 512 };

struct dendra_stream {
  dendra_model *model;
  front_sums sums;
  size_t newest;                          // the entry that the latest sample wrote
  uint64_t position, window_end;          // in samples, from the start of the recording
  uint64_t gap_ends[DENDRA_MAX_CHANNELS]; // the position just after a channel's last missing value
  int64_t *totals;
  float *rows;
};

dendra_status dendra_stream_open(const dendra_model *model, dendra_stream **out,
                                 dendra_error *err) {
  *out = NULL;
  if (!model || !model->front)
    return fail(err, DENDRA_EINVAL, "a stream needs a model that was trained with a window");
  const model_front *front = model->front;
  dendra_stream *stream = calloc(1, sizeof *stream);
  if (!stream) return fail_memory(err);
  stream->model = model_retain(model);
  stream->sums.stride = 2 * front->window + SLACK + 1 + FRONT_SUMS_SPARE;
  stream->sums.first = calloc(front->channel_count, stream->sums.stride * sizeof(uint32_t));
  stream->totals = calloc(front->feature_count, sizeof *stream->totals);
  stream->rows = calloc(front->feature_count, MOST_WINDOWS * sizeof *stream->rows);
  if (!stream->sums.first || !stream->totals || !stream->rows) {
    dendra_stream_close(stream);
    return fail_memory(err);
  }
  dendra_stream_restart(stream);
  *out = stream;
  return DENDRA_OK;
}

void dendra_stream_restart(dendra_stream *stream) {
  stream->newest = stream->position = 0;
  stream->window_end = stream->model->front->window;
  memset(stream->gap_ends, 0, sizeof stream->gap_ends);
}

void dendra_stream_close(dendra_stream *stream) {
  if (!stream) return;
  dendra_model_free(stream->model);
  free(stream->sums.first);
  free(stream->totals);
  free(stream->rows);
  free(stream);
}

static front_sums sums_from(const dendra_stream *stream, size_t entry) {
  return (front_sums){stream->sums.first + entry, stream->sums.stride};
}

// How many samples fit now; at least one.
static size_t make_room(dendra_stream *stream) {
  const model_front *front = stream->model->front;
  size_t last = stream->sums.stride - FRONT_SUMS_SPARE - 1;
  if (stream->newest == last) {
    for (size_t c = 0; c < front->channel_count; c++) {
      uint32_t *entries = stream->sums.first + c * stream->sums.stride;
      memmove(entries, entries + last - front->window, (front->window + 1) * sizeof *entries);
    }
    stream->newest = front->window;
  }
  return last - stream->newest;
}

// A feature of a channel with a gap is missing, so the guard rejects the row.
static void write_row(dendra_stream *stream, float *row) {
  const model_front *front = stream->model->front;
  front_sums window = sums_from(stream, stream->newest - front->window);
  SIMD_PICK(front_totals)(front->features, front->feature_count, window, stream->totals);
  uint64_t start = stream->position - front->window;
  int16_t base = 0;
  bool base_gap = false;
  for (size_t f = 0; f < front->feature_count; f++) {
    const front_feature *feature = &front->features[f];
    bool gap = stream->gap_ends[feature->channel] > start ||
               (front_has_other(feature) && stream->gap_ends[feature->other] > start);
    if (!feature->relative) base_gap = gap;
    int16_t value = front_finish(feature, stream->totals[f], &base);
    row[f] = gap || base_gap ? NAN : (float)value;
  }
}

static dendra_status check_samples(const model_front *front, const dendra_rows *samples,
                                   dendra_error *err) {
  if (!samples || (samples->count && !samples->data) ||
      (samples->format != DENDRA_DOUBLES && samples->format != DENDRA_FLOATS))
    return fail(err, DENDRA_EINVAL, "samples must be rows of doubles or floats");
  if (samples->count && samples->columns != front->channel_count)
    return fail(err, DENDRA_EINVAL, "the samples have %zu columns, but the model has %zu channels",
                samples->columns, front->channel_count);
  return DENDRA_OK;
}

dendra_status dendra_stream_push(dendra_stream *stream, const dendra_rows *samples, size_t *taken,
                                 dendra_rows *windows, dendra_error *err) {
  const model_front *front = stream->model->front;
  *taken = 0;
  *windows =
      (dendra_rows){.data = stream->rows, .format = DENDRA_FLOATS, .columns = front->feature_count};
  TRY(check_samples(front, samples, err));
  while (*taken < samples->count && windows->count < MOST_WINDOWS) {
    size_t room = make_room(stream), due = (size_t)(stream->window_end - stream->position);
    dendra_rows some = rows_slice(samples, *taken, MIN(MIN(room, due), samples->count - *taken));
    front_sums end = sums_from(stream, stream->newest);
    SIMD_PICK(front_sum_rows)(front, &some, end, stream->position, stream->gap_ends);
    *taken += some.count;
    stream->newest += some.count;
    stream->position += some.count;
    if (some.count < due) continue;
    write_row(stream, stream->rows + windows->count++ * front->feature_count);
    stream->window_end += front->hop;
  }
  return DENDRA_OK;
}

dendra_answer dendra_smooth(dendra_smoother *smoother, dendra_answer answer) {
  unsigned span = MIN(MAX(smoother->span, 1), DENDRA_MAX_SMOOTH);
  smoother->count = MIN(smoother->count, span - 1) + 1;
  memmove(smoother->recent + 1, smoother->recent, (smoother->count - 1) * sizeof answer);
  smoother->recent[0] = answer;
  uint16_t votes[DENDRA_MAX_SMOOTH];
  for (unsigned i = 0; i < smoother->count; i++)
    votes[i] = smooth_vote(smoother->recent[i].nearest, smoother->recent[i].accepted);
  return smoother->recent[smooth_winner(votes, smoother->count)];
}
