#include "table/cell.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

#include "support/decimal.h"
#include "support/error.h"
#include "support/text.h"

enum { NUMBER_BYTES = 1200, GROUP_DIGITS = 3 };
enum { MINUS_SIGN = 0x2212, CURLY_APOSTROPHE = 0x2019 };

static const char digit_characters[] = "0123456789", hundredths[] = "e-2";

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
  if (*t->next == mark && (mark == '.' || isdigit((unsigned char)t->next[1]))) {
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
  double value;
  if (!transcribe(&(transcript){ascii, plain}, mark)) return NAN;
  return decimal_read(plain, '.', &value) ? value : text_number(plain);
}

static bool is_infinity(const char *text) {
  static const char *const spellings[] = {"inf", "Inf", "INF", "infinity", "Infinity", "∞", NULL};
  text += *text == '-' || *text == '+';
  for (const char *const *spelling = spellings; *spelling; spelling++)
    if (!strcmp(*spelling, text)) return true;
  return false;
}

readings cell_readings(const char *text) {
  char ascii[NUMBER_BYTES];
  double infinity = *text == '-' ? -INFINITY : INFINITY;
  if (is_infinity(text)) return (readings){infinity, infinity};
  if (!to_ascii(text, ascii)) return (readings){NAN, NAN};
  return (readings){read_with_mark(ascii, '.'), read_with_mark(ascii, ',')};
}

char cell_plain_mark(decimal_mark mark) {
  if (mark == MARK_POINT) return '.';
  return mark == MARK_COMMA ? ',' : '\n';
}

cell_kind cell_read(const char *text, decimal_mark mark, double *value) {
  if (decimal_read(text, cell_plain_mark(mark), value)) return CELL_NUMBER;
  *value = NAN;
  if (cell_is_missing(text)) return CELL_MISSING;
  readings as = cell_readings(text);
  if (isnan(as.point) && isnan(as.comma)) return CELL_WORD;
  bool two_meanings = readings_differ(as);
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

dendra_status cell_refuse(const char *text, size_t line, const char *column, dendra_error *err) {
  const char *cause = cell_is_number(text) ? "is not a finite number" : "is not a number";
  if (readings_differ(cell_readings(text)))
    cause = "is ambiguous, as its mark may be decimal or for thousands; write decimal points and "
            "no thousands separators";
  return fail(err, DENDRA_EFORMAT, "line %zu: '%.60s' in column '%.60s' %s", line, text, column,
              cause);
}
