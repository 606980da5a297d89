// The one rule by which held-out rows choose between candidates.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "support/portable_math.h"

// Lower is better. Twice the pairs must cut the loss by 1.4%, and a loss that is already
// next to nothing buys none.
static inline double merit_cost(double loss, size_t pairs) {
  static const double PAIRS_POWER = 0.02, NEGLIGIBLE_LOSS = 0.01;
  return (loss + NEGLIGIBLE_LOSS) * portable_exp(PAIRS_POWER * portable_log((double)pairs));
}

// A candidate that departs from the usual must win by more than luck would give it on these rows.
// Luck counts for more where a few rows make up all the loss.
static inline double merit_doubted(double cost, size_t rows, double doubt) {
  return cost + doubt * sqrt(cost / (double)rows);
}
