// Which thresholds the rules use, and so what one more test would cost, in LUTs.
#pragma once

#include "train/rules/grid.h"

// What one more of each part costs on average, in the gates that an export builds. They only guide
// the search: the size of the whole model is counted exactly.
static const float CUT_LUTS = 0.85F;  // a comparator
static const float TEST_LUTS = 0.33F; // an input to a tree of gates
static const float VOTE_LUTS = 1.5F;  // a bit to add

// A feature then has codes of four bits, the guard's two among them, and a comparator is one LUT.
enum { MOST_CUTS = 13 };

typedef struct {
  size_t stride; // as in a sheet
  int32_t level_counts[MOST_FEATURES], cut_counts[MOST_FEATURES];
  int32_t uses[LEVELS * MOST_FEATURES]; // by level, then by feature
} ledger;

void ledger_start(ledger *self, const grid *table);
void ledger_copy(const ledger *from, ledger *to);

static inline int32_t ledger_uses(const ledger *self, size_t feature, size_t level) {
  return self->uses[level * self->stride + feature];
}

// Each takes something into use with a sign of 1, or out of use with -1, and returns its cost.
float ledger_test(ledger *self, rule_test test, int sign);
float ledger_box(ledger *self, const rule_box *box, int sign);
float ledger_term(ledger *self, const rule_term *term, int sign);
// Whether no feature of the term has too many cuts.
bool ledger_allows(const ledger *self, const rule_term *term);
