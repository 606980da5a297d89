// Builds a model's neurons from what was trained: their votes, their thresholds and their scales.
#pragma once

#include "train/vote/search.h"

// `steps` may be empty, and is rounded in place. Tells the monitor how the held-out rows fared.
dendra_status somas_build(const validation *folds, const choice *chosen, step_votes *steps,
                          char *const *class_names, dendra_model *model, dendra_error *err);
