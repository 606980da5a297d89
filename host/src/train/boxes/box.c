#include "train/boxes/box.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"

dendra_status box_set_create(box_shape shape, size_t count, box_set *out, dendra_error *err) {
  *out = (box_set){.shape = shape,
                   .count = count,
                   .bounds = calloc(count + 1, box_bytes(shape)),
                   .labels = calloc(count + 1, sizeof *out->labels),
                   .weights = calloc(count + 1, sizeof *out->weights),
                   .clearances = calloc(count + 1, sizeof *out->clearances)};
  if (out->bounds && out->labels && out->weights && out->clearances) return DENDRA_OK;
  box_set_free(out);
  return fail_memory(err);
}

dendra_status box_set_select(const box_set *set, const uint32_t *order, size_t count, box_set *out,
                             dendra_error *err) {
  TRY(box_set_create(set->shape, count, out, err));
  for (size_t i = 0; i < count; i++) {
    box_copy(set->shape, box_at(out, i), box_at(set, order[i]));
    out->labels[i] = set->labels[order[i]];
    out->weights[i] = set->weights[order[i]];
    out->clearances[i] = set->clearances[order[i]];
  }
  return DENDRA_OK;
}

dendra_status box_set_copy(const box_set *set, box_set *out, dendra_error *err) {
  TRY(box_set_create(set->shape, set->count, out, err));
  memcpy(out->bounds, set->bounds, set->count * box_bytes(set->shape));
  memcpy(out->labels, set->labels, set->count * sizeof *set->labels);
  memcpy(out->weights, set->weights, set->count * sizeof *set->weights);
  memcpy(out->clearances, set->clearances, set->count);
  return DENDRA_OK;
}

void box_set_free(box_set *set) {
  free(set->bounds);
  free(set->labels);
  free(set->weights);
  free(set->clearances);
  *set = (box_set){0};
}

void box_keep_out(box_shape shape, const uint8_t *core, const uint8_t *row, uint8_t *box) {
  int gap = box_distance(shape, core, row);
  size_t lo = 0;
  while (abs(box_offset(shape, core, row, lo)) != gap) lo++;
  size_t hi = shape.stride + lo;
  if (row[lo] < core[lo]) box[lo] = MAX(box[lo], midway_below(core[lo], gap));
  else box[hi] = MIN(box[hi], midway_above(core[hi], gap));
}
