// Bell's dendritic trees in fixed point.
#pragma once

#include "cpu/tile.h"
#include "model/model.h"
#include "support/simd.h"

// The root's value for one row of codes, of magnitude below 2^29.
int32_t tree_reference(const dendra_model *model, const model_neuron *tree, const uint8_t *codes);

// The same for the first `rows` rows of a tile, without allocating.
SIMD_DECLARE(void, tree_tile, const dendra_model *model, const model_neuron *tree,
             const tile_codes *codes, size_t rows, tile_totals totals);
