// The model's answers over the view. An answer depends only on codes, so the view divides into at
// most 256 by 256 cells, and one row classifies each exactly.
#pragma once

#include "scene.h"

enum { MOST_STRIPS = 256 };

// The stretches of an axis that have one code each, and begin at their edges.
typedef struct {
  size_t count;
  double edges[MOST_STRIPS + 1];
  bool single[MOST_STRIPS]; // it is one value alone, as a typed model's faces are
} strip_set;

typedef struct {
  dendra_answer answer;
  double strength; // from 0 to 1: how deep its colour is; -1 for a rejected estimate
  double estimate;
} view_cell;

typedef struct {
  strip_set x, y;
  view_cell *cells;      // row by row
  double *memberships;   // of a curve: by cell and class; NULL if the model has none
  dendra_span estimates; // of the accepted cells, and the points' targets
} surface;

dendra_status surface_compute(const scene *view, surface *out, dendra_error *err);
void surface_free(surface *self);

static inline const view_cell *surface_cell(const surface *self, size_t column, size_t row) {
  return &self->cells[row * self->x.count + column];
}

// Whether the cell is an accepted point or line with nothing wider of its class beside it.
bool surface_is_isolated(const surface *self, size_t column, size_t row);
