// Drawing a scene with Cairo. Lengths are in points, whatever the file's resolution.
#pragma once

#include <cairo.h>

#include "surface.h"

enum { PAGE_WIDTH = 720, MAP_HEIGHT = 580, CURVE_HEIGHT = 340, TEXT_SIZE = 12, LEGEND_WIDTH = 136 };

typedef struct {
  cairo_t *cr;
  const scene *view;
  const surface *answers;
  view_axis y; // the scene's, or the range of a curve's response
  double left, right, top, bottom;
} canvas;

typedef struct {
  double red, green, blue;
} colour;

extern const colour INK, FAINT_INK, PAPER;
// The share of its colour that a class's region has.
#define REGION_OPACITY 0.26

// ---- pen.c ----

// Both stop a little outside the frame, so that an open side of a box is not drawn.
double to_x(const canvas *self, double value);
double to_y(const canvas *self, double value);
colour class_colour(size_t class_index);
void set_colour(cairo_t *cr, colour paint, double opacity);
// Solid for an excitatory dendrite, dashed for an inhibitory one.
void stroke_box(cairo_t *cr, bool inhibitory, double width);
void draw_marker(cairo_t *cr, double x, double y, size_t class_index, double radius);
// A place where a class is the answer, but that has no area. Its ends may be the same.
void draw_isolated(cairo_t *cr, double x0, double y0, double x1, double y1, size_t class_index);

#define ALIGN_LEFT 0.0
#define ALIGN_CENTRE 0.5
#define ALIGN_RIGHT 1.0
// Centred on y, and cut short to fit the room.
void draw_text(cairo_t *cr, double x, double y, double align, double room, const char *text);

// ---- the parts of a picture ----

void draw_map(const canvas *self);
view_axis curve_range(const scene *view);
void draw_curve(const canvas *self);
void draw_frame(const canvas *self);
void draw_legend(const canvas *self);

// ---- picture.c ----

// Replaces the file whole, or leaves it as it was.
dendra_status picture_write(const scene *view, const char *path, bool svg, dendra_error *err);
