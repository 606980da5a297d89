// Cuts as short decimals, which files and explanations then show.
#pragma once

#include <math.h>

// A short decimal within about `slack` of the cut, or else the cut itself. It is one that a float
// does not round down, so a value that lies on it gets the same code as a float and as a double.
static inline double short_cut(double cut, double slack) {
  enum { EXACT_POWER = 22, TRIES = 5 };
  static const double MOST_DIGITS = 1e12;
  for (int finer = 0; finer < 2; finer++) {
    double power = floor(log10(slack)) - finer;
    if (!(fabs(power) <= EXACT_POWER)) break;
    double unit = pow(10, fabs(power)), digits = round(power < 0 ? cut * unit : cut / unit);
    for (int step = 0; step <= finer * TRIES && fabs(digits) < MOST_DIGITS; step++) {
      double decimal = power < 0 ? (digits - step) / unit : (digits - step) * unit;
      if ((float)decimal >= decimal) return decimal;
    }
  }
  return cut;
}
