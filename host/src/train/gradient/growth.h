// Where dendrites start, and which features they read.
#pragma once

#include "train/gradient/net.h"

// The blocks in which a dendrite tries features out.
size_t growth_blocks(const coded_table *table);
// Starts afresh: shares the dendrites among the classes, and puts each around a row. Classes and
// rows get more of them for their errors, of which there is one for each example.
dendra_status growth_seed(dendrite_net *net, const examples *set, const float *errors,
                          random_source *random, dendra_error *err);
// Keeps the pairs in each dendrite's fitted window. With `final` that is all; otherwise the others
// make way for features that it has yet to try.
dendra_status growth_prune(dendrite_net *net, const examples *set, bool final,
                           random_source *random, dendra_error *err);
