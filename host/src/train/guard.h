// Sets the guard, which rejects a row with a far-out value, a new word or a new gap.
//
// Each rule is tried on the training rows, as if each had been held out in turn. While the rules
// together would reject more of them than the guard's share of the budget, the costliest gives way.
#pragma once

#include "model/model.h"
#include "table/table.h"

// Sets the span, limits and new_word of each of the model's columns, which are the table's. With a
// rate of DENDRA_REJECT_OFF the limits refuse nothing. *rate becomes what is left for a threshold.
// For a model that `recalls` its training rows, only the wildest values count as faulty readings.
dendra_status guard_fit(const dendra_table *table, double *rate, bool recalls,
                        const dendra_monitor *monitor, dendra_model *model, dendra_error *err);

// Refuses a table in which a number to learn is wild, as a logger's -9999 is.
dendra_status guard_check_targets(const dendra_table *table, dendra_error *err);

// Tells the user of training values that lie outside the model's limits.
void guard_note_strays(const dendra_table *table, const dendra_model *model,
                       const dendra_monitor *monitor);

// Encloses a feature's cuts in its column's limits, and gives it a stand-in. The codes that it has
// so far, the one for a gap among them, must lie from 1 to 254: the guard takes one on either side.
dendra_status guard_enclose(dendra_model *model, size_t feature, dendra_error *err);
