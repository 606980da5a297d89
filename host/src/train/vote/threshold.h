// Places the threshold below which a row is rejected.
#pragma once

#include "train/vote/validation.h"

// The total below which a share `rate` of new rows is expected, from the best totals of held-out
// rows, which it sorts. Minus infinity if the rate is 0 or the rows are too few to tell.
double threshold_place(float *totals, size_t count, double rate);
// The rate to aim at. It is less than the one asked for where the held-out rows can tell little.
double threshold_safe_rate(const validation *folds, double rate);
// The share of its height that a threshold may keep. It is small when few groups were held out.
double threshold_trust(const held_rows *held);
// Lowers a threshold, if need be, until the model's best score is below it for no more than `rate`
// of the table's own rows.
dendra_status threshold_limit(const dendra_model *model, const coded_table *table, double rate,
                              double *threshold, dendra_error *err);
