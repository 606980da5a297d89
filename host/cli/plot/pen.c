// Colours, strokes, markers and text.
#include <math.h>
#include <string.h>
#include <unistr.h>

#include "../cli.h"
#include "draw.h"

enum { OFF_FRAME = 20, ISOLATED_WIDTH = 15 };

const colour INK = {0.13, 0.15, 0.18}, FAINT_INK = {0.45, 0.47, 0.51}, PAPER = {1, 1, 1};

static double to_page(const view_axis *axis, double value, double from, double to) {
  double place = from + (value - axis->low) / (axis->high - axis->low) * (to - from);
  return fmin(fmax(place, fmin(from, to) - OFF_FRAME), fmax(from, to) + OFF_FRAME);
}

double to_x(const canvas *self, double value) {
  return to_page(&self->x, value, self->left, self->right);
}

double to_y(const canvas *self, double value) {
  return to_page(&self->y, value, self->bottom, self->top);
}

// The first colours stay apart for colour-blind readers (Okabe and Ito's). The rest step round the
// hues by the golden angle.
colour class_colour(size_t class_index) {
  static const colour first[] = {{0.00, 0.45, 0.70}, {0.84, 0.37, 0.00}, {0.00, 0.62, 0.45},
                                 {0.80, 0.47, 0.65}, {0.90, 0.62, 0.00}, {0.34, 0.71, 0.91}};
  static const double GOLDEN_ANGLE = 2.39996, THIRD = 2 * M_PI / 3, SWING = 0.33;
  if (class_index == NO_CLASS) return FAINT_INK;
  if (class_index < sizeof first / sizeof *first) return first[class_index];
  double hue = GOLDEN_ANGLE * (double)class_index, level = class_index % 2 ? 0.38 : 0.52;
  return (colour){level + SWING * cos(hue), level + SWING * cos(hue - THIRD),
                  level + SWING * cos(hue + THIRD)};
}

colour level_colour(double share) {
  static const colour pale = {0.99, 0.93, 0.60}, middle = {0.25, 0.68, 0.70},
                      deep = {0.10, 0.18, 0.48};
  colour from = share < 0.5 ? pale : middle, to = share < 0.5 ? middle : deep;
  double part = share < 0.5 ? 2 * share : 2 * share - 1;
  return (colour){from.red + part * (to.red - from.red),
                  from.green + part * (to.green - from.green),
                  from.blue + part * (to.blue - from.blue)};
}

void set_colour(cairo_t *cr, colour paint, double opacity) {
  cairo_set_source_rgba(cr, paint.red, paint.green, paint.blue, opacity);
}

void stroke_box(cairo_t *cr, bool inhibitory, double width) {
  static const double dashes[] = {5, 3.5};
  cairo_set_dash(cr, dashes, inhibitory ? 2 : 0, 0);
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
  cairo_set_dash(cr, NULL, 0, 0);
}

// Classes differ in shape too: a disc, a diamond, a triangle and a square.
void draw_marker(cairo_t *cr, double x, double y, size_t class_index, double radius) {
  static const struct {
    int corners;
    double turn, size;
  } shapes[] = {{0, 0, 1}, {4, 0, 1.25}, {3, 0, 1.45}, {4, M_PI / 4, 1.25}};
  size_t shape = class_index == NO_CLASS ? 0 : class_index % (sizeof shapes / sizeof *shapes);
  double size = radius * shapes[shape].size;
  if (!shapes[shape].corners) cairo_arc(cr, x, y, size, 0, 2 * M_PI);
  for (int corner = 0; corner < shapes[shape].corners; corner++) {
    double angle = shapes[shape].turn + 2 * M_PI * corner / shapes[shape].corners;
    cairo_line_to(cr, x + size * sin(angle), y - size * cos(angle));
  }
  cairo_close_path(cr);
  set_colour(cr, class_colour(class_index), 1);
  cairo_fill_preserve(cr);
  set_colour(cr, PAPER, 1);
  cairo_set_line_width(cr, radius / 5);
  cairo_stroke(cr);
}

double marker_radius(const point_set *points) {
  static const double RADIUS = 3.8, CROWD = 300;
  return RADIUS * fmin(1, pow(CROWD / (double)(points->count + 1), 0.25));
}

void draw_isolated(cairo_t *cr, double x0, double y0, double x1, double y1, size_t class_index) {
  cairo_save(cr);
  set_colour(cr, class_colour(class_index), 1);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_width(cr, x0 == x1 && y0 == y1 ? ISOLATED_WIDTH : ISOLATED_WIDTH / 3.0);
  cairo_move_to(cr, x0, y0);
  cairo_line_to(cr, x1, y1);
  cairo_stroke(cr);
  cairo_restore(cr);
}

void draw_text(cairo_t *cr, double x, double y, double align, double room, const char *text) {
  static const char ELLIPSIS[] = "…";
  char shown[CLI_NAME_BYTES + sizeof ELLIPSIS];
  memcpy(shown, cli_printable(text).text, CLI_NAME_BYTES);
  const uint8_t *start = (const uint8_t *)shown, *end = start + strlen(shown);
  cairo_text_extents_t extents;
  cairo_text_extents(cr, shown, &extents);
  for (ucs4_t dropped; extents.x_advance > room && (end = u8_prev(&dropped, end, start));) {
    memcpy(shown + (end - start), ELLIPSIS, sizeof ELLIPSIS);
    cairo_text_extents(cr, shown, &extents);
  }
  cairo_font_extents_t font;
  cairo_font_extents(cr, &font);
  cairo_move_to(cr, x - align * extents.x_advance, y + (font.ascent - font.descent) / 2);
  cairo_show_text(cr, shown);
  cairo_new_path(cr);
}

void draw_upright_text(cairo_t *cr, double x, double y, double align, double room,
                       const char *text) {
  cairo_save(cr);
  cairo_translate(cr, x, y);
  cairo_rotate(cr, -M_PI / 2);
  draw_text(cr, 0, 0, align, room, text);
  cairo_restore(cr);
}
