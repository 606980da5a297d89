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

// Improves each of the term's boxes and its weight, and then tries up to `births` new boxes.
SIMD_DECLARE(void, revise_term, desk *self, int births);
