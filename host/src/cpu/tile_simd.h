// The kernels for many rows: a vector holds one input of 32 rows.
#pragma once

#include "cpu/tile.h"
#include "model/model.h"
#include "support/simd.h"

// Dendrites work on codes less 128, for which signed bytes saturate where the reference does.
enum { CODE_BIAS = 128 };

// A bound is biased and stands in all four bytes, so that broadcasting it is a plain load.
typedef struct {
  uint32_t offset; // of its input in the tile
  uint32_t lo, hi;
} tile_pair;

// Its pairs follow each other in this order.
typedef struct {
  uint32_t first_pair;
  uint16_t two_sided, lo_only, hi_only;
} tile_dendrite;

typedef struct {
  const dendra_model *model;
  tile_dendrite *dendrites;
  tile_pair *pairs;
} tile_program;

// Answers up to TILE_ROWS rows. codes has room for every input, and is changed. scores may be NULL.
SIMD_DECLARE(void, classify_tile, const tile_program *program, tile_codes *codes, size_t rows,
             dendra_answer *answers, int32_t *scores);
