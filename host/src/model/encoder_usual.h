// For *_wide.c files: the test for usual values.
#pragma once

#include "support/vector_floats.h"

// OR any number of these together, and then ask unusual_lanes.
static inline ints unusual_bits(floats keys, floats gains, floats offsets) {
  return (ints)multiply_add(keys, gains, offsets);
}

static inline unsigned unusual_lanes(ints bits) {
  enum { TWO_OR_MORE = 30 }; // the top bit of a float's exponent, which NaN has too
  return lane_bits(lanes_with_bit(bits, TWO_OR_MORE));
}
