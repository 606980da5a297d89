// Two features: class regions, boxes and points.
#include <math.h>

#include "draw.h"

enum {
  SHADES = 12,
  LEVELS = 16,        // of an estimate
  CROWDED_BOXES = 80, // past these, strokes fade
  CROWDED_VOTERS = 12 // sooner under a vote, whose boxes are large and overlap
};
static const double BOX_WIDTH = 1.3, DEEPEST_SHADE = 0.42;

// The rows of cells in which a class is nearest anywhere.
typedef struct {
  uint16_t first, end;
} row_range;

// Adds a rectangle for each run of the class's cells that are at least this strong.
static void trace_region(const canvas *self, size_t class_index, row_range rows, double least) {
  const surface *answers = self->answers;
  for (size_t row = rows.first; row < rows.end; row++) {
    double bottom = to_y(self, answers->y.edges[row]), top = to_y(self, answers->y.edges[row + 1]);
    for (size_t first = 0, end = 0; first < answers->x.count; first = ++end) {
      const view_cell *cells = surface_cell(answers, 0, row);
      while (end < answers->x.count && cells[end].answer.nearest == class_index &&
             cells[end].strength >= least)
        end++;
      if (end == first) continue;
      double left = to_x(self, answers->x.edges[first]), right = to_x(self, answers->x.edges[end]);
      cairo_rectangle(self->cr, left, top, right - left, bottom - top);
    }
  }
}

// Each level is painted over the lower ones, so that no seam shows between them.
static void draw_levels(const canvas *self) {
  for (int level = 0; level < LEVELS; level++) {
    trace_region(self, 0, (row_range){0, self->answers->y.count}, (double)level / LEVELS);
    set_colour(self->cr, level_colour((level + 0.5) / LEVELS), 1);
    cairo_fill(self->cr);
  }
}

// Shades are layers, each inside the last, so that no seam shows between them.
static void draw_regions(const canvas *self) {
  const surface *answers = self->answers;
  row_range ranges[DENDRA_MAX_CLASSES] = {0};
  for (size_t row = 0; row < answers->y.count; row++)
    for (size_t column = 0; column < answers->x.count; column++) {
      row_range *range = &ranges[surface_cell(answers, column, row)->answer.nearest];
      *range = (row_range){range->end ? range->first : row, row + 1};
    }
  int layers = self->view->shaded ? SHADES : 1;
  double opacity = layers > 1 ? 1 - pow(1 - DEEPEST_SHADE, 1.0 / layers) : REGION_OPACITY;
  for (size_t c = 0; c < self->view->info.classes; c++) {
    for (int layer = 0; ranges[c].end && layer < layers; layer++) {
      trace_region(self, c, ranges[c], (layer + 0.5) / layers);
      set_colour(self->cr, class_colour(c), opacity);
      cairo_fill(self->cr);
    }
  }
}

static void draw_boxes(const canvas *self) {
  const dendra_network *network = self->view->network;
  double crowded = network && network->neurons->votes ? CROWDED_VOTERS : CROWDED_BOXES;
  double fade = fmin(1, sqrt(crowded / (double)(scene_count_boxes(self->view) + 1)));
  scene_box box;
  for (box_cursor cursor = {0}; scene_next_box(self->view, &cursor, &box);) {
    double left = to_x(self, box.x.low), top = to_y(self, box.y.high);
    cairo_rectangle(self->cr, left, top, to_x(self, box.x.high) - left,
                    to_y(self, box.y.low) - top);
    set_colour(self->cr, class_colour(box.class_index), fade);
    stroke_box(self->cr, box.inhibitory, BOX_WIDTH * sqrt(fade));
  }
}

static void draw_target(const canvas *self, double x, double y, double target, double radius) {
  cairo_arc(self->cr, x, y, radius, 0, 2 * M_PI);
  set_colour(self->cr, level_colour(span_share(self->answers->estimates, target)), 1);
  cairo_fill_preserve(self->cr);
  set_colour(self->cr, INK, 1);
  stroke_box(self->cr, false, radius / 8);
}

static void draw_points(const canvas *self) {
  const scene *view = self->view;
  double radius = marker_radius(&view->points);
  for (size_t p = 0; p < view->points.count; p++) {
    const point *each = &view->points.items[p];
    double x = point_value(view, p, view->x.feature), y = point_value(view, p, view->y.feature);
    if (!isfinite(x) || !isfinite(y)) continue;
    if (isnan(each->target))
      draw_marker(self->cr, to_x(self, x), to_y(self, y), each->class_index, radius);
    else draw_target(self, to_x(self, x), to_y(self, y), each->target, radius);
  }
}

static void draw_isolated_cells(const canvas *self) {
  const surface *answers = self->answers;
  for (size_t row = 0; row < answers->y.count; row++) {
    for (size_t column = 0; column < answers->x.count; column++) {
      if (!surface_is_isolated(answers, column, row)) continue;
      const double *x = answers->x.edges + column, *y = answers->y.edges + row;
      draw_isolated(self->cr, to_x(self, x[0]), to_y(self, y[0]),
                    to_x(self, x[!answers->x.single[column]]),
                    to_y(self, y[!answers->y.single[row]]),
                    surface_cell(answers, column, row)->answer.nearest);
    }
  }
}

void draw_map(const canvas *self) {
  if (scene_estimates(self->view)) draw_levels(self);
  else draw_regions(self);
  draw_boxes(self);
  draw_isolated_cells(self);
  draw_points(self);
}
