#include "surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "support/grow.h"
#include "support/order.h"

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
  qsort(samples->values, samples->count, sizeof *samples->values, by_double);
  for (size_t i = 0; i < samples->count; i++)
    if (!kept || samples->values[i] != samples->values[kept - 1])
      samples->values[kept++] = samples->values[i];
  samples->count = kept;
}

// Begins a strip wherever the codes change. A column that is cut twice can have too many codes, and
// then strips have a least width.
static dendra_status strip_samples(const scene *view, const view_axis *axis,
                                   const sample_list *samples, double least_width, strip_set *out,
                                   dendra_error *err) {
  uint8_t codes[2][DENDRA_MAX_FEATURES];
  dendra_rows row = {view->slice, DENDRA_DOUBLES, 1, view->info.features, 0, 0};
  out->count = 0;
  for (size_t i = 0; i < samples->count; i++) {
    view->slice[axis->feature] = samples->values[i];
    TRY(dendra_encode(view->model, &row, codes[out->count % 2], err));
    if (out->count && (memcmp(codes[0], codes[1], view->info.codes) == 0 ||
                       samples->values[i] - out->edges[out->count - 1] < least_width))
      continue;
    if (out->count == MOST_STRIPS)
      return strip_samples(view, axis, samples, (axis->high - axis->low) / (MOST_STRIPS - 2), out,
                           err);
    out->edges[out->count++] = samples->values[i];
  }
  out->edges[out->count] = axis->high;
  for (size_t i = 0; i < out->count; i++)
    out->single[i] = nextafter(out->edges[i], INFINITY) == out->edges[i + 1];
  return DENDRA_OK;
}

static dendra_status find_strips(const scene *view, const view_axis *axis, strip_set *out,
                                 dendra_error *err) {
  sample_list samples = {0};
  dendra_status status = gather_samples(view, axis, &samples) ? DENDRA_OK : fail_memory(err);
  if (status == DENDRA_OK && samples.count) {
    keep_distinct(&samples);
    status = strip_samples(view, axis, &samples, 0, out, err);
  }
  free(samples.values);
  return status;
}

// One row of cells on its way through the model.
typedef struct {
  const scene *view;
  double *values;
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

static view_cell make_cell(const scanner *self, size_t column) {
  const scene *view = self->view;
  bool alone = view->only_class != NO_CLASS;
  dendra_answer answer =
      alone ? answer_alone(self, column, view->only_class) : self->answers[column];
  view_cell made = {.answer = answer, .strength = answer.accepted};
  dendra_estimates(view->model, &answer, 1, &made.estimate);
  if (!view->shaded) return made;
  double membership = self->memberships[column * view->info.classes + answer.nearest];
  double chance = alone || view->info.classes == 1 ? 0 : 1.0 / (double)view->info.classes;
  if (!view->network) made.strength *= (membership - chance) / (1 - chance);
  else if (!answer.accepted) made.strength = FUZZY_STRENGTH * membership;
  return made;
}

static bool has_membership_curve(const scene *view) {
  return view->is_curve && view->info.exact_scores && !scene_estimates(view);
}

static dendra_status scan_row(scanner *self, surface *out, size_t row, dendra_error *err) {
  const scene *view = self->view;
  size_t features = view->info.features, count = out->x.count;
  for (size_t column = 0; !view->is_curve && column < count; column++)
    self->values[column * features + view->y.feature] = out->y.edges[row];
  dendra_rows rows = {self->values, DENDRA_DOUBLES, count, features, 0, 0};
  TRY(dendra_classify(view->device, &rows, self->answers, self->scores, err));
  if (view->shaded || has_membership_curve(view))
    TRY(dendra_memberships(view->model, self->answers, self->scores, count, self->memberships,
                           err));
  for (size_t column = 0; column < count; column++) {
    view_cell made = out->cells[row * count + column] = make_cell(self, column);
    if (made.answer.accepted) span_include(&out->estimates, made.estimate);
  }
  return DENDRA_OK;
}

static dendra_status scan(scanner *self, surface *out, dendra_error *err) {
  const scene *view = self->view;
  size_t features = view->info.features;
  self->values = malloc(MOST_STRIPS * features * sizeof *self->values);
  self->scores = malloc(MOST_STRIPS * view->info.classes * sizeof *self->scores);
  self->memberships = malloc(MOST_STRIPS * view->info.classes * sizeof *self->memberships);
  out->cells = calloc((size_t)MOST_STRIPS * MOST_STRIPS, sizeof *out->cells);
  if (!self->values || !self->scores || !self->memberships || !out->cells) return fail_memory(err);

  for (size_t column = 0; column < out->x.count; column++) {
    view->slice[view->x.feature] = out->x.edges[column];
    memcpy(self->values + column * features, view->slice, features * sizeof *self->values);
  }
  dendra_monitor monitor = cli_monitor(NULL);
  for (size_t row = 0; row < out->y.count; row++) {
    TRY(monitor_progress(&monitor, 0, err));
    TRY(scan_row(self, out, row, err));
  }
  for (view_cell *each = out->cells;
       scene_estimates(view) && each < out->cells + out->x.count * out->y.count; each++)
    each->strength = each->answer.accepted ? span_share(out->estimates, each->estimate) : -1;
  return DENDRA_OK;
}

dendra_status surface_compute(const scene *view, surface *out, dendra_error *err) {
  *out = (surface){.y.count = view->is_curve, .estimates = view->points.targets};
  TRY(find_strips(view, &view->x, &out->x, err));
  if (!view->is_curve) TRY(find_strips(view, &view->y, &out->y, err));
  scanner self = {.view = view};
  dendra_status status = scan(&self, out, err);
  free(self.values);
  free(self.scores);
  if (has_membership_curve(view)) out->memberships = self.memberships;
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
