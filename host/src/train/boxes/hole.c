#include "train/boxes/hole.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/model.h"

enum {
  LEAST_HALF = 8,  // the smaller part of a halving has one row in this many
  WELL_OUTSIDE = 4 // a row that is outside a hole by this part of its distance needs no face
};

bool hole_tools_create(const box_set *rows, hole_tools *out) {
  *out = (hole_tools){.rows = rows,
                      .by_distance = malloc((rows->count + 1) * sizeof *out->by_distance),
                      .held = malloc(box_bytes(rows->shape))};
  return out->by_distance && out->held;
}

void hole_tools_free(hole_tools *tools) {
  free(tools->by_distance);
  free(tools->held);
}

// How far a row lies outside a face. A row's bounds are equal, so either gives its code.
static inline int beyond(box_shape shape, box_face side, const uint8_t *row) {
  int above = row[side.place] - side.code;
  return side.place >= shape.stride ? above : -above;
}

row_list rows_inside_face(const box_set *rows, row_list list, box_face side) {
  size_t inside = 0;
  for (size_t i = 0; i < list.count; i++) {
    uint32_t row = list.rows[i];
    list.rows[i] = list.rows[inside];
    list.rows[inside] = row;
    inside += beyond(rows->shape, side, box_at(rows, row)) <= 0;
  }
  return (row_list){list.rows, inside};
}

typedef struct {
  uint16_t counts[BOX_VECTOR][CODE_MAX + 1];
  double weight, total; // the rows that one count stands for, and that all do
} histograms;

typedef struct {
  histograms own, foreign;
  const uint8_t *seed; // stays inside the face
  random_source *random;
  bool halving;
  double root_share; // the square root of the foreign rows' share
  double best_merit;
  box_face best;
} face_search;

static void count_codes(const box_set *rows, row_list list, size_t first, size_t features,
                        histograms *out) {
  size_t step = list.count / SAMPLE_ROWS + 1, samples = 0;
  memset(out->counts, 0, features * sizeof *out->counts);
  for (size_t i = 0; i < list.count; i += step, samples++) {
    const uint8_t *codes = box_at(rows, list.rows[i]) + first;
    for (size_t f = 0; f < features; f++) out->counts[f][codes[f]]++;
  }
  out->total = (double)list.count;
  out->weight = out->total / (double)samples;
}

// For a hole, the foreign rows that stay inside times the gain in their share. Unlike the usual
// logarithm, a square root is the same on every machine.
static double merit(const face_search *self, double own, double foreign) {
  double all = self->own.total + self->foreign.total;
  if (self->halving) return fmin(own + foreign, all - own - foreign) / all;
  return foreign * (sqrt(foreign / (own + foreign)) - self->root_share);
}

// Sweeps a face outward, and rates it just short of each row of the class.
static void sweep(face_search *self, size_t column, size_t place, bool upper) {
  const uint16_t *own = self->own.counts[column], *foreign = self->foreign.counts[column];
  int step = upper ? 1 : -1, own_inside = 0, foreign_inside = 0;
  for (int code = upper ? 0 : CODE_MAX; code >= 0 && code <= CODE_MAX; code += step) {
    if (own[code] && foreign_inside && (!self->seed || (code - self->seed[place]) * step > 0)) {
      double rated =
          merit(self, own_inside * self->own.weight, foreign_inside * self->foreign.weight);
      if (self->random) rated *= random_unit(self->random);
      if (rated > self->best_merit) {
        self->best_merit = rated;
        self->best = (box_face){place, (uint8_t)(code - step)};
      }
    }
    own_inside += own[code];
    foreign_inside += foreign[code];
  }
}

static void search_faces(face_search *self, const box_set *rows, row_list own, row_list foreign) {
  self->best_merit = -INFINITY;
  self->root_share = sqrt((double)foreign.count / (double)(own.count + foreign.count));
  for (size_t first = 0; first < rows->shape.features; first += BOX_VECTOR) {
    size_t features = MIN(BOX_VECTOR, rows->shape.features - first);
    count_codes(rows, own, first, features, &self->own);
    count_codes(rows, foreign, first, features, &self->foreign);
    for (size_t column = 0; column < features; column++) {
      sweep(self, column, first + column, false);
      sweep(self, column, rows->shape.stride + first + column, true);
    }
  }
}

bool halving_face(const box_set *rows, row_list own, row_list foreign, box_face *out) {
  face_search search = {.halving = true};
  search_faces(&search, rows, own, foreign);
  *out = search.best;
  return search.best_merit * LEAST_HALF >= 1;
}

// Adds the best face until no row of the class is left. One always exists, since no foreign row has
// the codes of one of those.
static void close_hole(hole_tools *tools, row_list own, row_list foreign, uint8_t *hole) {
  face_search search = {.random = tools->random};
  if (search.random)
    search.seed = box_at(tools->rows, foreign.rows[random_below(search.random, foreign.count)]);
  while (own.count) {
    search_faces(&search, tools->rows, own, foreign);
    hole[search.best.place] = search.best.code;
    own = rows_inside_face(tools->rows, own, search.best);
    foreign = rows_inside_face(tools->rows, foreign, search.best);
  }
}

static int distance_to_held(const hole_tools *tools, uint32_t row) {
  return box_distance(tools->rows->shape, tools->held, box_at(tools->rows, row));
}

// The faces so far have only chosen the foreign rows, and may pass close by some. This draws them
// anew, for each row of the class in order of distance, unless the row is well outside already.
static void redraw_faces(hole_tools *tools, row_list own, uint8_t *hole) {
  const box_set *rows = tools->rows;
  uint32_t starts[CODE_MAX + 2] = {0};
  for (size_t i = 0; i < own.count; i++) starts[distance_to_held(tools, own.rows[i]) + 1]++;
  for (int gap = 0; gap <= CODE_MAX; gap++) starts[gap + 1] += starts[gap];
  for (size_t i = 0; i < own.count; i++)
    tools->by_distance[starts[distance_to_held(tools, own.rows[i])]++] = own.rows[i];

  tools->margin = own.count ? distance_to_held(tools, tools->by_distance[0]) : CODE_MAX;
  for (size_t i = 0; i < own.count; i++) {
    uint32_t row = tools->by_distance[i];
    int outside = box_distance(rows->shape, hole, box_at(rows, row));
    if (outside * WELL_OUTSIDE <= distance_to_held(tools, row))
      box_keep_out(rows->shape, tools->held, box_at(rows, row), hole);
  }
}

// Encloses the foreign rows in the hole, moves the uncut ones of them back, and counts those.
static size_t hold_rows(hole_tools *tools, row_list foreign, size_t uncut, const uint8_t *hole) {
  const box_set *rows = tools->rows;
  size_t left = uncut;
  memset(tools->held, CODE_MAX, rows->shape.stride);
  memset(tools->held + rows->shape.stride, 0, rows->shape.stride);
  for (size_t i = foreign.count; i-- > 0;) {
    uint32_t row = foreign.rows[i];
    if (!box_meets(rows->shape, hole, box_at(rows, row), false)) continue;
    box_enclose(rows->shape, tools->held, box_at(rows, row));
    if (i >= uncut) continue;
    foreign.rows[i] = foreign.rows[--left];
    foreign.rows[left] = row;
  }
  return uncut - left;
}

size_t hole_grow(hole_tools *tools, const uint8_t *region, row_list own, row_list foreign,
                 size_t uncut, uint8_t *hole) {
  box_shape shape = tools->rows->shape;
  box_copy(shape, hole, region);
  close_hole(tools, own, (row_list){foreign.rows, uncut}, hole);
  size_t cut = hold_rows(tools, foreign, uncut, hole);
  box_copy(shape, hole, region);
  redraw_faces(tools, own, hole);
  return cut;
}
