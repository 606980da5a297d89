// Estimates the four-input LUTs of a model that is frozen into logic and reads codes.
#pragma once

#include "model/model.h"

// What one more of each part costs, as fitted to the gates that an export builds.
static const float LOGIC_CUT_LUTS = 0.85F;  // a comparator of four bits
static const float LOGIC_TEST_LUTS = 0.35F; // an input to a tree of gates
static const float LOGIC_VOTE_LUTS = 1.4F;  // a bit to add

// Of a model of step votes alone, finished or not. With no dendrites it is 0.
dendra_status logic_cost(const dendra_model *model, size_t *luts, dendra_error *err);

// The end of the run of votes, from dendrite `first` up to at most `limit`, of which no more than
// one is ever cast. Such rivals, like the leaves of a tree, need no adder between them.
size_t logic_rivals_end(const dendra_model *model, size_t first, size_t limit);
