// From trees in floating point to the integers that run.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "runtime/tree.h"
#include "support/error.h"
#include "train/bell/forest.h"

// Leaves room for the roundings of a node.
static const float SUM_LIMIT = INT16_MAX - 8;
// A product loses half a step on average, which the coefficient that is added to it makes good.
static const float ROUNDING_LOSS[NODE_COEFFICIENTS] = {[K_X] = 1, [K_Y] = 0.5F, [K_ONE] = 1};

// The most that a coefficient or a sum can reach, with inputs within one half of 0.
static float largest_sum(const float *k) {
  float x_slope = (fabsf(k[K_XX]) + fabsf(k[K_XY])) / 2 + fabsf(k[K_X]);
  float y_slope = fabsf(k[K_YY]) / 2 + fabsf(k[K_Y]);
  float largest = fmaxf(fmaxf(x_slope, y_slope), (x_slope + y_slope) / 2 + fabsf(k[K_ONE]));
  for (int i = 0; i < NODE_COEFFICIENTS; i++) largest = fmaxf(largest, fabsf(k[i]));
  return largest;
}

// A node too steep for any shift is scaled down, which keeps its boundary.
static model_node quantise(const float *k) {
  model_node node = {.shift = NODE_SHIFT_MAX};
  float room = SUM_LIMIT / fmaxf(largest_sum(k), 0.5F);
  while (node.shift && (float)(1 << node.shift) > room) node.shift--;
  float scale = fminf((float)(1 << node.shift), room);
  for (int i = 0; i < NODE_COEFFICIENTS; i++)
    node.k[i] = (int16_t)lrintf(k[i] * scale + ROUNDING_LOSS[i]);
  return node;
}

static forest_node with_inputs_swapped(forest_node node) {
  const float *k = node.k;
  return (forest_node){node.y, node.x, {k[K_YY], k[K_XX], k[K_XY], k[K_Y], k[K_X], k[K_ONE]}};
}

typedef struct {
  const forest *trees;
  const forest_node *nodes; // of one tree
  uint8_t *stack_needs;     // by slot
  int32_t last_leaf;
  dendra_model *model;
  dendra_error *err;
} writer;

// Writes a slot's nodes in post-order. The branch that needs more stack goes first, so that a tree
// of n nodes needs at most 1 + log2(n) places.
static dendra_status write_branch(writer *self, uint32_t slot, int32_t *operand) {
  uint32_t blank = forest_blank_slot(self->trees);
  if (slot < blank) self->last_leaf = (int32_t)slot;
  // A one-input node ignores its y, so a leaf that is read anyway serves for the blank.
  *operand = slot <= blank ? self->last_leaf : NODE_POP;
  if (slot <= blank) return DENDRA_OK;

  forest_node from = self->nodes[slot - forest_node_slot(self->trees, 0)];
  if (self->stack_needs[from.y] > self->stack_needs[from.x]) from = with_inputs_swapped(from);
  model_node node = quantise(from.k);
  if (from.y == blank) node.k[K_YY] = node.k[K_XY] = node.k[K_Y] = 0;
  TRY(write_branch(self, from.x, &node.x));
  TRY(write_branch(self, from.y, &node.y));
  return model_add_node(self->model, node, self->err);
}

static dendra_status write_tree(writer *self, size_t tree, const char *name) {
  const forest *trees = self->trees;
  self->nodes = forest_tree(trees, tree);
  for (size_t n = 0; n < trees->tree_size; n++) {
    int x = self->stack_needs[self->nodes[n].x], y = self->stack_needs[self->nodes[n].y];
    self->stack_needs[forest_node_slot(trees, n)] = (uint8_t)(x == y ? x + 1 : MAX(x, y));
  }
  TRY(model_add_neuron(self->model, name, (model_neuron){0}, self->err));
  int32_t root;
  return write_branch(self, forest_node_slot(trees, trees->tree_size - 1), &root);
}

dendra_status forest_to_model(const forest *self, char *const *class_names, dendra_model *model,
                              dendra_error *err) {
  model->fuzzy_unit = 1 << TREE_LOGIT_BITS;
  model->softmax_scale = 1.0 / (1 << TREE_LOGIT_BITS);
  writer out = {.trees = self, .model = model, .err = err};
  out.stack_needs = calloc(forest_node_slot(self, self->tree_size), 1);
  dendra_status status = out.stack_needs ? DENDRA_OK : fail_memory(err);
  for (size_t tree = 0; status == DENDRA_OK && tree < self->tree_count; tree++)
    status = write_tree(&out, tree, class_names[tree]);
  free(out.stack_needs);
  return status;
}
