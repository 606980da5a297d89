// Which of a table's first rows, if any, names its columns.
#pragma once

#include "table/sample.h"

typedef struct {
  size_t row;      // the header, or without one the first row of data; all above it is a title
  bool exists;     // whether that row is a header
  bool recognised; // it has every expected name
  bool is_short;   // it lacks a cell above a column of row names, as R's write.table leaves it
} header;

// The sample must have a row.
dendra_status header_find(const sample *s, name_list expected, header *out, dendra_error *err);
