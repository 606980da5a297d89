// A Verilated design as a transport.
#pragma once

#include "sim_plugin.h"

// Loads NAME.so, which then stays in memory. DENDRA_EIO when there is no such file.
dendra_status sim_find_plugin(const char *name, const sim_plugin **out, dendra_error *err);

// Takes the waveform and the stall seed from the options.
dendra_status sim_line_open(const sim_plugin *plugin, const dendra_device_options *options,
                            transport **out, dendra_error *err);
// For a line from sim_line_open. The meter is borrowed until it is replaced by NULL.
void sim_line_set_meter(transport *line, sim_meter *meter);
