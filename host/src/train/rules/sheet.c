#include "train/rules/sheet.h"

#include <stdlib.h>

bool sheet_create(size_t features, size_t rows, sheet *out) {
  *out = (sheet){.features = features,
                 .stride = sheet_stride(features),
                 // The odd strip keeps the features' planes out of one another's cache sets.
                 .plane_stride = (rows / WORD_ROWS + STRIP_WORDS) * PLANES,
                 .words = rows / WORD_ROWS};
  out->levels = calloc(rows, out->stride);
  out->planes = calloc(features * out->plane_stride, sizeof *out->planes);
  return out->levels && out->planes;
}

void sheet_release(sheet *self) {
  free(self->levels);
  free(self->planes);
}
