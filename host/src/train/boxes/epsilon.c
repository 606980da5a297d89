// Proves that a box stays near its class's rows, by halving it until one row is near all of a part.
#include <sys/param.h>

#include "model/model.h"
#include "train/boxes/merging.h"

enum { MOST_PARTS = 1024 };

typedef struct {
  const box_tree *rows;
  box_query query;
  uint8_t *part, *region;
  int radius, parts_left;
} proof;

static size_t widest_feature(box_shape shape, const uint8_t *box) {
  size_t widest = 0;
  const uint8_t *hi = box + shape.stride;
  for (size_t f = 1; f < shape.features; f++)
    if (hi[f] - box[f] > hi[widest] - box[widest]) widest = f;
  return widest;
}

static bool one_row_is_near_all(proof *self) {
  box_shape shape = self->rows->boxes.shape;
  for (size_t lo = 0, hi = shape.stride; lo < shape.features; lo++, hi++) {
    self->region[lo] = (uint8_t)MAX(self->part[hi] - self->radius, 0);
    self->region[hi] = (uint8_t)MIN(self->part[lo] + self->radius, CODE_MAX);
    if (self->region[lo] > self->region[hi]) return false;
  }
  return box_tree_search(self->rows, self->query);
}

static bool prove_part(proof *self) {
  if (one_row_is_near_all(self)) return true;
  box_shape shape = self->rows->boxes.shape;
  uint8_t *lo = self->part + widest_feature(shape, self->part), *hi = lo + shape.stride;
  uint8_t first = *lo, last = *hi, middle = (uint8_t)((first + last) / 2);
  if (first == last || --self->parts_left == 0) return false;

  *hi = middle;
  bool near = prove_part(self);
  *lo = (uint8_t)(middle + 1);
  *hi = last;
  near = near && prove_part(self);
  *lo = first;
  return near;
}

bool box_is_near_rows(const box_tree *rows, uint32_t label, uint8_t *box, int radius,
                      uint8_t *scratch) {
  box_copy(rows->boxes.shape, scratch, box);
  proof self = {.rows = rows,
                .query = {.region = scratch, .label = label, .own = true},
                .part = box,
                .region = scratch,
                .radius = MIN(radius, CODE_MAX),
                .parts_left = MOST_PARTS};
  return prove_part(&self);
}
