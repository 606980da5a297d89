// Bell's dendritic trees in fixed point.
//
// A value is the distance from one half, with 16 fraction bits. A node's logit is
//   k0 x^2 + k1 y^2 + k2 xy + k3 x + k4 y + k5,
// where each k has `shift` fraction bits, and its output is the logistic of that. Sums wrap at 16
// bits, so any coefficients give the same result everywhere; trained ones never wrap.
#pragma once

#include "runtime.h"

enum {
  NODE_POP = -1, // an operand that is an earlier node's output
  NODE_COEFFICIENTS = 6,
  NODE_SHIFT_MAX = 15,
  NODE_STACK = 32 // outputs that may wait for their parent
};

// A tree is its nodes in post-order; y pops before x.
typedef struct {
  int32_t x, y; // a feature or NODE_POP
  int16_t k[NODE_COEFFICIENTS];
  uint8_t shift;
} model_node;

enum { K_XX, K_YY, K_XY, K_X, K_Y, K_ONE };

enum {
  TREE_VALUE_BITS = 16, // fraction bits of a value
  TREE_LOGIT_BITS = 8,  // fraction bits of a logit, and so of a score
  TREE_CODE_STEP = 256, // codes lie evenly on both sides of one half
  TREE_CODE_CENTRE = CODE_MAX * TREE_CODE_STEP / 2,
  TREE_SEGMENT_BITS = 7, // the logistic is linear between knots half a logit apart
  TREE_SEGMENT = 1 << TREE_SEGMENT_BITS,
  TREE_KNOTS = 16,
  TREE_LOGIT_FLAT = (TREE_KNOTS - 1) * TREE_SEGMENT - 1 // from here on the output stays the same
};

// Knot i is 256 tanh(i / 4), rounded up and at most 255.
static const uint8_t tree_knots[TREE_KNOTS] = {0,   63,  119, 163, 195, 218, 232, 241,
                                               247, 251, 253, 254, 255, 255, 255, 255};

static inline int32_t tree_leaf_value(uint8_t code) {
  return code * TREE_CODE_STEP - TREE_CODE_CENTRE;
}

// The root's logit for one row of codes. It fits 16 bits.
RUNTIME_API int32_t tree_logit(const model_node *nodes, size_t count, const uint8_t *codes);
