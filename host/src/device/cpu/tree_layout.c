// Sorts the nodes of all trees by height, so that no node of a block waits for another.
#include <stdlib.h>
#include <sys/param.h>

#include "device/cpu/tree_simd.h"
#include "support/error.h"

typedef struct {
  uint32_t height, source; // a leaf has height 0; a source is as in node_block
} operand;

static void write_node(const model_node *node, operand x, operand y, size_t place,
                       node_block *blocks) {
  node_block *block = &blocks[place / BLOCK_NODES];
  size_t lane = place % BLOCK_NODES;
  block->x[lane] = x.source;
  block->y[lane] = y.source;
  block->shifts[lane] = node->shift;
  for (size_t i = 0; i < NODE_COEFFICIENTS; i++) block->k[i][lane] = node->k[i];
}

// Each node takes the next place of its height. Until there are blocks, that only counts them.
static void place_nodes(tree_program *program, uint32_t *next_places) {
  const dendra_model *model = program->model;
  for (size_t t = 0; t < model->neuron_count; t++) {
    operand stack[NODE_STACK] = {0}, *top = stack;
    for (size_t n = 0; n < model->neurons[t].node_count; n++) {
      const model_node *node = &model->nodes[model->neurons[t].first_node + n];
      operand y = node->y == NODE_POP ? *--top : (operand){0, node->y};
      operand x = node->x == NODE_POP ? *--top : (operand){0, node->x};
      uint32_t below = MAX(x.height, y.height), place = next_places[below]++;
      *top++ = (operand){below + 1, model->feature_count + place};
      if (program->blocks) write_node(node, x, y, place, program->blocks);
      program->roots[t] = place;
    }
  }
}

static bool fill_blocks(tree_program *program, uint32_t *next_places) {
  place_nodes(program, next_places);
  for (uint32_t *next = next_places; *next; next++) {
    size_t blocks = howmany(*next, BLOCK_NODES);
    *next = program->block_count * BLOCK_NODES;
    program->block_count += blocks;
  }
  program->blocks = calloc(program->block_count + 1, sizeof *program->blocks);
  if (program->blocks) place_nodes(program, next_places);
  return program->blocks;
}

dendra_status tree_program_build(const dendra_model *model, tree_program *out, dendra_error *err) {
  *out = (tree_program){model, .roots = calloc(model->neuron_count, sizeof *out->roots)};
  uint32_t *next_places = calloc(model->node_count + 1, sizeof *next_places);
  bool built = out->roots && next_places && fill_blocks(out, next_places);
  free(next_places);
  return built ? DENDRA_OK : fail_memory(err);
}

void tree_program_release(tree_program *program) {
  free(program->blocks);
  free(program->roots);
}
