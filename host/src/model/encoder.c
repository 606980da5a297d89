// The encoder's entries, and its way for rows that are too few for vectors.
#include "model/encoder.h"

#include <math.h>
#include <string.h>

#include "model/encoder_search.h"
#include "support/error.h"
#include "support/rows.h"

enum { ROWS_WORTH_VECTORS = 12, ROWS_WORTH_AN_ENCODER = 256 };

// Without branches on the value, so that the searches of a row's features overlap.
static inline size_t cuts_reached(const double *cuts, size_t count, double value) {
  if (!count) return 0;
  size_t span = (size_t)1 << (31 - __builtin_clz((unsigned)count));
  const double *at = value >= cuts[count - span] ? cuts + count - span : cuts;
#pragma GCC unroll 7
  for (size_t half = 1 << (DEPTH_MAX - 2); half; half /= 2)
    if (half < span) at = value >= at[half] ? at + half : at;
  return (size_t)(at - cuts) + (value >= *at);
}

static void encode_singly(const dendra_model *model, const dendra_rows rows,
                          uint8_t *restrict codes, size_t stride) {
  for (size_t row = 0; row < rows.count; row++, codes += stride)
    for (size_t f = 0; f < model->feature_count; f++) {
      const model_feature *feature = &model->features[f];
      double value = rows_value(&rows, row, feature->column);
      size_t code = feature->first_code + cuts_reached(feature->cuts, feature->cut_count, value);
      codes[f] = isnan(value) ? feature->missing_code : (uint8_t)code;
    }
}

bool encoder_row(const encoder *self, const dendra_rows *rows, size_t row, uint8_t *inputs) {
  dendra_rows one = rows_slice(rows, row, 1);
  return WIDE_AT(self->level, encode_row)(self, &one, inputs);
}

static search_span all_searches(const encoder *self) {
  return (search_span){self->searches, self->searches + self->search_count};
}

void encoder_rows(const encoder *self, const dendra_rows *rows, uint8_t *codes, size_t stride) {
  code_target target = {codes, NULL, stride, 1};
  if (rows->format != DENDRA_CODES && rows->count < ROWS_WORTH_VECTORS)
    encode_singly(self->model, *rows, codes, stride);
  else WIDE_AT(self->level, encode_rows)(self, all_searches(self), rows, target);
}

void encoder_tile(const encoder *self, const dendra_rows *rows, const bool *wanted, uint8_t *lines,
                  uint8_t *refused) {
  code_target tile = {lines, refused, 1, TILE_ROWS_AT(self->level)};
  memset(refused, 0, tile.feature_step);
  search_span all = all_searches(self), span = {all.first, all.first};
  if (!wanted) WIDE_AT(self->level, encode_rows)(self, all, rows, tile);
  for (; wanted && span.end < all.end; span.first = span.end) {
    while (span.end < all.end && wanted[span.end->column] == wanted[span.first->column]) span.end++;
    if (wanted[span.first->column]) WIDE_AT(self->level, encode_rows)(self, span, rows, tile);
  }
}

dendra_status dendra_encode(const dendra_model *model, const dendra_rows *rows, uint8_t *codes,
                            dendra_error *err) {
  TRY(model_check_rows(model, rows, err));
  dendra_rows strided = rows_slice(rows, 0, rows->count);
  size_t stride = model->feature_count;
  if (rows->format == DENDRA_CODES) {
    SIMD_PICK(copy_codes)(&strided, (code_target){codes, NULL, stride, 1});
  } else if (rows->count < ROWS_WORTH_AN_ENCODER) {
    encode_singly(model, strided, codes, stride);
  } else {
    encoder *coder;
    TRY(encoder_create(model, &coder, err));
    encoder_rows(coder, &strided, codes, stride);
    encoder_free(coder);
  }
  return DENDRA_OK;
}
