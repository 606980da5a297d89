// The encoder's kernel: a search for a group of a feature's cuts, then a count within the group.
#pragma once

#include <stdalign.h>

#include "cpu/encoder.h"
#include "support/simd.h"

enum { GROUP_CUTS = 8, GROUP_LEVELS = 5, GROUPS = 1 << GROUP_LEVELS };

// The floats are cuts rounded up, so comparing a float with them is exact. NaN pads every list,
// since no value reaches it.
typedef struct {
  // The last cuts of the groups as a search tree: node n has the children 2n and 2n + 1.
  alignas(TILE_ALIGNMENT) float pivots[GROUPS];
  float groups[GROUPS][GROUP_CUTS];
  double edges[CODE_MAX + 2]; // a value that reaches n cuts lies from edges[n] up to edges[n + 1]
} feature_search;

struct encoder {
  const dendra_model *model;
  feature_search searches[];
};

// Writes the code of each cell at codes + row * row_step + feature * feature_step.
SIMD_DECLARE(void, encode_cells, const encoder *coder, const dendra_rows *rows, uint8_t *codes,
             size_t row_step, size_t feature_step);
