// The trees' thresholds as the cuts of a model's features.
#pragma once

#include "model/model.h"
#include "train/import/walk.h"

// Gives every split its feature and boundary, and adds a feature wherever a column needs another.
// If they are `guarded`, each column's first feature refuses what is past the column's limits.
dendra_status splits_place(walk *trees, bool guarded, dendra_model *model, dendra_error *err);
