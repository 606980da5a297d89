// Step votes for a table of one class, which gives boosting nothing to tell apart. They add up to
// the logarithm of each feature's density, so a row loses for every value that is rare. Margin
// votes learn how the features go together, but hardly see how rare each value is.
#pragma once

#include "train/boost/step_votes.h"
#include "train/gradient/fold.h"

// The logarithm becomes a staircase. This is the least stair for which the votes fit their budget.
double density_stair(const coded_table *table, step_budget budget);
// Adds votes of weight 1 while their budget lasts, and their sum for each held row to held_sums.
// With the bias, a row of the commonest values gets 0.
void density_fit(const fold *rows, const dendra_model *model, double stair, step_votes *votes,
                 float *held_sums);
