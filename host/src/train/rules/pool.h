// The rows that the rules learn from: the table's own, many more made up between them, and
// strangers that belong to no class. They are in random order, so any part is a fair sample.
#pragma once

#include "train/rules/plan.h"
#include "train/rules/sheet.h"
#include "train/rules/teacher.h"
#include "train/rules/variants.h"

enum { PROBE_ROWS = 16384 };

typedef struct {
  sheet rows;
  size_t count, classes;
  uint8_t *targets; // by class, then by row: the row's share in it, out of CERTAIN
  bool *strangers, has_strangers;
  sheet probes; // stand in for new rows of the known classes, and are never learnt
} pool;

// After a failure, release the pool all the same.
dendra_status pool_create(const rules_plan *plan, variants *maker, teacher *tutor,
                          const dendra_monitor *monitor, pool *out, dendra_error *err);
void pool_release(pool *self);
