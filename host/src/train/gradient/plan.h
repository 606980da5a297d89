// Suits the network and its schedule to the table, with one rule for all tables.
#pragma once

#include "train/gradient/descent.h"

// The plan borrows the options' monitor.
dendra_status plan_make(const examples *all, const dendra_train_options *options, bool votes,
                        descent_plan *plan, dendra_error *err);
