// What a simulator plug-in offers. libdendra opens one at run time, and so needs no C++ itself.
#pragma once

#include <stdio.h>

#include "transport.h"

// The one symbol that a plug-in exports. Its number changes with this file.
#define SIM_PLUGIN_SYMBOL dendra_sim_plugin_1

// Notes the core's cycle at its ports. Meanwhile the link runs fast, and never pauses.
typedef struct {
  uint64_t first_row_byte; // 0 until one has gone in
  uint64_t *answer_ends;
  size_t answer_count, answer_room;
} sim_meter;

typedef struct sim_machine sim_machine;

typedef struct {
  // The waveform may be NULL, and stays the caller's. NULL when memory runs out.
  sim_machine *(*create)(FILE *waveform, uint64_t stall_seed);
  // Runs until all is sent, a reply has ended, or so many link clocks have passed, and returns how
  // many did. The meter may be NULL.
  uint64_t (*run)(sim_machine *machine, transport_traffic *traffic, uint64_t clocks,
                  sim_meter *meter);
  void (*destroy)(sim_machine *machine);
} sim_plugin;
