// Lays out the page and writes it as PNG or SVG.
#include <cairo-svg.h>
#include <stdlib.h>

#include "../cli.h"
#include "draw.h"
#include "support/file.h"

enum {
  PIXELS_PER_POINT = 2,
  LEFT_MARGIN = 82,
  TOP_MARGIN = 40,
  NOTE_MARGIN = 14,
  BOTTOM_MARGIN = 52
};

static void draw_page(cairo_t *cr, const scene *view, const surface *answers, int height) {
  canvas page = {.cr = cr,
                 .view = view,
                 .answers = answers,
                 .y = view->is_curve ? curve_range(view) : view->y,
                 .left = LEFT_MARGIN,
                 .right = PAGE_WIDTH - LEGEND_WIDTH,
                 .top = TOP_MARGIN + (view->info.features > 2 ? NOTE_MARGIN : 0),
                 .bottom = height - BOTTOM_MARGIN};
  set_colour(cr, PAPER, 1);
  cairo_paint(cr);
  cairo_select_font_face(cr, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cr, TEXT_SIZE);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);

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

static cairo_status_t render(const scene *view, const surface *answers, bool svg, FILE *file) {
  int height = view->is_curve ? CURVE_HEIGHT : MAP_HEIGHT, scale = svg ? 1 : PIXELS_PER_POINT;
  cairo_surface_t *target =
      svg ? cairo_svg_surface_create_for_stream(append, file, PAGE_WIDTH, height)
          : cairo_image_surface_create(CAIRO_FORMAT_RGB24, scale * PAGE_WIDTH, scale * height);
  cairo_t *cr = cairo_create(target);
  cairo_scale(cr, scale, scale);
  draw_page(cr, view, answers, height);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (!status && !svg) status = cairo_surface_write_to_png_stream(target, append, file);
  cairo_surface_finish(target);
  if (!status) status = cairo_surface_status(target);
  cairo_surface_destroy(target);
  return status;
}

static dendra_status write_file(const scene *view, const surface *answers, const char *path,
                                bool svg, dendra_error *err) {
  char *bytes;
  size_t size;
  FILE *file = open_memstream(&bytes, &size);
  if (!file) return fail_memory(err);
  cairo_status_t drawn = render(view, answers, svg, file);
  if (fclose(file) != 0) drawn = CAIRO_STATUS_NO_MEMORY;
  dendra_status status = drawn
                             ? fail(err, DENDRA_EIO, "%s: %s", path, cairo_status_to_string(drawn))
                             : file_replace(path, bytes, size, err);
  free(bytes);
  return status;
}

dendra_status picture_write(const scene *view, const char *path, bool svg, dendra_error *err) {
  surface answers;
  dendra_status status = surface_compute(view, &answers, err);
  if (status == DENDRA_OK) status = write_file(view, &answers, path, svg, err);
  surface_free(&answers);
  return status;
}
