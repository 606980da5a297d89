#include "table/window_reader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/front.h"
#include "model/model.h"
#include "support/error.h"
#include "support/rows.h"
#include "table/words.h"

enum { MOST_WINDOWS = 1024 }; // in a batch

static const char unnamed[] = "1"; // the recording of a file that names none

// What a window's middle sample says. It may come batches before the window's end.
typedef struct {
  char *label;
  double target;
} middle;

struct window_reader {
  const model_front *front;
  dendra_model channels; // a shallow copy but for the next two
  model_feature features[DENDRA_MAX_CHANNELS];
  bool used[DENDRA_MAX_CHANNELS];

  dendra_stream *stream;
  dendra_batch samples;
  size_t next_sample;

  char *recording;
  uint64_t position, windows, middles; // each counts from the start of the recording
  middle *waiting;                     // a ring, by the window's number
  size_t waiting_room, short_recordings;

  size_t count; // of the batch that is being gathered
  float *rows;
  word_set texts;
  const char *labels[MOST_WINDOWS], *recordings[MOST_WINDOWS];
  double targets[MOST_WINDOWS];
  uint64_t starts[MOST_WINDOWS];
};

dendra_status window_reader_open(const dendra_model *model, window_reader **out,
                                 dendra_error *err) {
  window_reader *self = *out = calloc(1, sizeof *self);
  if (!self) return fail_memory(err);
  const model_front *front = self->front = model->front;
  for (uint32_t c = 0; c < front->channel_count; c++)
    self->features[c] = (model_feature){
        .name = front->channels[c].name, .column = c, .span = front->channels[c].span};
  self->channels = *model;
  self->channels.front = NULL;
  self->channels.features = self->features;
  self->channels.input_used = self->used;
  self->channels.column_count = self->channels.feature_count = front->channel_count;

  self->waiting_room = MOST_WINDOWS + front->window / front->hop + 1;
  self->waiting = calloc(self->waiting_room, sizeof *self->waiting);
  self->rows = calloc(front->feature_count, MOST_WINDOWS * sizeof *self->rows);
  self->recording = strdup(unnamed);
  if (!self->waiting || !self->rows || !self->recording) return fail_memory(err);
  return dendra_stream_open(model, &self->stream, err);
}

const dendra_model *window_reader_channels(const window_reader *self) { return &self->channels; }

void window_reader_feed(window_reader *self, const dendra_batch *samples) {
  self->samples = *samples;
  self->next_sample = 0;
}

static void end_recording(window_reader *self) {
  self->short_recordings += self->position && !self->windows;
  self->position = self->windows = self->middles = 0;
  dendra_stream_restart(self->stream);
}

// A row that names no recording belongs to the one before it.
static bool continues(const window_reader *self, size_t row) {
  const char *name = self->samples.recordings ? self->samples.recordings[row] : NULL;
  return !name || !*name || !strcmp(name, self->recording);
}

static dendra_status begin_recording(window_reader *self, dendra_error *err) {
  char *name = strdup(self->samples.recordings[self->next_sample]);
  if (!name) return fail_memory(err);
  free(self->recording);
  self->recording = name;
  end_recording(self);
  return DENDRA_OK;
}

static dendra_status keep_middles(window_reader *self, size_t taken, dendra_error *err) {
  for (;; self->middles++) {
    uint64_t ahead = self->middles * self->front->hop + self->front->window / 2 - self->position;
    if (ahead >= taken) return DENDRA_OK;
    size_t row = self->next_sample + (size_t)ahead;
    middle *kept = &self->waiting[self->middles % self->waiting_room];
    const char *label = self->samples.labels ? self->samples.labels[row] : NULL;
    free(kept->label);
    kept->label = label ? strdup(label) : NULL;
    if (label && !kept->label) return fail_memory(err);
    if (self->samples.targets) kept->target = self->samples.targets[row];
  }
}

static dendra_status keep_text(window_reader *self, const char *text, const char **kept,
                               dendra_error *err) {
  size_t index;
  *kept = NULL;
  if (!text) return DENDRA_OK;
  TRY(words_add(&self->texts, text, &index, err));
  *kept = self->texts.words[index];
  return DENDRA_OK;
}

static dendra_status keep_windows(window_reader *self, const dendra_rows *windows,
                                  dendra_error *err) {
  memcpy(self->rows + self->count * windows->columns, windows->data,
         windows->count * windows->columns * sizeof *self->rows);
  for (size_t i = 0; i < windows->count; i++, self->count++, self->windows++) {
    const middle *kept = &self->waiting[self->windows % self->waiting_room];
    TRY(keep_text(self, self->recording, &self->recordings[self->count], err));
    TRY(keep_text(self, kept->label, &self->labels[self->count], err));
    self->targets[self->count] = kept->target;
    self->starts[self->count] = self->windows * self->front->hop;
  }
  return DENDRA_OK;
}

// Pushes samples of one recording, and no more than the batch has room for the windows of.
static dendra_status push_samples(window_reader *self, dendra_error *err) {
  if (!continues(self, self->next_sample)) TRY(begin_recording(self, err));
  size_t left = self->samples.rows.count - self->next_sample, count = 0, taken;
  size_t most = MIN(left, (MOST_WINDOWS - self->count) * self->front->hop);
  while (count < most && continues(self, self->next_sample + count)) count++;
  dendra_rows samples = rows_slice(&self->samples.rows, self->next_sample, count), windows;
  TRY(dendra_stream_push(self->stream, &samples, &taken, &windows, err));
  TRY(keep_middles(self, taken, err));
  self->next_sample += taken;
  self->position += taken;
  return keep_windows(self, &windows, err);
}

dendra_status window_reader_next(window_reader *self, dendra_batch *windows, dendra_error *err) {
  self->count = 0;
  words_free(&self->texts);
  while (self->next_sample < self->samples.rows.count && self->count < MOST_WINDOWS)
    TRY(push_samples(self, err));
  *windows = (dendra_batch){.rows = {.data = self->rows,
                                     .format = DENDRA_FLOATS,
                                     .count = self->count,
                                     .columns = self->front->feature_count},
                            .labels = self->samples.labels ? self->labels : NULL,
                            .targets = self->samples.targets ? self->targets : NULL,
                            .recordings = self->recordings,
                            .starts = self->starts};
  return DENDRA_OK;
}

size_t window_reader_finish(window_reader *self) {
  end_recording(self);
  size_t count = self->short_recordings;
  self->short_recordings = 0;
  return count;
}

void window_reader_close(window_reader *self) {
  if (!self) return;
  for (size_t i = 0; self->waiting && i < self->waiting_room; i++) free(self->waiting[i].label);
  dendra_stream_close(self->stream);
  words_free(&self->texts);
  free(self->waiting);
  free(self->rows);
  free(self->recording);
  free(self);
}
