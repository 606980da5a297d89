#include "support/text.h"

#include <float.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "dendra.h"

int text_vformat(char *out, size_t size, const char *format, va_list args) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t previous = uselocale(plain);
  int length = vsnprintf(out, size, format, args);
  uselocale(previous);
  freelocale(plain);
  return length;
}

int text_format(char *out, size_t size, const char *format, ...) {
  va_list args;
  va_start(args, format);
  int length = text_vformat(out, size, format, args);
  va_end(args);
  return length;
}

double text_number(const char *text) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  double value = strtod_l(text, NULL, plain);
  freelocale(plain);
  return value;
}

exact_text text_exact(double value) {
  exact_text out;
  text_format(out.text, sizeof out.text, "%.*g", DBL_DIG, value);
  if (text_number(out.text) != value)
    text_format(out.text, sizeof out.text, "%.*g", DBL_DECIMAL_DIG, value);
  return out;
}

void text_printable(char *out, size_t size, const char *text) {
  enum { ESCAPE_BYTES = 4 };
  const uint8_t *next = (const uint8_t *)text;
  size_t used = 0;
  while (*next) {
    ucs4_t character;
    int bytes = u8_strmbtouc(&character, next);
    bool escaped = bytes < 0 || uc_is_cntrl(character);
    size_t needed = escaped ? ESCAPE_BYTES : (size_t)bytes;
    if (used + needed >= size) break;
    if (escaped) snprintf(out + used, size - used, "\\x%02x", *next);
    else memcpy(out + used, next, needed);
    next += escaped ? 1 : needed;
    used += needed;
  }
  out[used] = '\0';
}

void dendra_text_free(char *text) { free(text); }
