// Counts a simulated engine's clock cycles.
#pragma once

#include "device/fpga/link/link.h"

// Adds the cycles of the program that the session holds. The line is the session's own.
dendra_status sim_add_timing(link_session *session, transport *line, size_t row_size,
                             size_t answer_size, dendra_timing *sum, dendra_error *err);
