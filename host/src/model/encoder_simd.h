// The encoder's kernel: a search for a group of a feature's cuts, then a count within the group.
#pragma once

#include <stdalign.h>

#include "model/encoder.h"
#include "support/simd.h"

enum { GROUP_CUTS = 8, GROUP_LEVELS = 5, GROUPS = 1 << GROUP_LEVELS };

// NaN pads every list, since no value reaches it.
typedef struct {
  // The groups' last cuts, as the nearest floats, in a search tree: node n has the children 2n and
  // 2n + 1. A value passes a pivot if its own nearest float is greater.
  alignas(TILE_ALIGNMENT) float pivots[GROUPS];
  // Two groups meet within one float, so a value that reaches all of its group may reach more.
  bool crowded;
  // The cuts. The floats are rounded up, so that comparing a float with them is exact.
  alignas(TILE_ALIGNMENT) float floats[GROUPS * GROUP_CUTS];
  double doubles[GROUPS * GROUP_CUTS];
} feature_search;

struct encoder {
  const dendra_model *model;
  feature_search searches[];
};

// Writes the code of each cell at codes + row * row_step + feature * feature_step.
SIMD_DECLARE(void, encode_cells, const encoder *coder, const dendra_rows *rows, uint8_t *codes,
             size_t row_step, size_t feature_step);
