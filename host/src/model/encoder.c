#include "model/encoder.h"

#include <math.h>
#include <stdlib.h>

#include "model/encoder_simd.h"
#include "support/error.h"
#include "support/rows.h"

// Fills the tree in order, from the group that is given; returns the next group.
static size_t place_pivots(feature_search *search, size_t node, size_t group) {
  if (node >= GROUPS) return group;
  group = place_pivots(search, 2 * node, group);
  search->pivots[node] = (float)search->doubles[(group + 1) * GROUP_CUTS - 1];
  return place_pivots(search, 2 * node + 1, group + 1);
}

static void build_search(const model_feature *feature, feature_search *search) {
  for (size_t i = 0; i <= CODE_MAX; i++) {
    double cut = search->doubles[i] = i < feature->cut_count ? feature->cuts[i] : NAN;
    float nearest = (float)cut;
    search->floats[i] = nearest < cut ? nextafterf(nearest, INFINITY) : nearest;
  }
  search->crowded = false;
  for (size_t i = GROUP_CUTS; i < feature->cut_count; i += GROUP_CUTS)
    search->crowded |= (float)feature->cuts[i - 1] == (float)feature->cuts[i];
  search->pivots[0] = NAN;
  place_pivots(search, 1, 0);
}

dendra_status encoder_create(const dendra_model *model, encoder **out, dendra_error *err) {
  encoder *self = *out =
      aligned_alloc(alignof(encoder), sizeof *self + model->feature_count * sizeof *self->searches);
  if (!self) return fail_memory(err);
  self->model = model;
  for (size_t f = 0; f < model->feature_count; f++)
    build_search(&model->features[f], &self->searches[f]);
  return DENDRA_OK;
}

void encoder_free(encoder *self) { free(self); }

void encoder_rows(const encoder *self, const dendra_rows *rows, uint8_t *codes, size_t stride) {
  SIMD_PICK(encode_cells)(self, rows, codes, stride, 1);
}

void encoder_tile(const encoder *self, const dendra_rows *rows, tile_codes *codes) {
  SIMD_PICK(encode_cells)(self, rows, (uint8_t *)codes, 1, TILE_ROWS);
}

dendra_status dendra_encode(const dendra_model *model, const dendra_rows *rows, uint8_t *codes,
                            dendra_error *err) {
  TRY(model_check_rows(model, rows, err));
  encoder *coder;
  TRY(encoder_create(model, &coder, err));
  dendra_rows strided = rows_slice(rows, 0, rows->count);
  encoder_rows(coder, &strided, codes, model->feature_count);
  encoder_free(coder);
  return DENDRA_OK;
}
