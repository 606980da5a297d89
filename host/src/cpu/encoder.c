#include "cpu/encoder.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cpu/encoder_simd.h"
#include "support/error.h"
#include "support/rows.h"

struct encoder {
  const dendra_model *model;
  cut_groups groups[];
};

static void place_cut(cut_groups *groups, size_t group, size_t place, double cut) {
  float nearest = (float)cut;
  groups->floats[group][place] = nearest < cut ? nextafterf(nearest, INFINITY) : nearest;
  groups->doubles[group][place] = cut;
}

dendra_status encoder_create(const dendra_model *model, encoder **out, dendra_error *err) {
  encoder *self = *out =
      aligned_alloc(alignof(encoder), sizeof *self + model->feature_count * sizeof *self->groups);
  if (!self) return fail_memory(err);
  self->model = model;
  for (size_t f = 0; f < model->feature_count; f++)
    for (size_t i = 0; i <= CODE_MAX; i++) {
      double cut = i < model->features[f].cut_count ? model->features[f].cuts[i] : NAN;
      place_cut(&self->groups[f], i / CUT_GROUP + 1, i % CUT_GROUP, cut);
      if (i % CUT_GROUP == CUT_GROUP - 1) place_cut(&self->groups[f], 0, i / CUT_GROUP, cut);
    }
  return DENDRA_OK;
}

void encoder_free(encoder *self) { free(self); }

void encoder_rows(const encoder *self, const dendra_rows *rows, uint8_t *codes, size_t stride) {
  // A tile at a time, so that the rows and one feature's cuts share the cache.
  for (size_t first = 0; first < rows->count; first += TILE_ROWS) {
    dendra_rows tile = rows_slice(rows, first, MIN(TILE_ROWS, rows->count - first));
    SIMD_PICK(encode_cells)(self->model, self->groups, &tile, codes + first * stride, stride, 1);
  }
}

void encoder_tile(const encoder *self, const dendra_rows *rows, tile_codes *codes) {
  SIMD_PICK(encode_cells)(self->model, self->groups, rows, (uint8_t *)codes, 1, TILE_ROWS);
}

dendra_status dendra_encode(const dendra_model *model, const dendra_rows *rows, uint8_t *codes,
                            dendra_error *err) {
  TRY(model_check_rows(model, rows, err));
  encoder *coder;
  TRY(encoder_create(model, &coder, err));
  encoder_rows(coder, rows, codes, model->feature_count);
  encoder_free(coder);
  return DENDRA_OK;
}
