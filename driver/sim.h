// A Verilated design as a transport.
#pragma once

#include "link/link.h"
#include "sim_plugin.h"

// Loads NAME.so, which then stays in memory. DENDRA_EIO when there is no such file.
dendra_status sim_find_plugin(const char *name, const sim_plugin **out, dendra_error *err);

// Takes the waveform and the stall seed from the options.
dendra_status sim_line_open(const sim_plugin *plugin, const dendra_device_options *options,
                            transport **out, dendra_error *err);
// For a line from sim_line_open. The meter is borrowed until it is replaced by NULL.
void sim_line_set_meter(transport *line, sim_meter *meter);

// Adds the cycles of the program that the session holds. The line is the session's own.
dendra_status sim_add_timing(link_session *session, transport *line, size_t row_size,
                             size_t answer_size, dendra_timing *sum, dendra_error *err);
