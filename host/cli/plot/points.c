#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../cli.h"
#include "scene.h"
#include "support/grow.h"
#include "support/random.h"
#include "support/rows.h"

enum { MOST_POINTS = 3000, MOST_VALUES = 1 << 23 };

void points_free(point_set *points) {
  free(points->values);
  free(points->items);
  tally_free(&points->counts);
}

size_t scene_class_named(const scene *self, const char *name) {
  for (size_t c = 0; name && c < self->info.classes; c++)
    if (strcmp(name, dendra_model_class_name(self->model, c)) == 0) return c;
  return NO_CLASS;
}

typedef struct {
  scene *view;
  size_t room; // for points
  random_source random;
  dendra_answer *answers; // to a batch
  size_t answer_room;
} sampler;

// Once the room is full, each row takes a random place with the chance that keeps the sample fair.
static void sample_row(sampler *self, const dendra_rows *rows, size_t row, point added) {
  point_set *points = &self->view->points;
  points->rows_read++;
  size_t place =
      points->count < self->room ? points->count++ : random_bits(&self->random) % points->rows_read;
  if (place >= self->room) return;
  for (size_t f = 0; f < rows->columns; f++)
    points->values[place * rows->columns + f] = rows_value(rows, row, f);
  dendra_estimates(self->view->model, &added.answer, 1, &added.estimate);
  span_include(&points->targets, added.target);
  points->items[place] = added;
}

static dendra_status sample_batch(sampler *self, const dendra_batch *batch, dendra_error *err) {
  scene *view = self->view;
  dendra_rows rows = rows_slice(&batch->rows, 0, batch->rows.count);
  if (!GROW(self->answers, self->answer_room, rows.count)) return fail_memory(err);
  if (view->is_report) TRY(dendra_classify(view->device, &rows, self->answers, NULL, err));
  for (size_t row = 0; row < rows.count; row++) {
    const char *label = batch->labels ? batch->labels[row] : NULL;
    point added = {.class_index = scene_class_named(view, label),
                   .target = batch->targets ? batch->targets[row] : NAN};
    if (view->is_report) added.answer = self->answers[row];
    if (view->is_report && label)
      tally_add(&view->points.counts, MIN(added.class_index, view->info.classes), added.answer);
    sample_row(self, &rows, row, added);
  }
  return DENDRA_OK;
}

static dendra_status sample_rows(sampler *self, dendra_reader *reader, dendra_error *err) {
  point_set *points = &self->view->points;
  points->values = malloc(self->room * self->view->info.features * sizeof *points->values);
  points->items = malloc(self->room * sizeof *points->items);
  if (!points->values || !points->items) return fail_memory(err);
  if (self->view->is_report) TRY(tally_init(&points->counts, self->view->info.classes, err));
  dendra_batch batch;
  do {
    TRY(dendra_reader_next(reader, &batch, err));
    TRY(sample_batch(self, &batch, err));
  } while (batch.rows.count);
  return DENDRA_OK;
}

dendra_table_options points_options(const scene *self, const char *label) {
  return (dendra_table_options){.label = label,
                                .want_labels = true,
                                .labels_optional = !label && !self->is_report,
                                .monitor = cli_monitor(NULL)};
}

dendra_status points_read(scene *self, const char *path, const char *label, dendra_error *err) {
  dendra_table_options options = points_options(self, label);
  dendra_reader *reader;
  TRY(dendra_reader_open(path, self->model, &options, &reader, err));
  sampler taker = {.view = self, .room = MIN(MOST_POINTS, MOST_VALUES / self->info.features)};
  dendra_status status = sample_rows(&taker, reader, err);
  free(taker.answers);
  dendra_reader_close(reader);
  return status;
}
