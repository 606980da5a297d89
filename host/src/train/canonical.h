// A short table's model depends on its rows alone: not on their order, and not on whether a row
// stands three times or weighs 3. A longer table keeps its order, which may carry drift.
#pragma once

#include "table/table.h"

enum { CANONICAL_ROWS = 256 };

typedef struct {
  dendra_table table; // borrows the names of the original, and all of it if that is long
  double *values;
  uint32_t labels[CANONICAL_ROWS];
  double targets[CANONICAL_ROWS], weights[CANONICAL_ROWS];
} canonical_table;

// Release *out even after a failure.
dendra_status canonical_make(const dendra_table *table, canonical_table *out, dendra_error *err);
void canonical_release(canonical_table *canonical);
