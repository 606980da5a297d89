// A page of results: which answers the rows get, their scores, and which features count.
#include <math.h>
#include <sys/param.h>

#include "../cli.h"
#include "../importance.h"
#include "draw.h"

enum {
  TOP = 64,
  SQUARE = 340, // the side of the confusion table
  SIDE_LEFT = 560,
  RIGHT = PAGE_WIDTH - 24,
  LOWER_TOP = TOP + SQUARE + 92,
  MOST_CLASSES = 40,
  MOST_FEATURES = 16,
  BINS = 60,
  SMALL_TEXT = 10
};

static canvas panel(cairo_t *cr, const scene *view, const char *heading, dendra_span across,
                    dendra_span down) {
  set_colour(cr, INK, 1);
  draw_text(cr, across.low, down.low - TEXT_SIZE, ALIGN_LEFT, PAGE_WIDTH - across.low, heading);
  return (canvas){.cr = cr,
                  .view = view,
                  .left = across.low,
                  .right = across.high,
                  .top = down.low,
                  .bottom = down.high};
}

// The classes that are shown, and then rejection or an unknown label.
static size_t class_at(const scene *view, size_t place) {
  return place < MIN(view->info.classes, MOST_CLASSES) ? place : view->info.classes;
}

static void draw_count(cairo_t *cr, double x, double y, double side, size_t count, double share,
                       bool right) {
  cairo_rectangle(cr, x, y, side, side);
  set_colour(cr, class_colour(right ? 0 : 1), 0.12 + 0.88 * sqrt(share));
  cairo_fill(cr);
  set_colour(cr, share > 0.4 ? PAPER : INK, 1);
  cli_name text;
  snprintf(text.text, sizeof text.text, "%zu", count);
  cairo_save(cr);
  cairo_set_font_size(cr, fmin(TEXT_SIZE, 1.4 * side / fmax(2.5, ceil(log10((double)count + 1)))));
  draw_text(cr, x + side / 2, y + side / 2, ALIGN_CENTRE, side, text.text);
  cairo_restore(cr);
}

static void draw_confusion(const canvas *self, const tally *counts) {
  const scene *view = self->view;
  cairo_t *cr = self->cr;
  size_t size = MIN(view->info.classes, MOST_CLASSES) + 1;
  double side = (self->right - self->left) / (double)size;
  cairo_save(cr);
  cairo_set_font_size(cr, fmin(SMALL_TEXT, side));
  for (size_t row = 0; row < size; row++) {
    size_t truth = class_at(view, row), rows = 0;
    double offset = side * (double)row;
    for (size_t answer = 0; answer <= view->info.classes; answer++)
      rows += tally_count(counts, truth, answer);
    for (size_t column = 0; column < size; column++) {
      size_t count = tally_count(counts, truth, class_at(view, column));
      if (count)
        draw_count(cr, self->left + side * (double)column, self->top + offset, side, count,
                   (double)count / (double)rows, row == column);
    }
    const char *name = dendra_model_class_name(view->model, truth);
    set_colour(cr, INK, 1);
    draw_text(cr, self->left - 4, self->top + offset + side / 2, ALIGN_RIGHT, self->left - 8,
              name ? name : "unknown");
    draw_upright_text(cr, self->left + offset + side / 2, self->bottom + 4, ALIGN_RIGHT, 56,
                      name ? name : "rejected");
  }
  cairo_restore(cr);
  draw_border(self);
}

static void draw_estimates(canvas *self) {
  const point_set *points = &self->view->points;
  dendra_span span = points->targets;
  for (const point *p = points->items; p < points->items + points->count; p++)
    span_include(&span, p->estimate);
  self->x = self->y = axis_around(span);
  cairo_move_to(self->cr, self->left, self->bottom);
  cairo_line_to(self->cr, self->right, self->top);
  set_colour(self->cr, FAINT_INK, 1);
  stroke_box(self->cr, true, 1);
  for (const point *p = points->items; p < points->items + points->count; p++)
    if (!isnan(p->target))
      draw_marker(self->cr, to_x(self, p->target), to_y(self, p->estimate),
                  p->answer.accepted ? 0 : NO_CLASS, marker_radius(points));
  draw_axes(self, self->view->info.label ? self->view->info.label : "target", "estimate");
}

static void draw_importances(const canvas *self) {
  const dendra_model *model = self->view->model;
  double spacing = (self->bottom - self->top) / MOST_FEATURES, first = 0;
  importance_cursor at = {0};
  cairo_save(self->cr);
  cairo_set_font_size(self->cr, SMALL_TEXT);
  for (size_t rank = 0; rank < MOST_FEATURES && importance_next(model, &at); rank++) {
    double y = self->top + spacing * ((double)rank + 0.5);
    first = fmax(first, at.share);
    double length = (self->right - self->left - 30) * at.share / first;
    cairo_rectangle(self->cr, self->left, y - spacing / 3, length, spacing * 2 / 3);
    set_colour(self->cr, class_colour(0), 1);
    cairo_fill(self->cr);
    cli_name share;
    snprintf(share.text, sizeof share.text, "%.0f%%", 100 * at.share);
    set_colour(self->cr, INK, 1);
    draw_text(self->cr, self->left + length + 4, y, ALIGN_LEFT, 40, share.text);
    draw_text(self->cr, self->left - 4, y, ALIGN_RIGHT, self->left - LEFT_MARGIN - SQUARE - 16,
              dendra_model_feature_name(model, at.feature));
  }
  if (first == 0)
    draw_text(self->cr, self->left, self->top + spacing, ALIGN_LEFT, INFINITY, "not measured");
  cairo_restore(self->cr);
}

// A row's kind is the colour of its bars: right, wrong, or of no known class.
enum { KINDS = 3 };
static const size_t kind_colours[KINDS] = {0, 1, NO_CLASS};

static double shown_value(const scene *view, const point *each) {
  return scene_estimates(view) ? each->estimate - each->target : each->answer.score;
}

static size_t kind_of(const scene *view, const point *each) {
  if (scene_estimates(view)) return each->answer.accepted ? 0 : 2;
  return each->class_index == NO_CLASS ? 2 : each->class_index != each->answer.nearest;
}

static void draw_histogram(canvas *self) {
  const scene *view = self->view;
  const point *first = view->points.items, *end = first + view->points.count;
  dendra_span span = {0, 0};
  for (const point *p = first; p < end; p++) span_include(&span, shown_value(view, p));
  self->x = axis_around(span);
  if (!scene_estimates(view)) { // scores are whole, so each bin takes equally many of them
    self->x.low = floor(self->x.low) - 0.5;
    self->x.high = self->x.low + BINS * ceil((self->x.high - self->x.low) / BINS);
  }
  span = (dendra_span){self->x.low, self->x.high};
  double counts[BINS][KINDS + 1] = {0}, tallest = 1; // each kind stands on those after it
  for (const point *p = first; p < end; p++) {
    if (isnan(shown_value(view, p))) continue;
    double *bin = counts[(size_t)(span_share(span, shown_value(view, p)) * BINS)];
    for (size_t kind = 0; kind <= kind_of(view, p); kind++) tallest = fmax(tallest, ++bin[kind]);
  }
  self->y = (view_axis){NO_FEATURE, 0, 1.1 * tallest};
  double width = (self->right - self->left) / BINS;
  for (size_t kind = 0; kind < KINDS; kind++) {
    for (size_t bin = 0; bin < BINS; bin++) {
      double top = to_y(self, counts[bin][kind]), bottom = to_y(self, counts[bin][kind + 1]);
      if (top < bottom)
        cairo_rectangle(self->cr, self->left + width * (double)bin, top, width - 1, bottom - top);
    }
    set_colour(self->cr, class_colour(kind_colours[kind]), 1);
    cairo_fill(self->cr);
  }
  cairo_move_to(self->cr, to_x(self, 0), self->top);
  cairo_line_to(self->cr, to_x(self, 0), self->bottom);
  set_colour(self->cr, INK, 1);
  if (view->network) stroke_box(self->cr, true, 1);
  cairo_new_path(self->cr);
  draw_axes(self, scene_estimates(view) ? "estimate less target" : "score",
            view->points.count < view->points.rows_read ? "sampled rows" : "rows");
}

void draw_report(cairo_t *cr, const void *scene_to_draw) {
  const scene *view = scene_to_draw;
  bool estimates = scene_estimates(view);
  draw_title(cr, view);
  dendra_span upper = {TOP, TOP + SQUARE};
  canvas answers = panel(
      cr, view, estimates ? "Estimates against targets" : "Answers (across) for each label (down)",
      (dendra_span){LEFT_MARGIN, LEFT_MARGIN + SQUARE}, upper);
  if (estimates) draw_estimates(&answers);
  else draw_confusion(&answers, &view->points.counts);
  canvas features = panel(cr, view, "Importance", (dendra_span){SIDE_LEFT, RIGHT}, upper);
  draw_importances(&features);
  canvas scores = panel(
      cr, view,
      estimates
          ? "Errors"
          : "Scores: right in blue, wrong in orange, unknown in grey; the threshold is dashed",
      (dendra_span){LEFT_MARGIN, RIGHT}, (dendra_span){LOWER_TOP, REPORT_HEIGHT - BOTTOM_MARGIN});
  draw_histogram(&scores);
}
