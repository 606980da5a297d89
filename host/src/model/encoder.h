// Turns values into codes with vector instructions. Rows may be of any format, and need their
// strides written out.
#pragma once

#include "model/tile.h"

typedef struct encoder encoder;

typedef enum {
  ENCODE_EXACTLY, // gives reference_code's codes, for encoder_rows
  ENCODE_TO_SCORE // gives any codes that the model scores alike, for encoder_tile and encoder_row
} encoder_purpose;

// Both borrow the model. Threads may share an encoder.
dendra_status encoder_build(const dendra_model *model, encoder_purpose purpose, simd_level level,
                            encoder **out, dendra_error *err);
// An exact one, at the processor's best level.
dendra_status encoder_create(const dendra_model *model, encoder **out, dendra_error *err);
void encoder_free(encoder *self);

// Writes each row's codes at codes + row * stride.
void encoder_rows(const encoder *self, const dendra_rows *rows, uint8_t *codes, size_t stride);

// A value is usual if its nearest float, times its column's gain, plus the offset, lies between -2
// and 2. Then it is no gap, and the guard accepts it.
typedef struct {
  const float *gains, *offsets;
} usual_test;
usual_test encoder_usual_test(const encoder *self);
// The least float that has this code or a higher one, or NaN if there is none.
float encoder_least_float(const model_feature *feature, int code);

// These two apply the guard and its stand-ins. A feature that nothing reads may be left unwritten.
// Fills a tile's lines, and a line that is non-zero where the guard refuses a row. It takes only
// the columns that are `wanted`, unless that is NULL.
void encoder_tile(const encoder *self, const dendra_rows *rows, const bool *wanted, uint8_t *lines,
                  uint8_t *refused);
// Says whether the guard admits the row.
bool encoder_row(const encoder *self, const dendra_rows *rows, size_t row, uint8_t *inputs);
