// Learns how much each feature tells of a row's class. It is the scale of the feature in distances,
// chosen so that the rows nearest to a row are of its own class (neighbourhood components
// analysis).
#pragma once

#include "train/gradient/examples.h"

// Writes the table's relevance. `all` must be a set of its rows.
dendra_status relevance_learn(coded_table *table, const examples *all, uint64_t seed,
                              dendra_error *err);
