// Folds and margin votes on a tile: a vector holds one input of many rows.
#pragma once

#include "model/tile.h"

// A bound is biased and stands in all four bytes.
typedef struct {
  uint32_t offset; // of its input's line in the tile
  uint32_t hi;
  union {
    uint32_t lo;
    uint32_t width; // in a plain vote: hi - lo, or 0 for an empty box
  };
} margin_pair;

// On a feature with few levels, one byte shuffle looks up what three instructions would compute.
typedef struct {
  uint32_t offset;            // of the line of the feature's level numbers
  int8_t margins[LEVELS_MAX]; // in a plain vote, at least 0
} margin_lookup;

// Its pairs follow each other in this order.
typedef struct {
  uint32_t first_pair, first_lookup;
  uint16_t two_sided, lo_only, hi_only, lookups;
  bool inhibitory, join_max;
  bool plain_vote;   // an excitatory voter whose pairs are all two-sided, as trained ones are
  uint8_t most_vote; // that it can cast
} margin_dendrite;

// All the dendrites that belong to no step vote.
typedef struct {
  uint32_t *first_dendrites; // by neuron, and one more
  margin_dendrite *dendrites;
  margin_pair *pairs;
  margin_lookup *lookups;
} margin_layout;

// The level numbers of these features have lines of their own, after those of the inputs.
typedef struct {
  size_t count;
  uint32_t *features;
} level_list;

typedef struct {
  margin_layout plain;
  margin_layout by_level; // right only for rows whose codes lie on their features' levels
  level_list levelled;    // empty if there is no such layout
} margin_program;

// Release it even after a failure.
dendra_status margin_program_build(const dendra_model *model, simd_level level, margin_program *out,
                                   dendra_error *err);
void margin_program_release(margin_program *program);

static inline bool has_margins(const margin_layout *layout, size_t neuron) {
  return layout->first_dendrites[neuron] < layout->first_dendrites[neuron + 1];
}

// Writes the totals of a neuron that has margins, from a tile of biased codes.
SIMD_DECLARE(void, total_margins, const margin_layout *layout, size_t neuron, soma_kind soma,
             const uint8_t *lines, size_t rows, int32_t *totals);
