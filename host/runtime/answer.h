// Which class wins, and an answer as the core's four bytes: one little-endian word with the class
// in bits 0 to 7, the score in bits 8 to 30, and "accepted" in bit 31.
#pragma once

#include "runtime.h"

enum { ANSWER_BYTES = 4, ANSWER_CLASS_BITS = 8, ANSWER_SCORE_BITS = 23 };

// The one score of a model that predicts a number: its first soma votes up, and its second down.
static inline int32_t answer_difference(int32_t up, int32_t down) { return up - down; }

// Whether a class takes the lead from an earlier one. On a tie only firing counts.
static inline bool answer_overtakes(int32_t score, bool fires, int32_t best, bool best_fires) {
  return score > best || (score == best && fires && !best_fires);
}

static inline uint32_t answer_word(uint8_t nearest, int32_t score, bool accepted) {
  uint32_t score_mask = (UINT32_C(1) << ANSWER_SCORE_BITS) - 1;
  return nearest | ((uint32_t)score & score_mask) << ANSWER_CLASS_BITS |
         (uint32_t)accepted << (ANSWER_CLASS_BITS + ANSWER_SCORE_BITS);
}

static inline uint8_t answer_nearest(uint32_t word) { return (uint8_t)word; }

static inline int32_t answer_score(uint32_t word) {
  uint32_t field = word >> ANSWER_CLASS_BITS, sign = UINT32_C(1) << (ANSWER_SCORE_BITS - 1);
  return (int32_t)(field & (sign - 1)) - (int32_t)(field & sign);
}

static inline bool answer_accepted(uint32_t word) {
  return word >> (ANSWER_CLASS_BITS + ANSWER_SCORE_BITS);
}
