// Turns values into codes with vector instructions, exactly as reference_code does.
#pragma once

#include "model/model.h"
#include "model/tile.h"

typedef struct encoder encoder;

// Borrows the model. Threads may share an encoder.
dendra_status encoder_create(const dendra_model *model, encoder **out, dendra_error *err);
void encoder_free(encoder *self);

// Rows may be of any format, and need their strides written out.
// Writes each row's codes at codes + row * stride.
void encoder_rows(const encoder *self, const dendra_rows *rows, uint8_t *codes, size_t stride);
// Writes up to TILE_ROWS rows feature by feature.
void encoder_tile(const encoder *self, const dendra_rows *rows, tile_codes *codes);
