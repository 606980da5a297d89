// How a table is written: its separator, its header and its columns.
#pragma once

#include "table/cell.h"
#include "table/header.h"
#include "table/spelling.h"
#include "table/splitter.h"

typedef struct {
  sample first_rows;
  header top;
  size_t first_data;   // an index into first_rows
  size_t top_line;     // of the header, or of the first row
  bool has_index;      // the first column is unnamed, as pandas and R write row names
  bool has_remarks;    // the last column is for comments, and a row may leave it off
  size_t width;        // every row has these columns,
  size_t most_cells;   // and up to this many cells, the rest being empty
  size_t filled_width; // the columns that are named, or filled in the first rows
  char **names;
  size_t name_count;
  word_set headings; // the lines of the title and the header
} layout;

// Reads until the layout is clear, and leaves the source at the first row of data. With `eager`, a
// slow pipe's first row is enough. *l starts all zero; call layout_free whatever this returns.
dendra_status layout_settle(layout *l, source *input, name_list expected, bool eager,
                            dendra_error *err);
// Takes the header for the first row of data after all.
dendra_status layout_drop_header(layout *l, source *input, dendra_error *err);
// The splitter has a number mark for each column, all unset. Free it whatever this returns.
dendra_status layout_start_splitter(const layout *l, splitter *split, dendra_error *err);
// splitter_next, refusing a ragged row. Bare separators are a row unless they are too few.
dendra_status layout_next(const layout *l, splitter *split, cursor *place, dendra_error *err);
void layout_free(layout *l);

static inline name_list layout_names(const layout *l) {
  return (name_list){(const char *const *)l->names, l->width};
}

static inline void layout_note_skipped(const source *input, size_t lines) {
  if (lines) source_note(input, "comments and repeated headers skipped: %zu", lines);
}
