#include "tree.h"

// Rounds down.
static int32_t times(int32_t factor, int32_t value) { return factor * value >> TREE_VALUE_BITS; }

static int32_t node_logit(const model_node *node, int32_t x, int32_t y) {
  const int16_t *k = node->k;
  int16_t x_slope = (int16_t)(times(k[K_XX], x) + times(k[K_XY], y) + k[K_X]);
  int16_t y_slope = (int16_t)(times(k[K_YY], y) + k[K_Y]);
  int16_t sum = (int16_t)(times(x_slope, x) + times(y_slope, y) + k[K_ONE]);
  int32_t logit = sum * (1 << TREE_LOGIT_BITS) >> node->shift;
  return runtime_max(runtime_min(logit, INT16_MAX), INT16_MIN);
}

static int32_t logistic(int32_t logit) {
  int32_t size = runtime_min(logit < 0 ? -logit : logit, TREE_LOGIT_FLAT);
  int32_t knot = size / TREE_SEGMENT, part = size % TREE_SEGMENT;
  int32_t value = tree_knots[knot] * (TREE_SEGMENT - part) + tree_knots[knot + 1] * part;
  return logit < 0 ? -value : value;
}

RUNTIME_API int32_t tree_logit(const model_node *nodes, size_t count, const uint8_t *codes) {
  int32_t stack[NODE_STACK], logit = 0; // an initialiser would call memset
  size_t height = 0;
  for (const model_node *node = nodes; node < nodes + count; node++) {
    // NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): a checked tree pops what it pushed
    int32_t y = node->y == NODE_POP ? stack[--height] : tree_leaf_value(codes[node->y]);
    int32_t x = node->x == NODE_POP ? stack[--height] : tree_leaf_value(codes[node->x]);
    // NOLINTEND(clang-analyzer-core.uninitialized.Assign)
    logit = node_logit(node, x, y);
    stack[height++] = logistic(logit);
  }
  return logit;
}
