// Seeded random front ends, and signals for them.
#pragma once

#include "model/front.h"
#include "support/random_model.h"

// Gives the model a front end with every filter and pool, and a hop of up to twice the window.
void random_front(random_source *random, dendra_model *model, size_t channels, size_t window);
// `count` samples in stretches of noise, silence, slow waves and full-scale squares. Free it.
int16_t *random_signal(random_source *random, size_t channels, size_t count);
// The runtime's rows for a recording, one after another. Free them.
int16_t *front_rows(const model_front *front, const int16_t *samples, size_t count, size_t *rows);
