// Step votes on a tile, bit-sliced. A plane is one vector with a bit for each row: bit v of its
// byte j belongs to row j of a line's vector v. Each threshold gives two planes. A box is the AND
// of its faces' planes, a vote is the OR of its boxes, and full adders count the votes.
#pragma once

#include "model/tile.h"

enum {
  WEIGHT_BITS = 8,
  BATCH_VOTES = 192,
  SHORT_FACES = 8, // a box with more has a multiple of
  FACE_STEP = 4
};

// A plane's opposite differs from it in the lowest bit of its index.
enum {
  FALSE_PLANE,
  TRUE_PLANE,
  FIRST_TEST_PLANE // then, for each threshold: the rows that reach it, and those that do not
};

// Boxes with equally many faces. Each has an operand for its vote, and then one for each face.
typedef struct {
  uint32_t count, face_count;
} box_group;

// Votes, of one neuron or more, whose planes fit the cache together. Those of the negative votes
// lie before middle_plane, and the others from there on.
typedef struct {
  uint32_t first_group, group_count, first_operand;
  uint32_t negatives, positives;
} step_batch;

// One neuron's votes in one batch: for each bit of the weights, an even number of planes to add.
typedef struct {
  const step_batch *starts; // NULL if an earlier sum has run its batch
  uint32_t addend_counts[WEIGHT_BITS];
} step_sum;

// A negative vote is counted when it does not fire, and the constant makes up for that.
typedef struct {
  uint32_t first_sum, sum_count, first_addend;
  int32_t constant;
  uint32_t most_count;
} step_neuron;

// Where a model is nothing but classes of step votes, which fire at the same score, the best class
// can be found on planes. Each count then starts from its least score, less the base.
typedef struct {
  bool possible;
  int32_t base;
  uint32_t most_count;
} step_race;

typedef struct {
  uint32_t *first_thresholds; // by input, and one more
  uint8_t *thresholds;        // codes
  step_neuron *neurons;
  step_sum *sums;
  step_batch *batches;
  box_group *groups;
  uint32_t *operands, *addends; // offsets of planes, in bytes
  step_race race;
  size_t middle_plane, first_carry_plane, plane_count;
} step_program;

// Release it even after a failure.
dendra_status step_program_build(const dendra_model *model, simd_level level, step_program *out,
                                 dendra_error *err);
void step_program_release(step_program *program);

// `planes` is aligned, and has room for plane_count of them.
// Writes the planes of one input's thresholds, from its line of codes.
SIMD_DECLARE(void, test_thresholds, const step_program *program, size_t input, const uint8_t *line,
             size_t rows, void *planes);
// Writes a neuron's step votes into its totals, or adds them if those are begun. Neurons must come
// in order.
SIMD_DECLARE(void, total_steps, const step_program *program, size_t neuron, void *planes,
             size_t rows, bool begun, int32_t *totals);
// In place of that for every neuron, where the race is possible: each row's best score and class.
SIMD_DECLARE(void, race_steps, const step_program *program, const dendra_model *model, void *planes,
             size_t rows, int32_t *best, int32_t *nearest);
