// Choosing the trees' size and leaves for a table.
#pragma once

#include "table/table.h"
#include "train/bell/forest.h"

// Makes one tree a class, in the options' shape or else balanced over the columns that tell most
// about that class. codes holds the table, row by row.
dendra_status forest_grow(const dendra_table *table, const uint8_t *codes,
                          const dendra_train_options *options, const dendra_model *model,
                          random_source *random, forest *out, dendra_error *err);
