// Proposes a better form of one term. It changes nothing but its own desk, so that several terms
// can be revised at once.
#pragma once

#include "support/random.h"
#include "train/rules/ledger.h"
#include "train/rules/sample.h"

enum { SPAN = 64 }; // features that one move looks at

typedef struct {
  const sample *rows;
  float price; // of a LUT, in cross-entropy
  random_source random;
  ledger costs;
  rule_term term;
  int old_weight;
  uint64_t *before, *after; // the rows that the term covers

  uint64_t *closed, *failed; // rows that no move can change, and those that fail a test
  float inside[LEVELS][SPAN], beside[LEVELS][SPAN];
} desk;

// What the term's vote is worth on a row, with the vote that it had taken away.
SIMD_INLINE float desk_gain(const desk *self, size_t row, int weight) {
  int from = set_has(self->before, row) * -self->old_weight;
  return sample_gain(self->rows, row, from, from + weight);
}

// Makes the best move of a box, up to `moves` times, as judged on the first words of the rows that
// are not in `after`. Returns the box's worth in LUTs.
SIMD_DECLARE(float, climb_box, desk *self, rule_box *box, int moves, size_t words);

// Improves each of the term's boxes and its weight, and then tries up to `births` new boxes.
void revise_term(desk *self, int births);
