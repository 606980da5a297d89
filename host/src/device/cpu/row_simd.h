// The kernel for a lone row: a vector holds 16 dendrites of one neuron.
#pragma once

#include "model/model.h"
#include "support/simd.h"

enum { BLOCK_DENDRITES = 16 };

// The bounds that a block's dendrites set on one input.
typedef struct {
  int16_t lo[BLOCK_DENDRITES], hi[BLOCK_DENDRITES];
} row_step;

// Consecutive dendrites that join their neuron's soma in the same way.
typedef struct {
  // Each one's response, negated under a max. A spare lane's leaves the soma as it is.
  int16_t signs[BLOCK_DENDRITES];
  uint32_t step_count;
  uint8_t dendrite_count;
  bool join_max;
} row_block;

// Neuron by neuron, and block by block.
typedef struct {
  const dendra_model *model;
  row_block *blocks;
  row_step *steps;
  uint16_t *step_inputs;
  size_t step_count;
} row_program;

// As reference_scores, for a model of dendrites.
SIMD_DECLARE(void, score_row, const row_program *program, uint8_t *inputs, int32_t *scores);
