// Lays out the page and writes it as PNG or SVG.
#include <cairo-svg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../cli.h"
#include "draw.h"
#include "support/file.h"

enum {
  PIXELS_PER_POINT = 2,
  MAP_HEIGHT = 580,
  CURVE_HEIGHT = 340,
  TOP_MARGIN = 40,
  NOTE_MARGIN = 14
};

static void draw_slice(cairo_t *cr, const void *subject) {
  canvas page = *(const canvas *)subject;
  const scene *view = page.view;
  page.cr = cr;
  cairo_save(cr);
  cairo_rectangle(cr, page.left, page.top, page.right - page.left, page.bottom - page.top);
  cairo_clip(cr);
  if (view->is_curve) draw_curve(&page);
  else draw_map(&page);
  cairo_restore(cr);
  draw_frame(&page);
  draw_legend(&page);
}

static cairo_status_t append(void *file, const unsigned char *bytes, unsigned size) {
  return fwrite(bytes, 1, size, file) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

static cairo_status_t render(int height, page_painter *paint, const void *subject, bool svg,
                             FILE *file) {
  int scale = svg ? 1 : PIXELS_PER_POINT;
  cairo_surface_t *target =
      svg ? cairo_svg_surface_create_for_stream(append, file, PAGE_WIDTH, height)
          : cairo_image_surface_create(CAIRO_FORMAT_RGB24, scale * PAGE_WIDTH, scale * height);
  cairo_t *cr = cairo_create(target);
  cairo_scale(cr, scale, scale);
  set_colour(cr, PAPER, 1);
  cairo_paint(cr);
  cairo_select_font_face(cr, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cr, TEXT_SIZE);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  paint(cr, subject);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (!status && !svg) status = cairo_surface_write_to_png_stream(target, append, file);
  cairo_surface_finish(target);
  if (!status) status = cairo_surface_status(target);
  cairo_surface_destroy(target);
  return status;
}

bool picture_is_named(const char *path, bool *svg) {
  const char *dot = strrchr(path, '.');
  *svg = dot && strcasecmp(dot, ".svg") == 0;
  return *svg || (dot && strcasecmp(dot, ".png") == 0);
}

dendra_status picture_write(const char *path, int height, page_painter *paint, const void *subject,
                            dendra_error *err) {
  bool svg;
  picture_is_named(path, &svg);
  char *bytes;
  size_t size;
  FILE *file = open_memstream(&bytes, &size);
  if (!file) return fail_memory(err);
  cairo_status_t drawn = render(height, paint, subject, svg, file);
  if (fclose(file) != 0) drawn = CAIRO_STATUS_NO_MEMORY;
  dendra_status status = drawn
                             ? fail(err, DENDRA_EIO, "%s: %s", path, cairo_status_to_string(drawn))
                             : file_replace(path, bytes, size, err);
  free(bytes);
  return status;
}

dendra_status picture_write_slice(const char *path, const scene *view, dendra_error *err) {
  surface answers;
  dendra_status status = surface_compute(view, &answers, err);
  int height = view->is_curve ? CURVE_HEIGHT : MAP_HEIGHT;
  canvas page = {.view = view,
                 .answers = &answers,
                 .x = view->x,
                 .y = view->is_curve ? curve_range(view, &answers) : view->y,
                 .left = LEFT_MARGIN,
                 .right = PAGE_WIDTH - LEGEND_WIDTH,
                 .top = TOP_MARGIN + (view->info.features > 2 ? NOTE_MARGIN : 0),
                 .bottom = height - BOTTOM_MARGIN};
  if (status == DENDRA_OK) status = picture_write(path, height, draw_slice, &page, err);
  surface_free(&answers);
  return status;
}
