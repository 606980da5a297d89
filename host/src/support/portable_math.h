// The exponential and the logarithm from exactly rounded operations alone. The C library's differ
// in their last bit between processors, and so would a trained model.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

// To 8 digits. The power is clamped to plus or minus 700.
static inline double portable_exp(double power) {
  enum { FRACTION_BITS = 52, BIAS = 1023, MOST_POWER = 700 };
  power = power < -MOST_POWER ? -MOST_POWER : power > MOST_POWER ? MOST_POWER : power;
  uint64_t exponent = (uint64_t)(int32_t)(power * M_LOG2E + (BIAS + 0.5));
  double x = power - (double)((int32_t)exponent - BIAS) * M_LN2, x2 = x * x, whole;
  exponent <<= FRACTION_BITS;
  memcpy(&whole, &exponent, sizeof whole);
  double even = 120 + 12 * x2, odd = x * (60 + x2); // the [3/3] Pade approximant
  return whole * (even + odd) / (even - odd);
}

// Of a positive number, to 8 digits: its exponent, and the series of 2 artanh for the rest.
static inline double portable_log(double value) {
  int exponent;
  double rest = frexp(value * M_SQRT1_2, &exponent) * M_SQRT2;
  double s = (rest - 1) / (rest + 1), s2 = s * s;
  return exponent * M_LN2 +
         s * (2 + s2 * (2.0 / 3 + s2 * (2.0 / 5 + s2 * (2.0 / 7 + s2 * (2.0 / 9)))));
}
