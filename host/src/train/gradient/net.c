#include "train/gradient/net.h"

#include <math.h>
#include <stdlib.h>

#include "support/error.h"

// How far outside a box, in codes, a row still pulls on it. No face comes nearer than this to the
// ends of the codes, so a value that is clamped there lies outside every box.
enum { VOTE_REACH = 7, LATTICE_REACH = 24 };

dendra_status net_create(const net_shape *shape, const coded_table *table, size_t blocks_each,
                         dendrite_net *out, dendra_error *err) {
  *out = (dendrite_net){.shape = *shape,
                        .table = table,
                        .reach = shape->votes ? VOTE_REACH : LATTICE_REACH,
                        .blocks_each = blocks_each,
                        .slots = window_start(shape->dendrites - 1, shape->cells) + WINDOW_SLOTS};
  out->blocks =
      aligned_alloc(_Alignof(pair_block), shape->dendrites * blocks_each * sizeof(pair_block));
  out->starts = calloc(table->classes + 1, sizeof *out->starts);
  out->sequence = calloc(out->slots, sizeof *out->sequence);
  return out->blocks && out->starts && out->sequence ? DENDRA_OK : fail_memory(err);
}

void net_release(dendrite_net *self) {
  free(self->blocks);
  free(self->starts);
  free(self->sequence);
}

size_t net_get(const dendrite_net *self, size_t dendrite, net_pair *pairs) {
  size_t count = 0;
  for (; count < self->blocks_each * BLOCK_PAIRS; count++) {
    const pair_block *from = &self->blocks[dendrite * self->blocks_each + count / BLOCK_PAIRS];
    size_t lower = count % BLOCK_PAIRS, upper = lower + BLOCK_PAIRS;
    if (count && from->feature[lower] == pairs[0].feature) break;
    pairs[count] = (net_pair){.feature = from->feature[lower],
                              .face = {from->face[lower], from->face[upper]},
                              .mean = {from->mean[lower], from->mean[upper]},
                              .square = {from->square[lower], from->square[upper]}};
  }
  return count;
}

static int rounded(float face) { return (int)(face + 0.5F); }

void net_set(dendrite_net *self, size_t dendrite, const net_pair *pairs, size_t count) {
  for (size_t p = 0; p < self->blocks_each * BLOCK_PAIRS; p++) {
    pair_block *to = &self->blocks[dendrite * self->blocks_each + p / BLOCK_PAIRS];
    const net_pair *pair = &pairs[p % count];
    to->feature[p % BLOCK_PAIRS] = pair->feature;
    for (size_t side = 0; side < 2; side++) {
      size_t face = side * BLOCK_PAIRS + p % BLOCK_PAIRS;
      int code = side ? CODE_MAX - rounded(pair->face[side]) : rounded(pair->face[side]);
      to->face[face] = pair->face[side];
      to->mean[face] = pair->mean[side];
      to->square[face] = pair->square[side];
      to->bound[face] = (uint32_t)code * 0x01010101U;
    }
  }
}

net_pair net_pair_between(const dendrite_net *self, uint32_t feature, float lo, float hi) {
  float reach = self->reach;
  return (net_pair){.feature = feature,
                    .face = {fminf(fmaxf(lo - reach, 0), FACE_MAX),
                             fminf(fmaxf(CODE_MAX - hi - reach, 0), FACE_MAX)}};
}

float net_importance(const net_pair *pair) { return sqrtf(pair->square[0] + pair->square[1]); }

static dendra_status export_dendrite(const dendrite_net *self, size_t dendrite, dendra_model *model,
                                     dendra_error *err) {
  TRY(model_add_dendrite(model, (model_dendrite){.join_max = !self->shape.votes}, err));
  net_pair pairs[MOST_PAIRS];
  size_t count = net_get(self, dendrite, pairs);
  for (size_t p = 0; p < count; p++) {
    model_pair pair = {.input = self->table->columns[pairs[p].feature],
                       .lo = (int16_t)(rounded(pairs[p].face[0]) + self->reach),
                       .hi = (int16_t)(CODE_MAX - rounded(pairs[p].face[1]) - self->reach)};
    TRY(model_add_pair(model, pair, err));
  }
  return DENDRA_OK;
}

dendra_status net_export_class(const dendrite_net *self, size_t class_index, dendra_model *model,
                               dendra_error *err) {
  for (size_t k = self->starts[class_index]; k < self->starts[class_index + 1]; k++)
    TRY(export_dendrite(self, k, model, err));
  return DENDRA_OK;
}

dendra_status net_export_sequence(const dendrite_net *self, dendra_model *model,
                                  dendra_error *err) {
  if (!(model->sequence = calloc(self->slots, sizeof *model->sequence))) return fail_memory(err);
  model->sequence_length = self->slots;
  for (size_t slot = 0; slot < self->slots; slot++)
    model->sequence[slot] = self->table->columns[self->sequence[slot]];
  return DENDRA_OK;
}
