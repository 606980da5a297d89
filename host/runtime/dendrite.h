// Dendrites, and the somas that join them.
#pragma once

#include "runtime.h"

enum {
  TAU_MAX = 127, // a dendrite's value saturates at plus or minus this
  NO_LO = -256,  // unused synapses: too far from any code to bind
  NO_HI = 511,
  WEIGHT_MAX = 255
};

// An input is a feature, or feature_count + n for the output of hidden neuron n.
typedef struct {
  uint16_t input;
  int16_t lo, hi; // codes, NO_LO or NO_HI; lo > hi is an empty box
} model_pair;

// In a voting soma a dendrite casts its value, where that is positive: a margin vote. One with a
// weight belongs to a step vote instead, which casts that weight once if any of its dendrites has a
// value of 0 or more. They stand together with equal weights, and all but the first have join_max.
typedef struct {
  uint32_t first_pair, pair_count; // on distinct inputs; with none the margin is TAU_MAX
  bool inhibitory, join_max;
  int16_t weight; // within plus or minus WEIGHT_MAX
} model_dendrite;

typedef enum {
  SOMA_FOLD, // the first dendrite, joined with each next one by min or max
  SOMA_VOTE, // the sum of the dendrites' votes
  SOMA_TREE  // one of Bell's trees, which has nodes in place of dendrites
} soma_kind;

// A soma part of the way through its dendrites. It starts all zero.
typedef struct {
  int32_t total;
  bool begun;
  bool cast; // the step vote under way has fired
} soma_state;

static inline int32_t pair_margin(model_pair pair, uint8_t code) {
  return runtime_min(code - pair.lo, pair.hi - code);
}

// The distance to the nearest face of the box: positive inside, and saturated.
RUNTIME_API int32_t dendrite_margin(const model_dendrite *dendrite, const model_pair *pairs,
                                    const uint8_t *inputs);
// Takes one more dendrite into the soma.
RUNTIME_API void soma_join(soma_state *soma, soma_kind kind, const model_dendrite *dendrite,
                           int32_t margin);
RUNTIME_API int32_t soma_total(soma_kind kind, const model_dendrite *dendrites, size_t count,
                               const model_pair *pairs, const uint8_t *inputs);

static inline int32_t soma_score(int32_t total, bool inhibitory, int32_t threshold) {
  return (inhibitory ? -total : total) - threshold;
}

// The limiter: the least score at which a neuron fires. A tree always does.
static inline int32_t soma_least_firing(soma_kind kind, bool strict) {
  switch (kind) {
  case SOMA_FOLD:
  case SOMA_VOTE: return strict;
  case SOMA_TREE: break;
  }
  return INT32_MIN;
}
