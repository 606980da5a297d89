// The CPU path works on tiles of rows. A tile has a line for each input, with its code in each row.
// A line is eight vectors long, so that one vector has a bit for each row.
#pragma once

#include "model/model.h"
#include "support/simd.h"

enum { LINE_VECTORS = 8, TILE_ALIGNMENT = VECTOR_BYTES_AT(LEVEL_AVX512) };

#define TILE_ROWS_AT(level) (LINE_VECTORS * VECTOR_BYTES_AT(level))

enum {
  TILE_ROWS_MAX = TILE_ROWS_AT(LEVEL_AVX512),
  CODE_BIAS = 128 // dendrites take codes less this, so that signed bytes saturate where they must
};

// Whether one instruction shuffles bytes.
static inline bool shuffles_at(simd_level level) {
#ifdef __x86_64__
  return level != LEVEL_BASELINE;
#else
  (void)level;
  return true;
#endif
}
