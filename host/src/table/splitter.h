// Cuts text into rows of cells.
#pragma once

#include <csv.h>

#include "table/source.h"
#include "table/words.h"

enum { MOST_COLUMNS = 2 * DENDRA_MAX_FEATURES };

typedef struct {
  double number;        // of a cell that was read as it was split; otherwise NaN
  uint32_t start, size; // of its text
} record_entry;

typedef struct {
  char *text; // the cells, each trimmed and ended by a NUL; WORD_KEY_BYTES more may be read
  record_entry *entries;
  size_t count, size; // cells, and bytes of text
  const char *start;  // in the source
  size_t line;
  bool has_content; // more than separators
} record;

static inline const char *record_cell(const record *row, size_t column) {
  return row->text + row->entries[column].start;
}

// How many cells there are up to the last one that is not empty.
size_t record_extent(const record *row);

typedef struct {
  record row;
  struct csv_parser parser;
  size_t text_room, entry_room;
  // Optional, by column: the decimal mark of plain numbers to read as they are split, or '\0'.
  char *number_marks;
  size_t marked_columns;
  const word_set *headings; // optional: lines to skip, as comments are
  size_t skipped_lines;
  char separator;
  bool merges_gaps;       // a run of separators is one
  bool keeps_blank_lines; // each is a row of one empty cell
  bool row_ended;
  enum { SPLIT_FINE, SPLIT_NO_MEMORY, SPLIT_LONG_CELL, SPLIT_WIDE_ROW } trouble;
} splitter;

static inline bool is_comment(const char *line) { return line[0] == '#' && line[1] == ' '; }

void splitter_init(splitter *s, char separator, bool merges_gaps);
// Puts the next row into s->row and passes it. When no whole row is left, s->row.count is 0. After
// a failure the cursor is at the start of the faulty row.
dendra_status splitter_next(splitter *s, cursor *place, dendra_error *err);
// Adds an empty cell to the row.
dendra_status splitter_pad(splitter *s, dendra_error *err);
void splitter_free(splitter *s);
