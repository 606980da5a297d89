// The numbers in which trees learn: eight floats at a time, at any alignment.
#pragma once

#include "runtime/tree.h"
#include "support/simd.h"

enum { FLOATS = 8 };
typedef float floats __attribute__((vector_size(FLOATS * sizeof(float)), aligned(sizeof(float))));

static inline float code_value(uint8_t code) {
  return (float)tree_leaf_value(code) / (1 << TREE_VALUE_BITS);
}
