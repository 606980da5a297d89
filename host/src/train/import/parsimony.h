// Gives every node of a tree a level, so that a node needs a vote only where it differs from its
// parent. Such a box is simpler than a leaf's, and leaves of one level often share it.
#pragma once

#include "train/import/levels.h"

// Writes the term's levels at its nodes' own indices, chosen so that the boxes have the fewest
// sides.
dendra_status parsimony_levels(const walk *trees, term t, double unit, int32_t *levels,
                               dendra_error *err);
