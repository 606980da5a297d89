// The first rows of a table, split at the separator that suits them best.
#pragma once

#include "table/names.h"
#include "table/source.h"

enum { SAMPLE_ROWS = 128 };

typedef struct {
  const char **cells;
  size_t count;           // 0 for a line that cannot be split
  size_t extent;          // cells up to the last that is not empty
  size_t filled, numbers; // cells of each kind
  cursor start, after;    // valid until the source is read again
  const char *text;       // likewise; the row itself, after any blank lines and comments
  size_t line;
} sample_row;

typedef struct {
  char separator;
  bool merges_gaps;
  cursor start; // valid until the source is read again
  sample_row rows[SAMPLE_ROWS];
  size_t count;
  size_t usual_count, usual_rows; // the commonest number of cells, and the rows that have it
  size_t usual_extent;            // the furthest that any of those rows is filled
  dendra_status fault;            // of the first line that cannot be split
  dendra_error why;
} sample;

// Replaces *s, which may be all zero.
dendra_status sample_take(sample *s, cursor text, dendra_error *err);
void sample_free(sample *s);

// A row that is too short has gaps.
static inline const char *sample_cell(const sample *s, size_t row, size_t column) {
  return column < s->rows[row].count ? s->rows[row].cells[column] : "";
}
