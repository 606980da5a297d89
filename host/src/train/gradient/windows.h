// The ring shows each dendrite a window of one sequence of features, and its neighbour the next
// window. Dendrites that read just their windows keep every cell busy.
#pragma once

#include "train/gradient/net.h"

// Improves the sequence, and the order of each class's dendrites, so that the windows hold the
// pairs that matter. The dendrites keep their pairs.
dendra_status windows_choose(dendrite_net *net, size_t sweeps, random_source *random,
                             dendra_error *err);
