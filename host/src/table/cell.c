#include "table/cell.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "support/error.h"

enum { NUMBER_BYTES = 1200, GROUP_DIGITS = 3, EXACT_DIGITS = 19, EXACT_POWER = 22 };
enum { MINUS_SIGN = 0x2212, CURLY_APOSTROPHE = 0x2019 };

static const char digit_characters[] = "0123456789", hundredths[] = "e-2";

static bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool cell_is_missing(const char *text) {
  static const char *const spellings[] = {"?",   "NA",   "NaN",  "nan",  "NAN",  "-nan", "N/A",
                                          "n/a", "#N/A", "<NA>", "NULL", "null", NULL};
  for (const char *const *spelling = spellings; *spelling; spelling++)
    if (**spelling == *text && !strcmp(*spelling, text)) return true;
  return !*text;
}

const char *cell_truth(const char *text) {
  static const char *const spellings[] = {"False", "True", "FALSE", "TRUE", "false", "true"};
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
    if (*spellings[i] == *text && !strcmp(spellings[i], text)) return spellings[i % 2];
  return NULL;
}

// ---- Plain numbers, which are nearly all of a table: strtod would take most of the time ----

// Exact operands and one rounding give the nearest double. A wider product is rounded twice,
// which errs only when it lies midway between two doubles.
static bool scale_exactly(uint64_t digits, int power, double *value) {
  static const double tens[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (abs(power) > EXACT_POWER) return false;
  if (digits >> DBL_MANT_DIG == 0) {
    *value = power < 0 ? (double)digits / tens[-power] : (double)digits * tens[power];
    return true;
  }
  long double wide = digits;
  wide = power < 0 ? wide / tens[-power] : wide * tens[power];
  *value = (double)wide;
  long double mirrored = wide + (wide - *value);
  return LDBL_MANT_DIG >= 64 && (mirrored == wide || (double)mirrored != mirrored);
}

static const char *add_digits(const char *next, uint64_t *digits) {
  for (; is_digit(*next); next++) *digits = 10 * *digits + (uint64_t)(*next - '0');
  return next;
}

static bool read_plain(const char *text, char mark, double *value) {
  const char *first = text + (*text == '-');
  uint64_t digits = 0, exponent = 0;
  const char *next = add_digits(first, &digits), *whole_end = next;
  if (next == first) return false;
  if (*next == mark && is_digit(next[1])) next = add_digits(next + 1, &digits);
  int power = next == whole_end ? 0 : (int)(whole_end + 1 - next);
  if (next - first > EXACT_DIGITS) {
    while (*first == '0' || *first == mark) first++;
    if (next - first - (first < whole_end && power) > EXACT_DIGITS) return false;
  }
  if ((*next == 'e' || *next == 'E') && (next[1] == '-' || next[1] == '+')) {
    const char *sign = next + 1;
    next = add_digits(sign + 1, &exponent);
    if (next == sign + 1 || next - sign > GROUP_DIGITS) return false;
    power += *sign == '-' ? -(int)exponent : (int)exponent;
  }
  if (*next || !scale_exactly(digits, power, value)) return false;
  if (*text == '-') *value = -*value;
  return true;
}

// ---- Numbers as spreadsheets show them: 1 234,5 and $1,234.50 and 12% ----

// Spells every currency as $, and every other way of grouping digits as a space.
static bool to_ascii(const char *text, char ascii[NUMBER_BYTES]) {
  const uint8_t *next = (const uint8_t *)text;
  size_t size = 0;
  for (ucs4_t c; *next; ascii[size++] = (char)c) {
    next = u8_next(&c, next);
    if (!next || size + 1 == NUMBER_BYTES) return false;
    if (c == MINUS_SIGN) c = '-';
    else if (uc_is_general_category(c, UC_CURRENCY_SYMBOL)) c = '$';
    else if (uc_is_property_white_space(c) || c == '\'' || c == CURLY_APOSTROPHE) c = ' ';
    else if (c > 'z' || (c > '9' && c != 'e' && c != 'E')) return false;
  }
  ascii[size] = '\0';
  return true;
}

typedef struct {
  const char *next;
  char *out;
} transcript;

static size_t copy_span(transcript *t, const char *characters, size_t most) {
  size_t count = strspn(t->next, characters);
  if (count > most) count = most;
  t->out = mempcpy(t->out, t->next, count);
  t->next += count;
  return count;
}

static size_t copy_whole_part(transcript *t, char grouping) {
  bool may_group = *t->next != '0';
  size_t count = copy_span(t, digit_characters, SIZE_MAX);
  may_group &= count >= 1 && count <= GROUP_DIGITS;
  while (may_group && (*t->next == grouping || *t->next == ' ') &&
         strspn(t->next + 1, digit_characters) == GROUP_DIGITS) {
    t->next++;
    copy_span(t, digit_characters, GROUP_DIGITS);
  }
  return count;
}

// Rewrites a number with this decimal mark as C spells it; false when it is not one.
static bool transcribe(transcript *t, char mark) {
  t->next += strspn(t->next, " ");
  size_t signs = copy_span(t, "+-", 1);
  if (*t->next == '$') t->next += 1 + strspn(t->next + 1, " ");
  copy_span(t, "+-", !signs);
  size_t digits = copy_whole_part(t, mark == '.' ? ',' : '.');
  if (*t->next == mark && (mark == '.' || is_digit(t->next[1]))) {
    t->next++;
    *t->out++ = '.';
    digits += copy_span(t, digit_characters, SIZE_MAX);
  }
  bool has_exponent = copy_span(t, "eE", 1);
  copy_span(t, "+-", has_exponent);
  if (has_exponent && !copy_span(t, digit_characters, SIZE_MAX)) return false;
  t->next += strspn(t->next, " ");
  bool percent = *t->next == '%' && !has_exponent;
  memcpy(t->out, percent ? hundredths : "", percent ? sizeof hundredths : 1);
  t->next += percent || *t->next == '$';
  return digits && !*t->next;
}

static double read_with_mark(const char *ascii, char mark) {
  char plain[NUMBER_BYTES + sizeof hundredths];
  if (!transcribe(&(transcript){ascii, plain}, mark)) return NAN;
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  double value = strtod_l(plain, NULL, c_locale);
  freelocale(c_locale);
  return value;
}

static bool is_infinity(const char *text) {
  static const char *const spellings[] = {"inf", "Inf", "INF", "infinity", "Infinity", "∞", NULL};
  text += *text == '-' || *text == '+';
  for (const char *const *spelling = spellings; *spelling; spelling++)
    if (!strcmp(*spelling, text)) return true;
  return false;
}

// The cell's value under each decimal mark; NaN where it is no number.
typedef struct {
  double point, comma;
} readings;

static readings read_both_ways(const char *text) {
  char ascii[NUMBER_BYTES];
  double infinity = *text == '-' ? -INFINITY : INFINITY;
  if (is_infinity(text)) return (readings){infinity, infinity};
  if (!to_ascii(text, ascii)) return (readings){NAN, NAN};
  return (readings){read_with_mark(ascii, '.'), read_with_mark(ascii, ',')};
}

cell_kind cell_read(const char *text, decimal_mark mark, double *value) {
  if (mark != MARK_BOTH && read_plain(text, mark == MARK_COMMA ? ',' : '.', value))
    return CELL_NUMBER;
  *value = NAN;
  if (cell_is_missing(text)) return CELL_MISSING;
  readings as = read_both_ways(text);
  if (isnan(as.point) && isnan(as.comma)) return CELL_WORD;
  bool two_meanings = islessgreater(as.point, as.comma);
  if (two_meanings && (mark == MARK_BOTH || (mark == MARK_UNSEEN && strchr(text, ','))))
    return CELL_AMBIGUOUS;
  bool comma_decides = mark == MARK_COMMA || (mark == MARK_EITHER && strchr(text, ','));
  *value = isnan(as.point) || (two_meanings && comma_decides) ? as.comma : as.point;
  return CELL_NUMBER;
}

bool cell_is_number(const char *text) {
  double value;
  return cell_read(text, MARK_POINT, &value) == CELL_NUMBER;
}

decimal_mark cell_mark(const char *text) {
  if (!strpbrk(text, ".,")) return MARK_UNSEEN;
  readings as = read_both_ways(text);
  if (isnan(as.point) == isnan(as.comma)) return MARK_UNSEEN;
  return isnan(as.point) ? MARK_COMMA : MARK_POINT;
}

dendra_status cell_refuse(const char *text, size_t line, const char *column, dendra_error *err) {
  return fail(err, DENDRA_EFORMAT, "line %zu: '%.60s' in column '%.60s' %s", line, text, column,
              cell_is_number(text) ? "is ambiguous, as its mark may be decimal or for thousands; "
                                     "write decimal points and no thousands separators"
                                   : "is not a number");
}

const char *cell_word(const char *text, word_buffer *buffer) {
  const uint8_t *bytes = (const uint8_t *)text, *next = bytes;
  while (*next && *next <= INT8_MAX) next++;
  size_t size = strlen(text) + 1;
  if (!*next || u8_check(bytes, size)) return text;
  free(buffer->text);
  buffer->text = (char *)u8_normalize(UNINORM_NFC, bytes, size, NULL, &size);
  return buffer->text ? buffer->text : text;
}
