// The key to a picture, on its right.
#include <math.h>

#include "../cli.h"
#include "draw.h"

enum {
  GAP = 14,
  SWATCH_WIDTH = 22,
  SWATCH_HEIGHT = 13,
  TALLEST_ENTRY = 21,
  SHORTEST_ENTRY = 15,
  OTHER_ENTRIES = 5, // besides the classes; any more run into the bottom margin
  MARKER_RADIUS = 4
};

typedef struct {
  cairo_t *cr;
  double x, y, spacing;
} legend;

static void trace_swatch(const legend *self) {
  cairo_rectangle(self->cr, self->x, self->y - SWATCH_HEIGHT / 2.0, SWATCH_WIDTH, SWATCH_HEIGHT);
}

static void add_entry(legend *self, double indent, colour ink, const char *text) {
  set_colour(self->cr, ink, 1);
  draw_text(self->cr, self->x + indent, self->y, ALIGN_LEFT, LEGEND_WIDTH - GAP - indent, text);
  self->y += self->spacing;
}

static void name_swatch(legend *self, const char *text) {
  add_entry(self, SWATCH_WIDTH + GAP / 2.0, INK, text);
}

static void add_class(legend *self, const scene *view, size_t class_index) {
  trace_swatch(self);
  set_colour(self->cr, class_colour(class_index), REGION_OPACITY);
  cairo_fill(self->cr);
  draw_marker(self->cr, self->x + SWATCH_WIDTH / 2.0, self->y, class_index, MARKER_RADIUS);
  name_swatch(self, dendra_model_class_name(view->model, class_index));
}

static void add_outline(legend *self, colour ink, double opacity, bool dashed, const char *text) {
  trace_swatch(self);
  set_colour(self->cr, ink, opacity);
  stroke_box(self->cr, dashed, 1);
  name_swatch(self, text);
}

static void add_boxes(legend *self, const scene *view) {
  bool excitatory = false, inhibitory = false, hidden = false;
  scene_box box;
  for (box_cursor cursor = {0}; scene_next_box(view, &cursor, &box);) {
    *(box.inhibitory ? &inhibitory : &excitatory) = true;
    hidden |= box.class_index == NO_CLASS;
  }
  if (excitatory) add_outline(self, INK, 1, false, "excitatory");
  if (inhibitory) add_outline(self, INK, 1, true, "inhibitory");
  if (hidden) add_outline(self, class_colour(NO_CLASS), 1, false, "hidden");
}

static void add_levels(legend *self, dendra_span span) {
  enum { STEPS = 6 };
  for (int step = STEPS; span.low <= span.high && step >= 0; step--) {
    char text[CLI_NAME_BYTES];
    snprintf(text, sizeof text, "%.4g", span.low + (span.high - span.low) * step / STEPS);
    trace_swatch(self);
    set_colour(self->cr, level_colour((double)step / STEPS), 1);
    cairo_fill(self->cr);
    name_swatch(self, text);
  }
}

static void add_points(legend *self, const point_set *points) {
  bool unknown = false;
  for (size_t p = 0; p < points->count; p++)
    unknown |= points->items[p].class_index == NO_CLASS && isnan(points->items[p].target);
  if (unknown) {
    draw_marker(self->cr, self->x + SWATCH_WIDTH / 2.0, self->y, NO_CLASS, MARKER_RADIUS);
    name_swatch(self, "no class");
  }
  if (points->count == points->rows_read) return;
  char note[CLI_NAME_BYTES];
  double rows_a_point = (double)points->rows_read / (double)points->count;
  snprintf(note, sizeof note, "1 row in %.*f", rows_a_point < 10, rows_a_point);
  add_entry(self, 0, FAINT_INK, note);
}

void draw_legend(const canvas *self) {
  const scene *view = self->view;
  size_t classes = scene_estimates(view) ? 0 : view->info.classes;
  double height = self->bottom - self->top, even = height / (double)(classes + OTHER_ENTRIES);
  legend key = {self->cr, self->right + GAP, self->top + SWATCH_HEIGHT / 2.0,
                fmin(fmax(even, SHORTEST_ENTRY), TALLEST_ENTRY)};
  size_t shown = even >= SHORTEST_ENTRY ? classes : (size_t)(height / key.spacing) - OTHER_ENTRIES;
  for (size_t c = 0; c < shown; c++) add_class(&key, view, c);
  if (shown < classes) {
    char more[CLI_NAME_BYTES];
    snprintf(more, sizeof more, "and %zu more", classes - shown);
    add_entry(&key, 0, FAINT_INK, more);
  }
  if (scene_estimates(view) && !view->is_curve) {
    add_entry(&key, 0, INK, view->info.label ? view->info.label : "estimate");
    add_levels(&key, self->answers->estimates);
  }
  if (view->only_class == NO_CLASS) add_outline(&key, FAINT_INK, REGION_OPACITY, false, "rejected");
  key.y += key.spacing / 2;
  add_boxes(&key, view);
  add_points(&key, &view->points);
}
