#include "surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "support/grow.h"

enum { AXIS_SAMPLES = 1500 };
// The deepest shade of a rejected cell, so that the boundary still shows.
static const double FUZZY_STRENGTH = 0.7;

typedef struct {
  double *values;
  size_t count, room;
} sample_list;

static bool add_sample(sample_list *samples, const view_axis *axis, double value) {
  if (!(value >= axis->low && value <= axis->high)) return true;
  if (!GROW(samples->values, samples->room, samples->count + 1)) return false;
  samples->values[samples->count++] = value;
  return true;
}

// Evenly along the axis, and on and just after every face.
static bool gather_samples(const scene *view, const view_axis *axis, sample_list *samples) {
  bool added = true;
  for (int i = 0; added && i < AXIS_SAMPLES; i++)
    added = add_sample(samples, axis, axis->low + (axis->high - axis->low) * i / AXIS_SAMPLES);
  scene all = *view;
  all.with_boxes = true;
  all.only_class = NO_CLASS;
  scene_box box;
  for (box_cursor cursor = {0}; added && scene_next_box(&all, &cursor, &box);) {
    dendra_span span = axis == &view->x ? box.x : box.y;
    added = add_sample(samples, axis, span.low) && add_sample(samples, axis, span.high) &&
            add_sample(samples, axis, nextafter(span.low, INFINITY)) &&
            add_sample(samples, axis, nextafter(span.high, INFINITY));
  }
  return added;
}

static void keep_distinct(sample_list *samples) {
  size_t kept = 0;
  qsort(samples->values, samples->count, sizeof *samples->values, compare_doubles);
  for (size_t i = 0; i < samples->count; i++)
    if (!kept || samples->values[i] != samples->values[kept - 1])
      samples->values[kept++] = samples->values[i];
  samples->count = kept;
}

static dendra_status strip_samples(const scene *view, const view_axis *axis,
                                   const sample_list *samples, strip_set *out, dendra_error *err) {
  size_t features = view->info.features;
  uint8_t *codes = malloc((samples->count + 1) * features);
  if (!codes) return fail_memory(err);
  // With no column stride, every feature of a row reads the same sample.
  dendra_rows rows = {samples->values, DENDRA_DOUBLES, samples->count, features, sizeof(double), 0};
  dendra_status status = dendra_encode(view->model, &rows, codes, err);
  for (size_t i = 0; status == DENDRA_OK && i < samples->count; i++) {
    uint8_t code = codes[i * features + axis->feature];
    if (out->count && code == out->codes[out->count - 1]) continue;
    out->edges[out->count] = samples->values[i];
    out->codes[out->count++] = code;
  }
  free(codes);
  out->edges[out->count] = axis->high;
  for (size_t i = 0; i < out->count; i++)
    out->single[i] = nextafter(out->edges[i], INFINITY) == out->edges[i + 1];
  return status;
}

static dendra_status find_strips(const scene *view, const view_axis *axis, strip_set *out,
                                 dendra_error *err) {
  sample_list samples = {0};
  dendra_status status = gather_samples(view, axis, &samples) ? DENDRA_OK : fail_memory(err);
  if (status == DENDRA_OK && samples.count) {
    keep_distinct(&samples);
    status = strip_samples(view, axis, &samples, out, err);
  }
  free(samples.values);
  return status;
}

// One row of cells on its way through the model.
typedef struct {
  const scene *view;
  dendra_device *device;
  uint8_t *codes;
  int32_t *scores;
  double *memberships;
  dendra_answer answers[MOST_STRIPS];
} scanner;

// The answer that the class would give if it were the only one.
static dendra_answer answer_alone(const scanner *self, size_t column, size_t class_index) {
  const dendra_network *network = self->view->network;
  int32_t score = self->scores[column * self->view->info.classes + class_index];
  bool fires = score > 0;
  for (size_t n = 0, c = 0; network && score == 0 && c <= class_index; n++) {
    fires = !network->neurons[n].strict;
    c += !network->neurons[n].hidden;
  }
  return (dendra_answer){score, (uint16_t)class_index, fires && self->answers[column].accepted};
}

static cell make_cell(const scanner *self, size_t column) {
  const scene *view = self->view;
  bool alone = view->only_class != NO_CLASS;
  dendra_answer answer =
      alone ? answer_alone(self, column, view->only_class) : self->answers[column];
  if (!view->shaded) return (cell){answer, answer.accepted};
  double membership = self->memberships[column * view->info.classes + answer.nearest];
  if (view->network) return (cell){answer, answer.accepted ? 1 : FUZZY_STRENGTH * membership};
  double chance = alone || view->info.classes == 1 ? 0 : 1.0 / (double)view->info.classes;
  return (cell){answer, (membership - chance) / (1 - chance)};
}

static dendra_status scan_row(scanner *self, surface *out, size_t row, dendra_error *err) {
  const scene *view = self->view;
  size_t features = view->info.features, count = out->x.count;
  for (size_t column = 0; !view->is_curve && column < count; column++)
    self->codes[column * features + view->y.feature] = out->y.codes[row];
  dendra_rows rows = {self->codes, DENDRA_CODES, count, features, 0, 0};
  TRY(dendra_classify(self->device, &rows, self->answers, self->scores, err));
  if (view->shaded || (view->is_curve && view->info.exact_scores))
    TRY(dendra_memberships(view->model, self->answers, self->scores, count, self->memberships,
                           err));
  for (size_t column = 0; column < count; column++)
    out->cells[row * count + column] = make_cell(self, column);
  return DENDRA_OK;
}

static dendra_status scan(scanner *self, surface *out, dendra_error *err) {
  const scene *view = self->view;
  size_t features = view->info.features;
  self->codes = malloc(MOST_STRIPS * features);
  self->scores = malloc(MOST_STRIPS * view->info.classes * sizeof *self->scores);
  self->memberships = malloc(MOST_STRIPS * view->info.classes * sizeof *self->memberships);
  out->cells = malloc(sizeof *out->cells * MOST_STRIPS * MOST_STRIPS);
  if (!self->codes || !self->scores || !self->memberships || !out->cells) return fail_memory(err);

  dendra_rows slice = {view->slice, DENDRA_DOUBLES, 1, features, 0, 0};
  TRY(dendra_encode(view->model, &slice, self->codes, err));
  for (size_t column = 0; column < out->x.count; column++) {
    memmove(self->codes + column * features, self->codes, features);
    self->codes[column * features + view->x.feature] = out->x.codes[column];
  }
  TRY(dendra_device_open("cpu", NULL, &self->device, err));
  TRY(dendra_device_load(self->device, view->model, err));
  dendra_monitor monitor = cli_monitor(NULL);
  for (size_t row = 0; row < out->y.count; row++) {
    TRY(monitor_progress(&monitor, 0, err));
    TRY(scan_row(self, out, row, err));
  }
  return DENDRA_OK;
}

dendra_status surface_compute(const scene *view, surface *out, dendra_error *err) {
  *out = (surface){.y.count = view->is_curve};
  TRY(find_strips(view, &view->x, &out->x, err));
  if (!view->is_curve) TRY(find_strips(view, &view->y, &out->y, err));
  scanner self = {.view = view};
  dendra_status status = scan(&self, out, err);
  dendra_device_close(self.device);
  free(self.codes);
  free(self.scores);
  if (view->is_curve && view->info.exact_scores) out->memberships = self.memberships;
  else free(self.memberships);
  return status;
}

void surface_free(surface *self) {
  free(self->cells);
  free(self->memberships);
}

// An index past either end is no cell.
static bool accepts(const surface *self, size_t column, size_t row, uint16_t class_index) {
  if (column >= self->x.count || row >= self->y.count) return false;
  dendra_answer answer = surface_cell(self, column, row)->answer;
  return answer.accepted && answer.nearest == class_index;
}

bool surface_is_isolated(const surface *self, size_t column, size_t row) {
  uint16_t c = surface_cell(self, column, row)->answer.nearest;
  bool thin_x = self->x.single[column], thin_y = self->y.single[row];
  if (!(thin_x || thin_y) || !accepts(self, column, row, c)) return false;
  if (thin_x && (accepts(self, column - 1, row, c) || accepts(self, column + 1, row, c)))
    return false;
  return !thin_y || !(accepts(self, column, row - 1, c) || accepts(self, column, row + 1, c));
}
