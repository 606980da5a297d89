// Training on recordings: cut them into windows, pick the front end's features, and hand the table
// of those to an ordinary trainer.
#pragma once

#include "model/front.h"
#include "train/train.h"

// ---- channels.c ----

// Names the channels, and gives each the scale and offset that make 16-bit integers of its values.
dendra_status channels_fit(const dendra_table *samples, model_front *front, dendra_error *err);

// ---- bank.c ----

// Every feature that may be picked as it is, with a shift of 0. *out comes from malloc. It begins
// with each channel's movement, the sum of its steps, which is the base of its relative features.
dendra_status bank_list(const model_front *front, front_feature **out, size_t *count,
                        dendra_error *err);

// ---- levels.c ----

enum { FRONT_LEVELS = 32 };

// Merges a feature's codes until its values reach at most FRONT_LEVELS of them, which keeps the
// encoder's table small. The guard refuses the same values as before. The model must be finished.
void levels_merge(dendra_model *model, size_t feature);
