// The search for the best rules that a budget allows.
#pragma once

#include "train/rules/draft.h"
#include "train/rules/pool.h"

// Finds the rules of each class, which start empty, and leaves them in the draft's model too, with
// its softmax scale. Their terms are the caller's to free, even after a failure.
dendra_status search_run(const rules_plan *plan, const pool *source, const draft *paper,
                         const dendra_train_options *options, rule_class *classes,
                         dendra_error *err);
