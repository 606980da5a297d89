// The encoder's kernel: a search of a feature's cuts in two steps of sixteen.
#pragma once

#include <stdalign.h>

#include "model/model.h"
#include "support/simd.h"

enum { CUT_GROUP = 16 };

// Group 0 holds the last cut of each later group. NaN, which no value reaches, pads them all.
typedef struct {
  alignas(64) float floats[CUT_GROUP + 1][CUT_GROUP]; // rounded up, which keeps them exact
  double doubles[CUT_GROUP + 1][CUT_GROUP];
} cut_groups;

// Writes the code of each cell at codes + row * row_step + feature * feature_step.
SIMD_DECLARE(void, encode_cells, const dendra_model *model, const cut_groups *groups,
             const dendra_rows *rows, uint8_t *codes, size_t row_step, size_t feature_step);
