// For the tile kernels: a tile's lines at this build's width.
#pragma once

#include "model/tile.h"
#include "support/vectors.h"

enum { TILE_ROWS = TILE_ROWS_AT(SIMD_LEVEL) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared
#define EACH(v, count) for (size_t v = 0; v < (count); v++)

// Calls function(arguments..., n), where n is a constant: the count of vectors that hold the rows,
// rounded up to a power of two.
#define WITH_VECTORS_FOR(rows, function, ...)                                                      \
  ((rows) <= VECTOR_BYTES       ? function(__VA_ARGS__, 1)                                         \
   : (rows) <= 2 * VECTOR_BYTES ? function(__VA_ARGS__, 2)                                         \
   : (rows) <= 4 * VECTOR_BYTES ? function(__VA_ARGS__, 4)                                         \
                                : function(__VA_ARGS__, LINE_VECTORS))

static inline bytes *vectors_at(const void *base, size_t offset) {
  return (bytes *)((const char *)base + offset);
}
