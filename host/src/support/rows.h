// Reading the caller's matrices.
#pragma once

#include "dendra.h"

static inline size_t format_size(dendra_format format) {
  return format == DENDRA_DOUBLES ? sizeof(double) : format == DENDRA_FLOATS ? sizeof(float) : 1;
}

// Rows first to first + count, with both strides written out.
static inline dendra_rows rows_slice(const dendra_rows *rows, size_t first, size_t count) {
  dendra_rows slice = *rows;
  if (!slice.row_stride && !slice.column_stride) {
    slice.column_stride = (ptrdiff_t)format_size(slice.format);
    slice.row_stride = slice.column_stride * (ptrdiff_t)slice.columns;
  }
  if (first) slice.data = (const char *)slice.data + (ptrdiff_t)first * slice.row_stride;
  slice.count = count;
  return slice;
}

// These two need the strides written out.
static inline const void *rows_cell(const dendra_rows *rows, size_t row, size_t column) {
  return (const char *)rows->data + (ptrdiff_t)row * rows->row_stride +
         (ptrdiff_t)column * rows->column_stride;
}

static inline double rows_value(const dendra_rows *rows, size_t row, size_t column) {
  const void *cell = rows_cell(rows, row, column);
  if (rows->format == DENDRA_DOUBLES) return *(const double *)cell;
  return rows->format == DENDRA_FLOATS ? *(const float *)cell : (double)*(const uint8_t *)cell;
}
