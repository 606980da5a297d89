// What the text of one cell means.
#pragma once

#include <math.h>
#include <string.h>

#include "dendra.h"

// The decimal marks that a table has been seen to use. They decide only cells with two meanings.
typedef enum {
  MARK_UNSEEN, // 1.234 is a decimal, and 1,234 is ambiguous
  MARK_POINT,
  MARK_COMMA,
  MARK_BOTH = MARK_POINT | MARK_COMMA, // both are ambiguous
  MARK_EITHER                          // both are decimals
} decimal_mark;

typedef enum {
  CELL_NUMBER,
  CELL_MISSING,
  CELL_WORD,
  CELL_AMBIGUOUS // such as 1,234 when nothing tells a decimal from a thousand
} cell_kind;

bool cell_is_missing(const char *text);
// "True" or "False", as pandas spells them, for those words in any usual case; otherwise NULL.
const char *cell_truth(const char *text);
// The mark with which a plain number means what it says. Where none does, it is a character that
// no number has, so that only whole numbers are plain.
char cell_plain_mark(decimal_mark mark);
// *value is the nearest double to a number, and otherwise NaN.
cell_kind cell_read(const char *text, decimal_mark mark, double *value);
bool cell_is_number(const char *text);
// Whether the cell is a date, a time of day or both, in any usual form.
bool cell_is_moment(const char *text);

// A cell's value under each decimal mark; NaN where it is no number.
typedef struct {
  double point, comma;
} readings;

readings cell_readings(const char *text);

// The mark that a cell proves, if any.
static inline decimal_mark readings_proof(readings as) {
  if (isnan(as.point) == isnan(as.comma)) return MARK_UNSEEN;
  return isnan(as.point) ? MARK_COMMA : MARK_POINT;
}

static inline bool readings_differ(readings as) { return islessgreater(as.point, as.comma); }

// The mark that a cell with two meanings holds.
static inline decimal_mark cell_held_mark(const char *text) {
  return strchr(text, ',') ? MARK_COMMA : MARK_POINT;
}

// The failure for a word, an infinity or an ambiguous number where a number must stand.
dendra_status cell_refuse(const char *text, size_t line, const char *column, dendra_error *err);
