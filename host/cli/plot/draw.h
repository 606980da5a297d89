// Drawing a scene with Cairo. Lengths are in points, whatever the file's resolution.
#pragma once

#include <cairo.h>

#include "surface.h"

enum {
  PAGE_WIDTH = 720,
  REPORT_HEIGHT = 700,
  LEFT_MARGIN = 82,
  BOTTOM_MARGIN = 52,
  LEGEND_WIDTH = 136,
  TEXT_SIZE = 12
};

typedef struct {
  cairo_t *cr;
  const scene *view;
  const surface *answers;
  view_axis x, y;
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
// From pale at 0 to deep at 1.
colour level_colour(double share);
void set_colour(cairo_t *cr, colour paint, double opacity);
// Solid for an excitatory dendrite, dashed for an inhibitory one.
void stroke_box(cairo_t *cr, bool inhibitory, double width);
void draw_marker(cairo_t *cr, double x, double y, size_t class_index, double radius);
// Smaller in a crowd.
double marker_radius(const point_set *points);
// A place where a class is the answer, but that has no area. Its ends may be the same.
void draw_isolated(cairo_t *cr, double x0, double y0, double x1, double y1, size_t class_index);

#define ALIGN_LEFT 0.0
#define ALIGN_CENTRE 0.5
#define ALIGN_RIGHT 1.0
// Centred on y, and cut short to fit the room.
void draw_text(cairo_t *cr, double x, double y, double align, double room, const char *text);
// The same, reading upward and centred on x.
void draw_upright_text(cairo_t *cr, double x, double y, double align, double room,
                       const char *text);

// ---- frame.c ----

void draw_border(const canvas *self);
// The border, with ticks and names.
void draw_axes(const canvas *self, const char *x_name, const char *y_name);
void draw_title(cairo_t *cr, const scene *view);
// All of those for a map or a curve, and the note on its slice.
void draw_frame(const canvas *self);

// ---- the parts of a picture ----

void draw_map(const canvas *self);
view_axis curve_range(const scene *view, const surface *answers);
void draw_curve(const canvas *self);
void draw_legend(const canvas *self);

// ---- whole pages ----

typedef void page_painter(cairo_t *cr, const void *subject);
page_painter draw_report; // of a scene

// Each replaces the file whole, or leaves it as it was.
dendra_status picture_write(const char *path, int height, page_painter *paint, const void *subject,
                            dendra_error *err);
dendra_status picture_write_slice(const char *path, const scene *view, dendra_error *err);
dendra_status picture_write_timeline(const char *path, const scene *view, const char *data_path,
                                     const char *label, dendra_error *err);
// Whether the name ends as that of a picture, and if so whether of an SVG file.
bool picture_is_named(const char *path, bool *svg);
