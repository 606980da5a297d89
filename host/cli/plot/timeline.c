// A file of samples, with a model's answers along it.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../cli.h"
#include "draw.h"
#include "support/grow.h"
#include "support/rows.h"

enum {
  MOST_SAMPLES = 1 << 20, // of a longer file, the first ones are drawn
  MOST_CHANNELS = 6,
  COLUMNS = 1000, // each shows the least and the greatest of its samples
  TOP = 44,
  CHANNEL_HEIGHT = 84,
  STRIP_HEIGHT = 16,
  GAP = 8,
  LEAST_HEIGHT = 300
};

// From this sample up to the next stretch. A rejection, or no label, is NO_CLASS.
typedef struct {
  size_t start, class_index;
  double estimate;
} stretch;

typedef struct {
  stretch *items;
  size_t count, room;
} strip;

typedef struct {
  const scene *view;
  dendra_stream *stream;
  char *recording;
  size_t channels, count, room;
  double *samples;
  strip answers, labels;
  surface levels; // only its estimates, for the legend
} timeline;

static bool add_stretch(strip *self, stretch added) {
  if (!GROW(self->items, self->room, self->count + 1) || !self->items) return false;
  const stretch *last = self->count ? &self->items[self->count - 1] : NULL;
  if (last && last->class_index == added.class_index && last->estimate == added.estimate)
    return true;
  self->items[self->count++] = added;
  return true;
}

// A window's answer is drawn over the hop at its middle.
static dendra_status answer_sample(timeline *self, const dendra_rows *sample, dendra_error *err) {
  const scene *view = self->view;
  dendra_rows window;
  size_t taken;
  TRY(dendra_stream_push(self->stream, sample, &taken, &window, err));
  if (!window.count) return DENDRA_OK;
  dendra_answer answer;
  TRY(dendra_classify(view->device, &window, &answer, NULL, err));
  size_t width = MIN(view->info.hop, view->info.window);
  stretch added = {self->count - (view->info.window + width) / 2,
                   answer.accepted ? answer.nearest : NO_CLASS, 0};
  if (scene_estimates(view) && answer.accepted) {
    dendra_estimates(view->model, &answer, 1, &added.estimate);
    span_include(&self->levels.estimates, added.estimate);
  }
  if (self->answers.count && self->answers.items[self->answers.count - 1].start >= added.start)
    self->answers.count--;
  bool kept = add_stretch(&self->answers, added) &&
              add_stretch(&self->answers, (stretch){added.start + width, NO_CLASS, 0});
  return kept ? DENDRA_OK : fail_memory(err);
}

static dendra_status add_sample(timeline *self, const dendra_batch *batch, size_t row,
                                dendra_error *err) {
  const char *recording = batch->recordings && batch->recordings[row] ? batch->recordings[row] : "";
  if (!self->recording || strcmp(recording, self->recording) != 0) {
    free(self->recording);
    if (!(self->recording = strdup(recording))) return fail_memory(err);
    dendra_stream_restart(self->stream);
  }
  stretch label = {self->count,
                   scene_class_named(self->view, batch->labels ? batch->labels[row] : NULL), 0};
  if (!GROW(self->samples, self->room, (self->count + 1) * self->channels) ||
      (batch->labels && !add_stretch(&self->labels, label)))
    return fail_memory(err);
  dendra_rows sample = rows_slice(&batch->rows, row, 1);
  for (size_t c = 0; c < self->channels; c++)
    self->samples[self->count * self->channels + c] = rows_value(&sample, 0, c);
  self->count++;
  return answer_sample(self, &sample, err);
}

static dendra_status read_samples(timeline *self, dendra_reader *reader, dendra_error *err) {
  TRY(dendra_stream_open(self->view->model, &self->stream, err));
  dendra_batch batch;
  do {
    TRY(dendra_reader_next(reader, &batch, err));
    for (size_t row = 0; row < batch.rows.count && self->count < MOST_SAMPLES; row++)
      TRY(add_sample(self, &batch, row, err));
  } while (batch.rows.count && self->count < MOST_SAMPLES);
  if (self->count == MOST_SAMPLES) cli_note("drawing the first %d samples", MOST_SAMPLES);
  return DENDRA_OK;
}

static void fill_strip(const canvas *area, const timeline *self, const strip *shown,
                       double opacity) {
  for (size_t i = 0; i < shown->count; i++) {
    stretch each = shown->items[i];
    if (each.class_index == NO_CLASS) continue;
    double left = to_x(area, (double)each.start);
    double right =
        to_x(area, (double)(i + 1 < shown->count ? shown->items[i + 1].start : self->count));
    cairo_rectangle(area->cr, left, area->top, right - left, area->bottom - area->top);
    set_colour(area->cr,
               scene_estimates(self->view)
                   ? level_colour(span_share(self->levels.estimates, each.estimate))
                   : class_colour(each.class_index),
               opacity);
    cairo_fill(area->cr);
  }
}

static void draw_strip(canvas *area, const timeline *self, const strip *shown, const char *name) {
  area->bottom = area->top + STRIP_HEIGHT;
  fill_strip(area, self, shown, 1);
  draw_border(area);
  set_colour(area->cr, INK, 1);
  draw_text(area->cr, area->left - GAP, area->top + STRIP_HEIGHT / 2.0, ALIGN_RIGHT, area->left,
            name);
  area->top = area->bottom + GAP;
}

static void draw_channel(canvas *area, const timeline *self, size_t channel, bool is_last) {
  dendra_span range = EMPTY_SPAN;
  for (size_t i = 0; i < self->count; i++)
    span_include(&range, self->samples[i * self->channels + channel]);
  area->y = axis_around(range);
  area->bottom = area->top + CHANNEL_HEIGHT;
  fill_strip(area, self, &self->answers, REGION_OPACITY);
  for (size_t first = 0, step = howmany(self->count, COLUMNS); first < self->count; first += step) {
    dendra_span span = EMPTY_SPAN;
    for (size_t i = first; i < MIN(first + step, self->count); i++)
      span_include(&span, self->samples[i * self->channels + channel]);
    if (span.low > span.high) cairo_new_sub_path(area->cr);
    for (int end = 0; span.low <= span.high && end < 2; end++)
      cairo_line_to(area->cr, to_x(area, (double)first), to_y(area, end ? span.high : span.low));
  }
  set_colour(area->cr, INK, 1);
  stroke_box(area->cr, false, 0.5);
  draw_axes(area, is_last ? "sample" : NULL, dendra_model_channel_name(self->view->model, channel));
  area->top = area->bottom + GAP;
}

static void draw_timeline(cairo_t *cr, const void *subject) {
  const timeline *self = subject;
  canvas area = {.cr = cr,
                 .view = self->view,
                 .answers = &self->levels,
                 .x = {NO_FEATURE, 0, (double)MAX(self->count, 1)},
                 .left = LEFT_MARGIN,
                 .right = PAGE_WIDTH - LEGEND_WIDTH,
                 .top = TOP};
  draw_title(cr, self->view);
  if (self->labels.count) draw_strip(&area, self, &self->labels, "label");
  draw_strip(&area, self, &self->answers, "answer");
  for (size_t c = 0; c < self->channels; c++) draw_channel(&area, self, c, c + 1 == self->channels);
  area.top = TOP;
  area.bottom = MAX(area.bottom, LEAST_HEIGHT - BOTTOM_MARGIN);
  draw_legend(&area);
}

dendra_status picture_write_timeline(const char *path, const scene *view, const char *data_path,
                                     const char *label, dendra_error *err) {
  dendra_table_options options = points_options(view, label);
  options.samples = true;
  dendra_reader *reader;
  TRY(dendra_reader_open(data_path, view->model, &options, &reader, err));
  timeline self = {.view = view,
                   .channels = MIN(view->info.channels, MOST_CHANNELS),
                   .levels.estimates = EMPTY_SPAN};
  dendra_status status = read_samples(&self, reader, err);
  int height =
      TOP + 2 * (STRIP_HEIGHT + GAP) + (int)self.channels * (CHANNEL_HEIGHT + GAP) + BOTTOM_MARGIN;
  if (status == DENDRA_OK)
    status = picture_write(path, MAX(height, LEAST_HEIGHT), draw_timeline, &self, err);
  dendra_reader_close(reader);
  dendra_stream_close(self.stream);
  void *arrays[] = {self.recording, self.samples, self.answers.items, self.labels.items};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  return status;
}
