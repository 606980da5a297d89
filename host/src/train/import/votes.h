// The step votes of one output.
#pragma once

#include "model/model.h"
#include "train/import/walk.h"

// Adds them to the model's last neuron. They and *constant come to the sum of the leaves' levels.
dendra_status votes_add(const walk *trees, size_t output, double unit, dendra_model *model,
                        int64_t *constant, dendra_error *err);
