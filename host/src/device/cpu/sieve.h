// A short cut from rows of floats to the planes of step votes, for a model with few thresholds on
// each column. Its vectors lie along a row, so the table is read once, in order, and never turned.
// It is right only for usual values, and leaves any other column of a tile to the encoder.
#pragma once

#include "device/cpu/steps.h"
#include "model/encoder.h"

enum { MOST_LANES = TILE_ALIGNMENT / sizeof(float) };

// A vector of thresholds, each on one of the columns of a window.
typedef struct {
  _Alignas(TILE_ALIGNMENT) int32_t places[MOST_LANES]; // in the window
  float cuts[MOST_LANES];
  uint32_t thresholds[MOST_LANES];
  uint32_t count;
} sieve_probe;

// A vector of columns. The last may overlap the one before it.
typedef struct {
  uint32_t column, probe_count;
} sieve_window;

typedef struct {
  usual_test usual;
  sieve_window *windows;
  sieve_probe *probes;
  size_t window_count, probe_count; // 0 if the encoder is faster
} sieve;

// Borrows from the encoder. Release it even after a failure.
dendra_status sieve_build(const dendra_model *model, const step_program *steps,
                          const encoder *coder, simd_level level, sieve *out, dendra_error *err);
void sieve_release(sieve *self);

static inline bool sieve_takes(const sieve *self, const dendra_rows *rows) {
  return self->window_count && rows->format == DENDRA_FLOATS &&
         rows->column_stride == sizeof(float);
}

// In bytes: a vector for each window, and a square of them for each probe.
static inline size_t sieve_room(const sieve *self, simd_level level) {
  size_t size = VECTOR_BYTES_AT(level);
  return (self->window_count + self->probe_count * size / sizeof(float)) * size;
}

// Writes the planes of the features' thresholds, and tells for each column whether it had an
// unusual value. The room is aligned.
SIMD_DECLARE(void, sift_rows, const sieve *self, const dendra_rows *rows, void *room, void *planes,
             bool *unusual);
