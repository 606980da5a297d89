// What the text of one cell means.
#pragma once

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
// The mark with which a plain number means what it says; '\0' when there is none.
char cell_plain_mark(decimal_mark mark);
// *value is the nearest double to a number, and otherwise NaN.
cell_kind cell_read(const char *text, decimal_mark mark, double *value);
bool cell_is_number(const char *text);
// Whether the cell is a date, a time of day or both, in any usual form.
bool cell_is_moment(const char *text);
// The mark that this cell proves, if any.
decimal_mark cell_mark(const char *text);
// The failure for a word or an ambiguous number where a number must stand.
dendra_status cell_refuse(const char *text, size_t line, const char *column, dendra_error *err);
