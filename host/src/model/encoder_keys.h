// For encoder_wide.c: reads a run of rows, a few columns at a time, as keys. A value's key is its
// nearest float.
#pragma once

#include <sys/param.h>

#include "model/encoder_search.h"
#include "model/encoder_usual.h"
#include "support/rows.h"

enum {
  RUN_VECTORS = 8, // enough independent searches to keep a processor busy
  RUN = RUN_VECTORS * FLOAT_LANES,
  CACHE_LINE = 64
};

// Past the run's last row they repeat earlier ones.
typedef union {
  floats vectors[RUN_VECTORS];
  float each[RUN];
} run_keys;

SIMD_INLINE simde__m128 band_keys(const dendra_rows *band, size_t row) {
  const void *cells = rows_cell(band, row, 0);
  if (band->format == DENDRA_FLOATS) return simde_mm_loadu_ps(cells);
  return simde_mm256_cvtpd_ps(simde_mm256_loadu_pd(cells));
}

// Reads a vector's worth of rows from `top` on. Any past the first `count` repeat the last.
SIMD_INLINE ints transpose_band(dendra_rows band, size_t top, size_t count, floats gains,
                                floats offsets, run_keys keys[BAND]) {
  band.data = rows_cell(&band, top, 0);
  floats lines[BAND];
  ints bits = {0};
  for (size_t i = 0; i < BAND; i++) {
    simde__m128 quads[FLOAT_LANES / BAND];
    for (size_t q = 0; q < FLOAT_LANES / BAND; q++)
      quads[q] = band_keys(&band, MIN(BAND * q + i, count - 1));
    lines[i] = join_quads(quads);
    bits |= unusual_bits(lines[i], gains, offsets);
  }
  transpose_quads(lines);
  for (size_t c = 0; c < BAND; c++) keys[c].vectors[top / FLOAT_LANES] = lines[c];
  return bits;
}

SIMD_INLINE unsigned read_across(const dendra_rows *band, const float *gains, const float *offsets,
                                 run_keys keys[BAND]) {
  floats gain = (floats)load_table(gains), offset = (floats)load_table(offsets);
  ints bits = {0};
  size_t top = 0;
#pragma GCC unroll 1
  for (; top + FLOAT_LANES <= band->count; top += FLOAT_LANES)
    bits |= transpose_band(*band, top, FLOAT_LANES, gain, offset, keys);
  if (top < band->count) bits |= transpose_band(*band, top, band->count - top, gain, offset, keys);
  unsigned lanes = unusual_lanes(bits);
  for (size_t half = FLOAT_LANES / 2; half >= BAND; half /= 2) lanes |= lanes >> half;
  return lanes;
}

SIMD_INLINE void read_column(dendra_rows band, size_t column, ptrdiff_t row_stride,
                             float *restrict keys) {
  band.row_stride = row_stride;
  for (size_t row = 0; row < band.count; row++) keys[row] = (float)rows_value(&band, row, column);
}

SIMD_INLINE bool read_down(const dendra_rows *band, size_t column, float gain, float offset,
                           run_keys *keys) {
  ptrdiff_t size = (ptrdiff_t)format_size(band->format);
  if (band->row_stride == size) read_column(*band, column, size, keys->each); // in vectors
  else read_column(*band, column, band->row_stride, keys->each);
  for (size_t row = band->count; row % FLOAT_LANES; row++) keys->each[row] = keys->each[0];
  ints bits = {0};
  for (size_t v = 0; v < howmany(band->count, FLOAT_LANES); v++)
    bits |= unusual_bits(keys->vectors[v], all_floats(gain), all_floats(offset));
  return unusual_lanes(bits);
}

// Bit c of the result tells whether column c has an unusual key.
SIMD_INLINE unsigned read_keys(const dendra_rows *band, const float *gains, const float *offsets,
                               run_keys keys[BAND]) {
  unsigned unusual = 0;
  if (band->columns == BAND && band->column_stride == (ptrdiff_t)format_size(band->format))
    unusual = read_across(band, gains, offsets, keys);
  else
    for (size_t c = 0; c < band->columns; c++)
      unusual |= (unsigned)read_down(band, c, gains[c], offsets[c], &keys[c]) << c;
  for (size_t v = howmany(band->count, FLOAT_LANES); v < RUN_VECTORS; v++)
    for (size_t c = 0; c < band->columns; c++) keys[c].vectors[v] = keys[c].vectors[0];
  return unusual;
}

SIMD_INLINE bool keys_are_exact(const dendra_rows *column, const run_keys *keys) {
  if (column->format == DENDRA_FLOATS) return true;
  typedef VECTOR_OF(double) doubles;
  enum { LANES = VECTOR_BYTES / sizeof(double) };
  longs differences = {0};
  size_t row = 0;
  for (; row + LANES <= column->count; row += LANES) {
    doubles values, widened;
    for (size_t i = 0; i < LANES; i++) values[i] = rows_value(column, row + i, 0);
    for (size_t i = 0; i < LANES; i++) widened[i] = keys->each[row + i];
    differences |= (longs)values ^ (longs)widened;
  }
  bool exact = !sign_bits((bytes)((bytes)differences != 0));
  for (; row < column->count; row++) exact &= rows_value(column, row, 0) == keys->each[row];
  return exact;
}

// The processor does not foresee a walk across a table's grain. So with each column, this fetches
// one column's share of the next run, in the order of memory.
SIMD_INLINE void fetch_ahead(const dendra_rows *run, size_t column) {
  size_t share = run->row_stride > run->column_stride ? column * RUN : column;
  uintptr_t next = (uintptr_t)run->data + RUN * run->row_stride + share * run->column_stride;
  for (size_t byte = 0; byte < RUN * format_size(run->format); byte += CACHE_LINE)
    fetch_soon(next + byte, false);
}
