#include "train/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/rows.h"

dendra_status column_create(const dendra_table *table, sorted_column *out, dendra_error *err) {
  *out = (sorted_column){.table = table, .room = calloc(2 * table->rows.count, sizeof(double))};
  return out->room ? DENDRA_OK : fail_memory(err);
}

void column_release(sorted_column *self) { free(self->room); }

static uint64_t sort_key(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

// By radix: qsort would take longer than the training of a long table. Returns the sorted array.
static double *sort_values(double *from, double *to, size_t count) {
  uint64_t varying = 0;
  for (size_t i = 0; i < count; i++) varying |= sort_key(from[i]) ^ sort_key(from[0]);
  for (int shift = 0; shift < 64; shift += 8) {
    if (!(uint8_t)(varying >> shift)) continue;
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) starts[(uint8_t)(sort_key(from[i]) >> shift) + 1]++;
    for (int digit = 0; digit < UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++)
      to[starts[(uint8_t)(sort_key(from[i]) >> shift)]++] = from[i];
    double *sorted = to;
    to = from;
    from = sorted;
  }
  return from;
}

void column_load(sorted_column *self, size_t index, dendra_span within) {
  const dendra_rows *rows = &self->table->rows;
  self->index = index;
  self->count = self->gaps = 0;
  self->has_infinity = false;
  for (size_t row = 0; row < rows->count; row++) {
    double value = rows_value(rows, row, index);
    if (isfinite(value) && value >= within.low && value <= within.high)
      self->room[self->count++] = value;
    self->gaps += isnan(value) != 0;
    self->has_infinity |= isinf(value) != 0;
  }
  self->values = sort_values(self->room, self->room + rows->count, self->count);
}

size_t column_run_end(const sorted_column *self, size_t first) {
  size_t end = first;
  while (end < self->count && self->values[end] == self->values[first]) end++;
  return end;
}
