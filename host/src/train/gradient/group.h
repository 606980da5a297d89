// A few rows of a table, and how far each of them is from another row.
#pragma once

#include "train/gradient/examples.h"
#include "train/gradient/kernels.h"

enum { GROUP_ROWS = 1024 };

typedef struct {
  const uint8_t *rows[GROUP_ROWS];
  float distances[GROUP_ROWS]; // squared, with each feature scaled by its relevance
  size_t count;
} group;

static inline void group_gather(group *self, const coded_table *table, const uint32_t *rows,
                                size_t count) {
  self->count = count;
  for (size_t i = 0; i < count; i++) self->rows[i] = coded_row(table, rows[i]);
}

static inline void group_measure(group *self, const coded_table *table, uint32_t row) {
  SIMD_PICK(kernel_distances)
  (coded_row(table, row), self->rows, self->count, table->stride, table->relevance,
   self->distances);
}
