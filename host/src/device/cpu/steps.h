// Step votes on a tile, bit-sliced. A plane is one vector with a bit for each row: bit v of its
// byte j belongs to row j of a line's vector v. Each threshold gives two planes, gates join planes
// into boxes and unions, and full adders count the votes.
#pragma once

#include "model/tile.h"

enum {
  WEIGHT_BITS = 8,
  FALSE_PLANE = 0,
  FIRST_TEST_PLANE = 1 // then, for each threshold: the rows that reach it, and those that do not
};

// Gates alike. Each ANDs its operands, and writes the next plane.
typedef struct {
  uint32_t count, operand_count;
  bool inverted;
} gate_group;

// Votes whose planes fit the cache together. Their gates' operands are followed, for each bit of
// the weights, by an even number of planes to add there.
typedef struct {
  uint32_t group_count;
  uint32_t addend_counts[WEIGHT_BITS];
} step_batch;

// A negative vote is counted when it does not fire, and the constant makes up for that.
typedef struct {
  uint32_t first_batch, batch_count, first_group, first_operand;
  int32_t constant;
  uint8_t count_bits;
} step_neuron;

typedef struct {
  uint32_t *first_thresholds; // by input, and one more
  uint8_t *thresholds;        // codes
  step_neuron *neurons;
  step_batch *batches;
  gate_group *groups;
  uint32_t *operands; // offsets of planes, in bytes
  size_t first_gate_plane, first_carry_plane, plane_count;
} step_program;

// Release it even after a failure.
dendra_status step_program_build(const dendra_model *model, simd_level level, step_program *out,
                                 dendra_error *err);
void step_program_release(step_program *program);

// `planes` is aligned, and has room for plane_count of them. The first is all zero.
// Writes the planes of one input's thresholds, from its line of biased codes.
SIMD_DECLARE(void, test_thresholds, const step_program *program, size_t input, const uint8_t *line,
             size_t rows, void *planes);
// Writes a neuron's step votes into its totals, or adds them if those are begun.
SIMD_DECLARE(void, total_steps, const step_program *program, size_t neuron, void *planes,
             size_t rows, bool begun, int32_t *totals);
