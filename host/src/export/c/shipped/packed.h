// Dendrites in few bytes. They are read in order, so none needs the place of its pairs.
#pragma once

#include "runtime/dendrite.h"

// An export makes each of these as narrow as its model allows.
#ifndef PACKED_INPUT
#define PACKED_INPUT uint32_t
#define PACKED_DENDRITE uint32_t
#endif

// A pair's input, and a dendrite's count of pairs, stand above their flags.
enum { PACKED_NO_LO = 1, PACKED_NO_HI = 2, PACKED_PAIR_FLAGS = 2 };
enum { PACKED_INHIBITORY = 1, PACKED_JOIN_MAX = 2, PACKED_STEP = 4, PACKED_DENDRITE_FLAGS = 3 };

typedef struct {
  PACKED_INPUT input;
  uint8_t lo, hi;
} packed_pair;

// What is still to be read. Only the dendrites of step votes have a weight.
typedef struct {
  const PACKED_DENDRITE *dendrites;
  const packed_pair *pairs;
  const int16_t *weights;
} packed_reader;

// A dendrite's margin, or any value up to `enough` once the margin is known to be that low.
static inline int32_t packed_margin(const packed_pair *pairs, size_t count, const uint8_t *inputs,
                                    int32_t enough) {
  int32_t margin = TAU_MAX;
  for (const packed_pair *end = pairs + count; pairs < end && margin > enough; pairs++) {
    model_pair pair = {0, (int16_t)(pairs->input & PACKED_NO_LO ? (int)NO_LO : pairs->lo),
                       (int16_t)(pairs->input & PACKED_NO_HI ? (int)NO_HI : pairs->hi)};
    margin = runtime_min(margin, pair_margin(pair, inputs[pairs->input >> PACKED_PAIR_FLAGS]));
  }
  return runtime_max(margin, -TAU_MAX);
}

// The total of a soma whose dendrites come next. A vote leaves a box at its first failed pair.
static inline int32_t packed_total(packed_reader *reader, soma_kind kind, size_t count,
                                   const uint8_t *inputs) {
  soma_state soma;
  soma.total = 0;
  soma.begun = soma.cast = false;
  while (count--) {
    PACKED_DENDRITE word = *reader->dendrites++;
    model_dendrite dendrite;
    dendrite.pair_count = word >> PACKED_DENDRITE_FLAGS;
    dendrite.inhibitory = word & PACKED_INHIBITORY;
    dendrite.join_max = word & PACKED_JOIN_MAX;
    dendrite.weight = word & PACKED_STEP ? *reader->weights++ : 0;
    int32_t enough = kind != SOMA_VOTE || dendrite.inhibitory ? -TAU_MAX : dendrite.weight ? -1 : 0;
    soma_join(&soma, kind, &dendrite,
              packed_margin(reader->pairs, dendrite.pair_count, inputs, enough));
    reader->pairs += dendrite.pair_count;
  }
  return soma.total;
}
