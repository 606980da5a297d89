// Seeded random tree models.
#pragma once

#include "support/random_model.h"

typedef struct {
  size_t features, classes;
  size_t nodes; // the most in a tree, beside those that join what is left on its stack
} tree_sizes;

// Bushes, chains and full stacks; coefficients that wrap and saturate; classes that tie.
dendra_model *random_trees(random_source *random, tree_sizes sizes);
// Requires the reference's bits of a device, on one random model and some random rows.
void expect_random_trees(dendra_device *device, tree_sizes sizes, size_t rows, uint64_t seed);
