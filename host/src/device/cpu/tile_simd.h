// The kernels for many rows: a vector holds one input of 32 rows.
#pragma once

#include "model/model.h"
#include "model/tile.h"
#include "support/simd.h"

// Dendrites work on codes less 128, for which signed bytes saturate where the reference does.
enum { CODE_BIAS = 128 };

// A bound is biased and stands in all four bytes, so that broadcasting it is a plain load.
typedef struct {
  uint32_t offset; // of its input in the tile
  uint32_t hi;
  union {
    uint32_t lo;
    uint32_t width; // in a plain vote: hi - lo, or 0 for an empty box
  };
} tile_pair;

// On a feature with few levels, one byte shuffle looks up what three instructions would compute.
typedef struct {
  uint32_t offset;            // of the feature's level numbers in the tile
  int8_t margins[LEVELS_MAX]; // in a plain vote, at least 0
} tile_lookup;

// Its pairs follow each other in this order.
typedef struct {
  uint32_t first_pair, first_lookup;
  uint16_t two_sided, lo_only, hi_only, lookups;
  bool plain_vote; // an excitatory voter whose pairs are all two-sided, as trained ones are
} tile_dendrite;

typedef struct {
  const dendra_model *model;
  tile_dendrite *dendrites;
  tile_pair *pairs;
  tile_lookup *lookups;
  size_t lookup_count;
} tile_layout;

typedef struct {
  tile_layout plain;
  tile_layout by_level; // right only for rows whose codes lie on their features' levels
} tile_program;

static inline bool has_levels(const dendra_model *model, size_t input) {
  return input < model->feature_count && model->features[input].level_count &&
         model->input_used[input];
}

// A tile holds the codes of every input, and then the level numbers of every feature.
static inline size_t tile_lines(const dendra_model *model) {
  return model_input_count(model) + model->feature_count;
}

// Rows off their levels, too few to slow their tile down for. The caller answers them one by one.
enum { MOST_STRAYS = 6 };
typedef struct {
  size_t count, rows[MOST_STRAYS];
} tile_strays;

// Answers up to TILE_ROWS rows, and changes the tile. scores may be NULL.
SIMD_DECLARE(void, classify_tile, const tile_program *program, tile_codes *codes, size_t rows,
             dendra_answer *answers, int32_t *scores, tile_strays *strays);
