#include "table/decimal.h"

#include <math.h>
#include <stdlib.h>

#include "support/text.h"

enum { EXACT_DIGITS = 19, MOST_DIGITS = 400, EXPONENT_DIGITS = 3, WIDE_BITS = 64 };

const double decimal_powers[DECIMAL_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Exact operands and one rounding give the nearest double. A wider product is rounded twice,
// which errs only when it lies midway between two doubles.
static bool scale_exactly(uint64_t digits, int power, double *value) {
  if (abs(power) >= DECIMAL_POWERS) return false;
  double scale = decimal_powers[abs(power)];
  if (digits >> DBL_MANT_DIG == 0) {
    *value = power < 0 ? (double)digits / scale : (double)digits * scale;
    return true;
  }
  long double wide = digits;
  wide = power < 0 ? wide / scale : wide * scale;
  *value = (double)wide;
  long double mirrored = wide + (wide - *value);
  return LDBL_MANT_DIG >= WIDE_BITS && (mirrored == wide || (double)mirrored != mirrored);
}

static const char *find_mark(const decimal_stem *stem) {
  return stem->places ? stem->end - stem->places - 1 : NULL;
}

static bool has_overflowed(const decimal_stem *stem) {
  if (stem->end - stem->first <= EXACT_DIGITS) return false;
  const char *first = stem->first, *mark = find_mark(stem);
  while (*first == '0' || first == mark) first++;
  return stem->end - first - (mark && first < mark) > EXACT_DIGITS;
}

bool decimal_finish(const decimal_stem *stem, double *value) {
  const char *next = stem->end;
  int power = -stem->places;
  if (*next == 'e' || *next == 'E') {
    uint64_t exponent = 0;
    const char *sign = next + 1, *first = sign + (*sign == '-' || *sign == '+');
    next = decimal_add_digits(first, &exponent);
    if (next == first || next - first > EXPONENT_DIGITS) return false;
    power += *sign == '-' ? -(int)exponent : (int)exponent;
  }
  if (*next || stem->end - stem->first > MOST_DIGITS) return false;
  double size;
  if (has_overflowed(stem) || !scale_exactly(stem->digits, power, &size)) {
    if (stem->places && *find_mark(stem) != '.') return false;
    size = text_number(stem->first);
  }
  *value = copysign(size, -(int)stem->negative);
  return true;
}
