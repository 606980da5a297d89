// Bell's rule. A node models, with a Gaussian each, the inputs on which the tree's output was too
// low and too high; its logit is the log of their ratio. One error is broadcast to all nodes.
#pragma once

#include "train/bell/floats.h"
#include "train/bell/forest.h"
#include "train/bell/lesson.h"

enum { BELL_POSITIVE, BELL_NEGATIVE, BELL_SIDES };

typedef struct {
  floats x, y, xx, yy, xy;       // moving averages
  floats log[NODE_COEFFICIENTS]; // the log of the density, as a quadratic
} bell_gaussians;

// Consecutive nodes of which none feeds another. Spare places read the blank slot.
typedef struct {
  bell_gaussians sides[BELL_SIDES];
  floats x, y; // the latest inputs
  uint32_t x_slots[FLOATS], y_slots[FLOATS];
  uint32_t first_node, node_count;
} bell_block;

typedef struct {
  forest *trees; // borrowed; all of one shape but for their leaves
  bell_block *blocks;
  size_t blocks_a_tree;
  float *slots; // a set for each worker
} bell;

// Starts every node as a gentle rise with both inputs. Release it even after a failure.
dendra_status bell_start(bell *self, forest *trees, unsigned workers, random_source *random,
                         dendra_error *err);
void bell_release(bell *self);
// Writes the nodes' present coefficients into the forest.
void bell_store(const bell *self);

// A worker's slots: the features, the blank, and then each tree's nodes and spare places.
float *bell_slots(const bell *self, unsigned worker);

static inline size_t bell_first_slot(const bell *self, size_t tree) {
  return forest_node_slot(self->trees, tree * (self->trees->tree_size + FLOATS));
}

static inline bell_block *bell_blocks(const bell *self, size_t tree) {
  return self->blocks + tree * self->blocks_a_tree;
}

// From 0 to 1, after bell_forward.
static inline float bell_output(const bell *self, size_t tree, const float *slots) {
  return slots[bell_first_slot(self, tree) + self->trees->tree_size - 1] + 0.5F;
}

// Trees that run side by side, so that one need not wait for its own lower nodes. Each learns the
// same in any group, and workers may take different groups.
typedef struct {
  size_t first, end;
  float *slots;
} bell_group;

// Runs the trees on the features in the slots.
SIMD_DECLARE(void, bell_forward, const bell *self, bell_group group);
// Moves one side's Gaussians this share of the way to the inputs of the tree's last run.
SIMD_DECLARE(void, bell_move, const bell *self, size_t tree, int side, float share);
// Both in turn: the label's tree towards an output of 1, and the others towards 0.
SIMD_DECLARE(void, bell_learn, const bell *self, bell_group group, size_t label, float rate);
// Learns each row, at a rate that falls over the course.
SIMD_DECLARE(void, bell_teach, const bell *self, bell_group group, const lesson *rows);
