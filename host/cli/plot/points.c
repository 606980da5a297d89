#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../cli.h"
#include "scene.h"
#include "support/random.h"
#include "support/rows.h"

enum { MOST_POINTS = 3000, MOST_VALUES = 1 << 23 };

void points_free(point_set *points) {
  free(points->values);
  free(points->classes);
}

size_t scene_class_named(const scene *self, const char *name) {
  for (size_t c = 0; name && c < self->info.classes; c++)
    if (strcmp(name, dendra_model_class_name(self->model, c)) == 0) return c;
  return NO_CLASS;
}

// Once the room is full, each row takes a random place with the chance that keeps the sample fair.
static void sample_batch(scene *self, const dendra_batch *batch, size_t room,
                         random_source *random) {
  point_set *points = &self->points;
  dendra_rows rows = rows_slice(&batch->rows, 0, batch->rows.count);
  for (size_t row = 0; row < rows.count; row++) {
    points->rows_read++;
    size_t place = points->count < room ? points->count++ : random_bits(random) % points->rows_read;
    if (place >= room) continue;
    for (size_t f = 0; f < rows.columns; f++)
      points->values[place * rows.columns + f] = rows_value(&rows, row, f);
    points->classes[place] = scene_class_named(self, batch->labels ? batch->labels[row] : NULL);
  }
}

static dendra_status sample_rows(scene *self, dendra_reader *reader, dendra_error *err) {
  size_t room = MIN(MOST_POINTS, MOST_VALUES / self->info.features);
  self->points.values = malloc(room * self->info.features * sizeof *self->points.values);
  self->points.classes = malloc(room * sizeof *self->points.classes);
  if (!self->points.values || !self->points.classes) return fail_memory(err);
  random_source random = {0};
  dendra_batch batch;
  do {
    TRY(dendra_reader_next(reader, &batch, err));
    sample_batch(self, &batch, room, &random);
  } while (batch.rows.count);
  return DENDRA_OK;
}

dendra_status points_read(scene *self, const char *path, const char *label, dendra_error *err) {
  dendra_table_options options = {
      .label = label, .want_labels = true, .labels_optional = !label, .monitor = cli_monitor(NULL)};
  dendra_reader *reader;
  TRY(dendra_reader_open(path, self->model, &options, &reader, err));
  dendra_status status = sample_rows(self, reader, err);
  dendra_reader_close(reader);
  return status;
}
