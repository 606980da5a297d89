// Orders nodes for the engine's pipeline, and gives their outputs registers.
#pragma once

#include "model/model.h"

// Balanced trees that fit a board need fewer idle steps than this in all.
enum { SCHEDULE_BALANCED_IDLE = 64 };

typedef struct {
  const model_node *node;         // NULL in an idle step
  uint8_t x_register, y_register; // for the operands that pop
  uint8_t target;
} schedule_step;

typedef struct {
  schedule_step *steps; // release with free, also after a failure
  size_t length;
} schedule;

// The roots of these trees come in order, and the last one ends the schedule.
dendra_status schedule_trees(const dendra_model *model, size_t first_tree, size_t tree_count,
                             schedule *out, dendra_error *err);
