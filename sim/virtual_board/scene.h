// What every part of the virtual bus shares: the user's settings, the time and the counts.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "support/random.h"

#define PS_PER_NS UINT64_C(1000)
#define PS_PER_US (1000 * PS_PER_NS)
#define PS_PER_MS (1000 * PS_PER_US)
#define PS_PER_SECOND (1000 * PS_PER_MS)

enum { NEVER = -1, BAD_USAGE = 2 };

// options.c describes each of these.
typedef struct {
  const char *board;
  char *const *command;
  char *beside, *report;
  double error_rate, double_rate, baud_error;
  long long seed;
  long long unplug_after, reset_after, stall_after; // bytes sent to the board, or NEVER
  long long unplug_at, fail_at;                     // USB transfers, or NEVER
  int latency_ms;
  int replug, blank, no_permission, glitches, fifo_gaps;
} bus_settings;

typedef struct {
  uint64_t bytes_to_board, bytes_from_board, transfers;
  uint64_t faults;            // bytes damaged, lost or doubled on purpose
  uint64_t fills;             // times that replies filled the chip
  uint64_t overruns;          // bytes lost to a full chip
  uint64_t pin_errors;        // broken UART frames from the FPGA, and breaches of the FIFO's rules
  uint64_t eeprom_writes;     // of words, which are not kept
  uint64_t stranger_requests; // to a device that is no board
} bus_tally;

typedef struct {
  bus_settings settings;
  bus_tally tally;
  random_source random;
  uint64_t now_ps;
} bus_scene;

// Ends the program on bad usage.
bus_settings settings_parse(int argc, char **argv);
