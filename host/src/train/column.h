// One column of a training table, with its finite values in order.
#pragma once

#include <float.h>
#include <math.h>

#include "model/reference.h"
#include "support/rows.h"
#include "table/table.h"

typedef struct {
  const dendra_table *table;
  size_t index;
  const double *values; // sorted
  size_t count, gaps;
  bool has_infinity;
  double *room;
} sorted_column;

// One of these serves each column in turn. Release it even after a failure.
dendra_status column_create(const dendra_table *table, sorted_column *out, dendra_error *err);
void column_release(sorted_column *self);

// Takes the column's finite values that lie within the span.
void column_load(sorted_column *self, size_t index, dendra_span within);
// The place after the last copy of values[first].
size_t column_run_end(const sorted_column *self, size_t first);

// The code that the dendrites see for a row's cell: a stand-in, if the guard refuses its value.
static inline uint8_t column_code(const dendra_table *table, const model_feature *feature,
                                  size_t row) {
  uint8_t code = reference_code(feature, rows_value(&table->rows, row, feature->column));
  guard_admits(&code, feature->lowest, feature->highest, feature->stand_in);
  return code;
}

static inline double finite_double(long double value) {
  return (double)fminl(fmaxl(value, -DBL_MAX), DBL_MAX);
}
