#include "support/decimal.h"

#include <string.h>

#include "support/text.h"

enum { EXACT_DIGITS = 19, MOST_DIGITS = 400, EXPONENT_DIGITS = 3, QUOTIENT_BITS = 62 };

const double decimal_powers[DECIMAL_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// ldexp, without its checks of the range.
static double power_of_two(int power) {
  uint64_t bits = (uint64_t)(DBL_MAX_EXP - 1 + power) << (DBL_MANT_DIG - 1);
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// The nearest double to digits / 10^places, which is digits / 5^places / 2^places. The quotient
// has more bits than a double, and its last tells of any remainder, so it is rounded just once.
static double divide_exactly(uint64_t digits, int places) {
  uint64_t fives = (uint64_t)(int64_t)(decimal_powers[places] * power_of_two(-places));
  int shift = QUOTIENT_BITS + __builtin_clzll(digits | 1) - __builtin_clzll(fives);
  unsigned __int128 dividend = (unsigned __int128)digits << shift;
  uint64_t quotient = (uint64_t)(dividend / fives);
  quotient |= quotient * fives != (uint64_t)dividend;
  return (double)(int64_t)quotient * power_of_two(-shift - places);
}

static bool scale_exactly(uint64_t digits, int power, double *value) {
  if (power <= -DECIMAL_POWERS || power >= DECIMAL_POWERS) return false;
  if (power > 0 && digits >> DBL_MANT_DIG) return false;
  *value = power >= 0 ? (double)digits * decimal_powers[power] : divide_exactly(digits, -power);
  return true;
}

static const char *find_mark(const decimal_stem *stem) {
  return stem->places ? stem->end - stem->places - 1 : NULL;
}

static bool has_overflowed(const decimal_stem *stem) {
  const char *mark = find_mark(stem), *next = stem->first;
  for (long count = stem->end - next - (mark != NULL); count > EXACT_DIGITS; next++) {
    if (next == mark) continue;
    if (*next != '0') return true;
    count--;
  }
  return false;
}

bool decimal_finish(const decimal_stem *stem, double *value) {
  const char *next = stem->end;
  int power = -stem->places;
  if (*next == 'e' || *next == 'E') {
    uint64_t exponent = 0;
    int sign;
    const char *first = decimal_pass_sign(next + 1, &sign);
    next = decimal_add_digits(first, &exponent);
    if (next == first || next - first > EXPONENT_DIGITS) return false;
    power += sign * (int)exponent;
  }
  if (*next || stem->end - stem->first > MOST_DIGITS) return false;
  double size;
  if (has_overflowed(stem) || !scale_exactly(stem->digits, power, &size)) {
    if (stem->places && *find_mark(stem) != '.') return false;
    size = text_number(stem->first);
  }
  *value = stem->sign * size;
  return true;
}
