#include <stdlib.h>
#include <sys/param.h>

#include "model/tree_reference.h"

const uint8_t tree_knots[TREE_KNOTS] = {0,   63,  119, 163, 195, 218, 232, 241,
                                        247, 251, 253, 254, 255, 255, 255, 255};

// Rounds down.
static int32_t times(int32_t factor, int32_t value) { return factor * value >> TREE_VALUE_BITS; }

static int32_t node_logit(const model_node *node, int32_t x, int32_t y) {
  const int16_t *k = node->k;
  int16_t x_slope = (int16_t)(times(k[K_XX], x) + times(k[K_XY], y) + k[K_X]);
  int16_t y_slope = (int16_t)(times(k[K_YY], y) + k[K_Y]);
  int16_t sum = (int16_t)(times(x_slope, x) + times(y_slope, y) + k[K_ONE]);
  int32_t logit = sum * (1 << TREE_LOGIT_BITS) >> node->shift;
  return MAX(MIN(logit, INT16_MAX), INT16_MIN);
}

static int32_t logistic(int32_t logit) {
  int32_t size = MIN(abs(logit), TREE_LOGIT_FLAT);
  int32_t knot = size / TREE_SEGMENT, part = size % TREE_SEGMENT;
  int32_t value = tree_knots[knot] * (TREE_SEGMENT - part) + tree_knots[knot + 1] * part;
  return logit < 0 ? -value : value;
}

int32_t tree_reference(const dendra_model *model, const model_neuron *tree, const uint8_t *codes) {
  int32_t stack[NODE_STACK] = {0}, logit = 0;
  size_t height = 0;
  for (size_t n = 0; n < tree->node_count; n++) {
    const model_node *node = &model->nodes[tree->first_node + n];
    int32_t y = node->y == NODE_POP ? stack[--height] : tree_leaf_value(codes[node->y]);
    int32_t x = node->x == NODE_POP ? stack[--height] : tree_leaf_value(codes[node->x]);
    logit = node_logit(node, x, y);
    stack[height++] = logistic(logit);
  }
  return logit;
}
