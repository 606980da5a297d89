// The numbers in which trees learn: eight floats at a time, at any alignment.
#pragma once

#include "tree/tree.h"

enum { FLOATS = 8 };
typedef float floats __attribute__((vector_size(FLOATS * sizeof(float)), aligned(sizeof(float))));

static inline float code_value(uint8_t code) {
  return (float)(code * TREE_CODE_STEP - TREE_CODE_CENTRE) / (1 << TREE_VALUE_BITS);
}
