// How a table is written: its separator, its columns and their decimal marks.
#pragma once

#include "table/cell.h"
#include "table/header.h"
#include "table/spelling.h"
#include "table/splitter.h"

typedef struct {
  sample first_rows;
  size_t first_data; // an index into first_rows
  size_t top_line;   // of the header, or of the first row
  bool has_header;
  bool has_index;      // the first column is unnamed, as pandas and R write row names
  size_t width;        // every row has these columns,
  size_t most_cells;   // and up to this many cells, the rest being empty
  size_t filled_width; // the columns that are named, or filled in the first rows
  char **names;
  size_t name_count;
  decimal_mark *marks;
  char *number_marks; // for splitters
} layout;

// Reads until the layout is clear, and leaves the source at the first row of data. With `eager`, a
// slow pipe's first row is enough. *l starts all zero; call layout_free whatever this returns.
dendra_status layout_settle(layout *l, source *input, name_list expected, bool eager,
                            dendra_error *err);
// From now on, splitters give this column's plain numbers in place of their text.
void layout_expect_numbers(layout *l, size_t column);
void layout_start_splitter(const layout *l, splitter *split);
// splitter_next, refusing a ragged row. Bare separators are a row unless they are too few.
dendra_status layout_next(const layout *l, splitter *split, cursor *place, dendra_error *err);
void layout_free(layout *l);

static inline name_list layout_names(const layout *l) {
  return (name_list){(const char *const *)l->names, l->width};
}
