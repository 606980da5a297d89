#include "table/census.h"

#include <math.h>
#include <string.h>

#include "table/cell.h"

// Among whole numbers, words are meant if they fill this many rows, and one row in so many.
enum { LEAST_MEANT_ROWS = 3, MEANT_ONE_IN = 20 };
enum { MOST_UNIT_BYTES = 8 };

static const char digits[] = "0123456789";

void census_add_number(census *c, double value, size_t rows) {
  if (isnan(value)) return;
  c->numbers += rows;
  c->has_fractions = c->has_fractions || floor(value) < value;
  if (c->distinct_numbers > CENSUS_FEW) return;
  for (size_t i = 0; i < c->distinct_numbers; i++)
    if (c->seen[i] == value) return;
  c->seen[c->distinct_numbers++] = value;
}

static const char *pass_digits(const char *text) { return text + strspn(text, digits); }

// Finds 4.38 in "ax:4.38;", but nothing in a version, an address or a range: 10.0.0.1, 0.5-1.5.
static bool has_decimal(const char *text) {
  size_t decimals = 0;
  for (const char *run = text; (run = strpbrk(run, digits));) {
    const char *mark = pass_digits(run), *end = run + strspn(run, "0123456789.,");
    if (end[-1] == ',') end--;
    if (*end == '-' && pass_digits(end + 1) > end + 1) return false;
    decimals += mark + 1 < end && pass_digits(mark + 1) == end;
    run = end;
  }
  return decimals == 1;
}

static const char *after_number(const char *text) {
  return pass_digits(text + (*text == '-' || *text == '+'));
}

// 120 rpm, or 120V where the column's first word ends in V too. A seat such as 12A is a word.
static bool has_unit(const char *text, const char *first_word) {
  const char *unit = after_number(text);
  if (unit == text || !strchr(digits, unit[-1]) || strlen(unit) > MOST_UNIT_BYTES) return false;
  return *unit == ' ' ? !strpbrk(unit + 1, " 0123456789") : !strcmp(unit, after_number(first_word));
}

// ax=79, 1:79, [79 and "09:41:00 -> 7.9".
static bool has_name(const char *text) {
  const char *end = text + strlen(text), *number = end;
  while (number > text && strchr("0123456789.+- ", number[-1])) number--;
  return number > text && strchr(":=>[(", number[-1]) && strpbrk(number, digits);
}

static bool is_dressed(const char *text, const char *first_word) {
  if (!strpbrk(text, digits) || cell_is_moment(text)) return false;
  return !strncasecmp(text, "0x", 2) || has_decimal(text) || has_name(text) ||
         has_unit(text, first_word);
}

void census_add_text(census *c, const char *text, size_t rows) {
  double value;
  if (cell_read(text, MARK_POINT, &value) != CELL_WORD) {
    census_add_number(c, value, rows);
    return;
  }
  c->words += rows;
  if (!c->distinct_words++) c->first_word = text;
  if (!is_dressed(text, c->first_word)) return;
  c->dressed += rows;
  if (!c->first_dressed) c->first_dressed = text;
}

static bool words_are_meant(const census *c) {
  bool one_word = c->distinct_words == 1, few_numbers = c->distinct_numbers <= CENSUS_FEW;
  if (one_word && (c->has_fractions || !few_numbers)) return false; // it stands for a lost reading
  if (c->words > c->numbers) return true;
  if (c->has_fractions || c->words < LEAST_MEANT_ROWS) return false;
  if (c->words * MEANT_ONE_IN < c->words + c->numbers) return false;
  return few_numbers || c->distinct_words > CENSUS_FEW; // 2, 3, 4 and 5more, or ticket codes
}

column_kind census_judge(const census *c) {
  if (!c->words) return COLUMN_NUMBERS;
  if (!words_are_meant(c)) return COLUMN_STRAY_WORD;
  bool varied = c->distinct_words > CENSUS_FEW / 2 ||
                (c->distinct_words > CENSUS_FEW / 4 && 2 * c->distinct_words > c->words);
  return varied && 2 * c->dressed > c->words ? COLUMN_DRESSED_NUMBERS : COLUMN_WORDS;
}
