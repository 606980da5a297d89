// Measures how much each column moves a model's answers.
#pragma once

#include "train/train.h"

// Sets the columns' importance in a model of dendrites that has no hidden neurons. A column's share
// is the mean square by which the winner's lead changes when its value comes from another row.
dendra_status importance_measure(const dendra_table *table, dendra_model *model, dendra_error *err);
