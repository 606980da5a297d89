// One feature: where each class is the answer, its membership, and its dendrites in lanes below.
#include <math.h>
#include <sys/param.h>

#include "draw.h"

enum { MOST_LANES = 8, BAR_HEIGHT = 7, POINT_RADIUS = 3 };
static const double LANE_HEIGHT = 0.11, BORDER = 0.12, CURVE_WIDTH = 2, BAR_WIDTH = 1.3;

view_axis curve_range(const scene *view, const surface *answers) {
  if (scene_estimates(view)) return axis_around(answers->estimates);
  size_t lanes = scene_count_boxes(view);
  return (view_axis){.feature = NO_FEATURE,
                     .low = -BORDER - LANE_HEIGHT * (double)MIN(lanes, MOST_LANES),
                     .high = 1 + BORDER};
}

static bool is_answer(const surface *answers, size_t column, size_t class_index) {
  dendra_answer answer = surface_cell(answers, column, 0)->answer;
  return answer.accepted && answer.nearest == class_index;
}

static void draw_bands(const canvas *self, size_t class_index) {
  const strip_set *strips = &self->answers->x;
  double top = to_y(self, 1), bottom = to_y(self, 0);
  for (size_t column = 0; column < strips->count; column++) {
    double left = to_x(self, strips->edges[column]), right = to_x(self, strips->edges[column + 1]);
    if (is_answer(self->answers, column, class_index))
      cairo_rectangle(self->cr, left, top, right - left, bottom - top);
  }
  set_colour(self->cr, class_colour(class_index), REGION_OPACITY);
  cairo_fill(self->cr);
}

// Memberships are joined through the strips' middles. Without them, the output steps from 0 to 1.
static void draw_response(const canvas *self, size_t class_index) {
  const surface *answers = self->answers;
  for (size_t column = 0; column < answers->x.count; column++) {
    double level = answers->memberships
                       ? answers->memberships[column * self->view->info.classes + class_index]
                       : is_answer(answers, column, class_index);
    double left = to_x(self, answers->x.edges[column]), y = to_y(self, level);
    double right = to_x(self, answers->x.edges[column + 1]);
    if (!answers->memberships || column == 0) cairo_line_to(self->cr, left, y);
    cairo_line_to(self->cr, (left + right) / 2, y);
    if (!answers->memberships || column + 1 == answers->x.count) cairo_line_to(self->cr, right, y);
  }
  set_colour(self->cr, class_colour(class_index), 1);
  cairo_set_line_width(self->cr, CURVE_WIDTH);
  cairo_stroke(self->cr);
}

static void draw_lanes(const canvas *self) {
  size_t lane = 0;
  scene_box box;
  for (box_cursor cursor = {0}; scene_next_box(self->view, &cursor, &box); lane++) {
    double left = to_x(self, box.x.low);
    double y = to_y(self, -BORDER - LANE_HEIGHT * (double)(lane % MOST_LANES));
    cairo_rectangle(self->cr, left, y, to_x(self, box.x.high) - left, BAR_HEIGHT);
    set_colour(self->cr, class_colour(box.class_index), 1);
    stroke_box(self->cr, box.inhibitory, BAR_WIDTH);
  }
}

static void draw_estimate(const canvas *self) {
  const surface *answers = self->answers;
  const point_set *points = &self->view->points;
  for (size_t p = 0; p < points->count; p++)
    if (isfinite(points->values[p]) && isfinite(points->items[p].target))
      draw_marker(self->cr, to_x(self, points->values[p]), to_y(self, points->items[p].target),
                  NO_CLASS, marker_radius(points));
  for (size_t column = 0; column < answers->x.count; column++) {
    const view_cell *each = surface_cell(answers, column, 0);
    if (!each->answer.accepted) cairo_new_sub_path(self->cr);
    for (size_t end = 0; each->answer.accepted && end < 2; end++)
      cairo_line_to(self->cr, to_x(self, answers->x.edges[column + end]),
                    to_y(self, each->estimate));
  }
  set_colour(self->cr, class_colour(0), 1);
  stroke_box(self->cr, false, CURVE_WIDTH);
}

void draw_curve(const canvas *self) {
  if (scene_estimates(self->view)) {
    draw_estimate(self);
    return;
  }
  const surface *answers = self->answers;
  const point_set *points = &self->view->points;
  for (size_t c = 0; c < self->view->info.classes; c++) draw_bands(self, c);
  for (size_t c = 0; c < self->view->info.classes; c++)
    if (self->view->only_class == NO_CLASS || self->view->only_class == c) draw_response(self, c);
  draw_lanes(self);
  for (size_t column = 0; column < answers->x.count; column++) {
    double x = to_x(self, answers->x.edges[column]), y = to_y(self, 1);
    if (surface_is_isolated(answers, column, 0))
      draw_isolated(self->cr, x, y, x, y, surface_cell(answers, column, 0)->answer.nearest);
  }
  for (size_t p = 0; p < points->count; p++)
    if (isfinite(points->values[p]))
      draw_marker(self->cr, to_x(self, points->values[p]), to_y(self, 0),
                  points->items[p].class_index, POINT_RADIUS);
}
