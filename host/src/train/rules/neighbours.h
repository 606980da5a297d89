// Each row's nearest rows, of any class.
#pragma once

#include "support/random.h"
#include "support/simd.h"
#include "train/rules/grid.h"

enum { NEAR_ROWS = 16 };

// Nearest first. A row stands in for those that it lacks.
typedef struct {
  uint32_t rows[NEAR_ROWS];
} near_rows;

// Writes a list for each row. A long table is searched in random groups, which bounds the time.
dendra_status near_rows_find(const grid *table, random_source *random, unsigned threads,
                             near_rows *out, dendra_error *err);

SIMD_DECLARE(near_rows, near_rows_among, const grid *table, uint32_t row, const uint32_t *others,
             size_t count);
