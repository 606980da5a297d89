// Cuts text into rows of cells with libcsv.
#pragma once

#include <csv.h>

#include "table/source.h"

enum { MOST_COLUMNS = 2 * DENDRA_MAX_FEATURES };

typedef struct {
  char *text; // every cell, trimmed and ended by a NUL
  size_t *starts;
  size_t count, size; // cells, and bytes of text
  size_t line;
} record;

static inline const char *record_cell(const record *row, size_t column) {
  return row->text + row->starts[column];
}

// How many cells there are up to the last one that is not empty.
size_t record_extent(const record *row);

typedef struct {
  record row;
  struct csv_parser parser;
  size_t text_room, starts_room;
  bool merges_gaps; // a run of spaces is one separator
  bool row_ended, has_content;
  enum { SPLIT_FINE, SPLIT_NO_MEMORY, SPLIT_LONG_CELL, SPLIT_WIDE_ROW } trouble;
} splitter;

void splitter_init(splitter *s, char separator);
// Puts the next row that is not blank into s->row and passes it. When no whole row is left,
// s->row.count is 0. After a failure the cursor is at the start of the faulty row.
dendra_status splitter_next(splitter *s, cursor *place, dendra_error *err);
void splitter_free(splitter *s);
