// The kernels for trees. A vector holds one node of 16 rows, or for a lone row, 16 nodes.
#pragma once

#include "model/model.h"
#include "model/tile.h"
#include "support/simd.h"

// As tree_logit, for the first `rows` rows of a tile, rounded up to 16.
SIMD_DECLARE(void, tree_tile, const dendra_model *model, const model_neuron *tree,
             const uint8_t *lines, size_t line_bytes, size_t rows, int32_t *totals);

enum { BLOCK_NODES = 16 };

// Nodes of one height, from any of the trees. A node's place counts through all the blocks.
typedef struct {
  uint32_t x[BLOCK_NODES], y[BLOCK_NODES]; // a feature, or feature_count plus a node's place
  int16_t k[NODE_COEFFICIENTS][BLOCK_NODES], shifts[BLOCK_NODES];
} node_block;

typedef struct {
  const dendra_model *model;
  node_block *blocks; // from the leaves up
  size_t block_count;
  uint32_t *roots; // by tree: its root's place
} tree_program;

// Release it even after a failure.
dendra_status tree_program_build(const dendra_model *model, tree_program *out, dendra_error *err);
void tree_program_release(tree_program *program);

// For the value of every feature and place, and then the logit of every place.
static inline size_t tree_program_room(const tree_program *program) {
  return program->model->feature_count + 2 * program->block_count * BLOCK_NODES;
}

// As reference_scores, for a model of trees.
SIMD_DECLARE(void, score_tree_row, const tree_program *program, const uint8_t *codes, int16_t *room,
             int32_t *scores);
