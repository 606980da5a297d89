// Plain numbers such as 12, -0.5 and 1.5e-07, which are most of a table or a model. With strtod,
// `dendra predict` takes twice as long, and the faster parsers that Debian has are C++.
#pragma once

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

// Exact as doubles.
enum { DECIMAL_POWERS = 23 };
extern const double decimal_powers[DECIMAL_POWERS];

// A number's text as far as its exponent.
typedef struct {
  const char *first, *end; // after the sign
  uint64_t digits;         // which may have overflowed
  int places;              // digits after the mark
  int sign;
} decimal_stem;

// Reads a number that has many digits or an exponent.
bool decimal_finish(const decimal_stem *stem, double *value);

// *sign is 1 or -1. A branch on it would often be mispredicted.
static inline const char *decimal_pass_sign(const char *text, int *sign) {
  *sign = 1 - 2 * (*text == '-');
  return text + ((*text == '-') | (*text == '+'));
}

static inline const char *decimal_add_digits(const char *next, uint64_t *digits) {
  for (unsigned digit; (digit = (unsigned)(*next - '0')) <= 9; next++)
    *digits = 10 * *digits + digit;
  return next;
}

// Gives the nearest double. False for any other text, and for a few extreme numbers.
static inline bool decimal_read(const char *text, char mark, double *value) {
  uint64_t digits = 0;
  int places = 0, sign;
  const char *first = decimal_pass_sign(text, &sign), *end = decimal_add_digits(first, &digits);
  if (end == first) return false;
  if (*end == mark) {
    const char *fraction = end + 1;
    end = decimal_add_digits(fraction, &digits);
    places = (int)(end - fraction);
    if (!places) return false;
  }
  if (*end || end - first > DBL_DIG)
    return decimal_finish(&(decimal_stem){first, end, digits, places, sign}, value);
  double whole = (double)((int64_t)digits * sign);
  *value = places ? whole / decimal_powers[places] : whole;
  return true;
}
