// Dendrites on a lone row. A block is a vector of dendrites, which leaves a byte, its cell, for
// each. A neuron's total is then the sum, the least or the greatest of some cells.
//
// A face is x - lo, or else hi - x, which is ~x - ~hi. So the row's biased codes are followed by
// their complements, and a probe takes one face of each dendrite from a window of 16 of those.
#pragma once

#include "model/tile.h"

// A block's vectors are these, and then two for each probe: places in its window, and bounds.
enum {
  BLOCK_FLIPS,     // -1 for an inhibitory dendrite
  BLOCK_FLOORS,    // a cell is how far the dendrite's value lies above this,
  BLOCK_WEIGHTS,   // or the size of its weight if it ends a step vote that fires,
  BLOCK_NEGATIVES, // or where this is -1, one that does not
  BLOCK_VECTORS
};

typedef struct {
  uint32_t probe_count;
  uint64_t joined; // the lanes whose step vote goes on in the next
} row_block;

typedef enum { SPAN_SUM, SPAN_LEAST, SPAN_MOST } span_kind;

typedef struct {
  uint32_t first_cell, cell_count;
  span_kind kind;
} row_span;

typedef struct {
  uint32_t blocks_before; // run this many first; one that reads a hidden neuron comes after it
  uint32_t span_count;
  int32_t constant; // makes up for negative votes
} row_neuron;

typedef struct {
  const dendra_model *model;
  row_neuron *neurons;
  row_span *spans;
  row_block *blocks;
  uint8_t *vectors;
  uint32_t *windows; // by probe
  size_t block_count, probe_count;
  size_t complements; // where they start
} row_program;

// Release it even after a failure.
dendra_status row_program_build(const dendra_model *model, simd_level level, row_program *out,
                                dendra_error *err);
void row_program_release(row_program *program);

// In bytes: for the codes, the biased ones, their complements and the cells.
static inline size_t row_program_room(const row_program *program, simd_level level) {
  return 3 * program->complements + (program->block_count + 1) * VECTOR_BYTES_AT(level);
}

// As reference_scores. The room is aligned, and starts with the inputs.
SIMD_DECLARE(void, score_row, const row_program *program, uint8_t *room, int32_t *scores);
