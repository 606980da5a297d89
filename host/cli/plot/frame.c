// The axes, the title, and the note that says where a slice lies.
#include <math.h>
#include <string.h>

#include "../cli.h"
#include "draw.h"

enum {
  TICKS = 7, // at most
  TICK_LENGTH = 4,
  LABEL_ROOM = 72,
  TITLE_SIZE = 15,
  NOTE_SIZE = 10,
  LINE_HEIGHT = 16,
  NUMBER_BYTES = 32
};

typedef struct {
  char text[NUMBER_BYTES];
} number_text;

// A word for a category, or else a number with enough digits to show a change of `step`.
static const char *value_text(const scene *view, size_t feature, double value, double step,
                              number_text *room) {
  enum { LEAST_DIGITS = 6, MOST_DIGITS = 15 };
  if (dendra_model_category_name(view->model, feature, 0)) {
    const char *word =
        value < 0 ? NULL : dendra_model_category_name(view->model, feature, (size_t)value);
    return word ? word : "";
  }
  double digits = fmin(fmax(ceil(log10(fabs(value) / step)) + 1, LEAST_DIGITS), MOST_DIGITS);
  snprintf(room->text, sizeof room->text, "%.*g", (int)digits, value + 0.0);
  return room->text;
}

// One, two or five times a power of ten.
static double tick_step(const scene *view, const view_axis *axis, double length) {
  double least = (axis->high - axis->low) / fmin(TICKS, length / (2 * LINE_HEIGHT)),
         power = pow(10, floor(log10(least)));
  double step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  return dendra_model_category_name(view->model, axis->feature, 0) ? fmax(step, 1) : step;
}

static void draw_tick(const canvas *self, bool upright, double value, const char *label) {
  cairo_t *cr = self->cr;
  double x = upright ? self->left : to_x(self, value),
         y = upright ? to_y(self, value) : self->bottom;
  cairo_move_to(cr, x, y);
  cairo_rel_line_to(cr, upright ? -TICK_LENGTH : 0, upright ? 0 : TICK_LENGTH);
  cairo_stroke(cr);
  if (upright) draw_text(cr, x - 2 * TICK_LENGTH, y, ALIGN_RIGHT, x - 2 * LINE_HEIGHT, label);
  else draw_text(cr, x, y + LINE_HEIGHT, ALIGN_CENTRE, LABEL_ROOM, label);
}

// A response lies from 0 to 1, and the room below it holds dendrites.
static void draw_ticks(const canvas *self, const view_axis *axis, bool upright) {
  bool is_response = upright && self->view->is_curve && !scene_estimates(self->view);
  double step = is_response
                    ? 0.5
                    : tick_step(self->view, axis,
                                upright ? self->bottom - self->top : self->right - self->left);
  double first = is_response ? 0 : ceil(axis->low / step);
  for (int i = 0; i <= TICKS && (first + i) * step <= axis->high; i++) {
    number_text room;
    double value = (first + i) * step;
    draw_tick(self, upright, value, value_text(self->view, axis->feature, value, step, &room));
  }
}

void draw_border(const canvas *self) {
  set_colour(self->cr, FAINT_INK, 1);
  cairo_set_line_width(self->cr, 1);
  cairo_rectangle(self->cr, self->left, self->top, self->right - self->left,
                  self->bottom - self->top);
  cairo_stroke(self->cr);
}

void draw_axes(const canvas *self, const char *x_name, const char *y_name) {
  draw_border(self);
  if (x_name) draw_ticks(self, &self->x, false);
  draw_ticks(self, &self->y, true);
  set_colour(self->cr, INK, 1);
  if (x_name)
    draw_text(self->cr, (self->left + self->right) / 2,
              self->bottom + 2 * LINE_HEIGHT + TICK_LENGTH, ALIGN_CENTRE, self->right - self->left,
              x_name);
  draw_upright_text(self->cr, LINE_HEIGHT, (self->top + self->bottom) / 2, ALIGN_CENTRE,
                    self->bottom - self->top, y_name);
}

static void draw_slice_note(const canvas *self) {
  const scene *view = self->view;
  char note[CLI_NAME_BYTES] = "Slice at";
  const char *separator = " ";
  for (size_t f = 0; f < view->info.features; f++) {
    if (scene_shows(view, f)) continue;
    number_text room;
    size_t used = strlen(note);
    snprintf(note + used, sizeof note - used, "%s%s = %s", separator,
             dendra_model_feature_name(view->model, f),
             value_text(view, f, view->slice[f], INFINITY, &room));
    separator = ", ";
  }
  cairo_set_font_size(self->cr, NOTE_SIZE);
  set_colour(self->cr, FAINT_INK, 1);
  draw_text(self->cr, self->left, self->top - LINE_HEIGHT + TICK_LENGTH, ALIGN_LEFT,
            PAGE_WIDTH - self->left - LINE_HEIGHT, note);
}

void draw_title(cairo_t *cr, const scene *view) {
  char summary[CLI_NAME_BYTES];
  size_t parts = view->network ? view->info.dendrites : view->info.nodes;
  snprintf(summary, sizeof summary, "%s: %zu %s%s", view->info.method, parts,
           view->network ? "dendrite" : "node", parts == 1 ? "" : "s");
  cairo_save(cr);
  set_colour(cr, INK, 1);
  cairo_set_font_size(cr, TITLE_SIZE);
  draw_text(cr, LEFT_MARGIN, TITLE_SIZE + TICK_LENGTH, ALIGN_LEFT,
            PAGE_WIDTH - LEFT_MARGIN - LINE_HEIGHT, view->title ? view->title : summary);
  cairo_restore(cr);
}

static const char *response_name(const scene *view) {
  if (scene_estimates(view)) return view->info.label ? view->info.label : "estimate";
  return !view->network ? "probability" : view->info.exact_scores ? "membership" : "output";
}

void draw_frame(const canvas *self) {
  const scene *view = self->view;
  cairo_save(self->cr);
  draw_axes(self, dendra_model_feature_name(view->model, view->x.feature),
            view->is_curve ? response_name(view)
                           : dendra_model_feature_name(view->model, view->y.feature));
  draw_title(self->cr, view);
  if (view->info.features > 2) draw_slice_note(self);
  cairo_restore(self->cr);
}
