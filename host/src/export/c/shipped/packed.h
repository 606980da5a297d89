// Dendrites in few bytes. They are read in order, so none needs the place of its pairs. A step vote
// needs no margin, so its boxes are kept as tests of one side each.
#pragma once

#include "runtime/dendrite.h"

// An export makes each of these as narrow as its model allows.
#ifndef PACKED_INPUT
#define PACKED_INPUT uint32_t
#define PACKED_DENDRITE uint32_t
#endif

// An input, and a dendrite's count of pairs or tests, stand above their flags.
enum { PACKED_NO_LO = 1, PACKED_NO_HI = 2, PACKED_PAIR_FLAGS = 2 };
enum { PACKED_BELOW = 1, PACKED_TEST_FLAGS = 1 };
enum { PACKED_INHIBITORY = 1, PACKED_JOIN_MAX = 2, PACKED_DENDRITE_FLAGS = 4 };
enum { PACKED_ADDS = 4, PACKED_SUBTRACTS = 8 }; // its weight, if it belongs to a step vote

typedef struct {
  PACKED_INPUT input;
  uint8_t lo, hi;
} packed_pair;

// Passed by an input that is below the code, or else by one that is not.
typedef struct {
  PACKED_INPUT input;
  uint8_t code;
} packed_test;

// What is still to be read.
typedef struct {
  const PACKED_DENDRITE *dendrites;
  const packed_pair *pairs;
  const packed_test *tests;
  const uint8_t *weights;
} packed_reader;

// A dendrite's margin, or any value up to `enough` once the margin is known to be that low.
static inline int32_t packed_margin(packed_reader *reader, size_t count, const uint8_t *inputs,
                                    int32_t enough) {
  int32_t margin = TAU_MAX;
  const packed_pair *next = reader->pairs;
  for (reader->pairs += count; next < reader->pairs && margin > enough; next++) {
    model_pair pair = {0, (int16_t)(next->input & PACKED_NO_LO ? (int)NO_LO : next->lo),
                       (int16_t)(next->input & PACKED_NO_HI ? (int)NO_HI : next->hi)};
    margin = runtime_min(margin, pair_margin(pair, inputs[next->input >> PACKED_PAIR_FLAGS]));
  }
  return runtime_max(margin, -TAU_MAX);
}

// The sign of a box's margin. It leaves the box at its first failed test.
static inline int32_t packed_sign(packed_reader *reader, size_t count, const uint8_t *inputs) {
  const packed_test *next = reader->tests;
  for (reader->tests += count; next < reader->tests; next++)
    if ((inputs[next->input >> PACKED_TEST_FLAGS] < next->code) != (next->input & PACKED_BELOW))
      return -1;
  return 1;
}

// The total of a soma whose dendrites come next.
static inline int32_t packed_total(packed_reader *reader, soma_kind kind, size_t count,
                                   const uint8_t *inputs) {
  soma_state soma;
  soma.total = 0;
  soma.begun = soma.cast = false;
  while (count--) {
    PACKED_DENDRITE word = *reader->dendrites++;
    size_t parts = word >> PACKED_DENDRITE_FLAGS;
    model_dendrite dendrite;
    dendrite.inhibitory = word & PACKED_INHIBITORY;
    dendrite.join_max = word & PACKED_JOIN_MAX;
    dendrite.weight = 0;
    int32_t margin;
    if (word & (PACKED_ADDS | PACKED_SUBTRACTS)) {
      dendrite.weight = (int16_t)(word & PACKED_ADDS ? *reader->weights : -*reader->weights);
      reader->weights++;
      margin = packed_sign(reader, parts, inputs);
    } else {
      bool votes_inside = kind == SOMA_VOTE && !dendrite.inhibitory;
      margin = packed_margin(reader, parts, inputs, votes_inside ? 0 : -TAU_MAX);
    }
    soma_join(&soma, kind, &dendrite, margin);
  }
  return soma.total;
}
