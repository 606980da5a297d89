// How large a model of rules is to be, and how much work goes into it.
#pragma once

#include "train/rules/grid.h"

typedef struct {
  size_t luts, pairs; // limits
  double least_price; // of a LUT, in cross-entropy a row; above 0 the limit need not be used up
  double reject;      // the share of the probes that may fall below the threshold
  size_t pool_rows;
  double real_share, stranger_share; // of the pool
  size_t window_rows, sample_rows;   // in the last sweep, which has the most
  unsigned sweeps;
} rules_plan;

dendra_status rules_check(const dendra_table *table, const dendra_train_options *options,
                          dendra_error *err);
rules_plan rules_plan_for(const dendra_table *table, const grid *coded,
                          const dendra_train_options *options);
