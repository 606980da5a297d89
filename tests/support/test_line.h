// A serial line to the echo engine, in simulated time, with a USB chip's buffer and every fault.
#pragma once

#include "device/fpga/link/link.h"
#include "support/random.h"

typedef enum { TO_BOARD, TO_HOST, DIRECTIONS } line_direction;
typedef enum { FAULT_NONE, FAULT_DAMAGE, FAULT_LOSS, FAULT_DOUBLE, FAULT_ZERO, FAULTS } line_fault;

typedef struct {
  size_t bytes_per_second;
  size_t chip_buffer;  // replies that find it full are lost
  uint64_t latency_ns; // between the chip's deliveries
} line_speed;

extern const line_speed FT2232H_SPEED, FT231X_SPEED;

// A test may change these at any time. Counts of bytes are those of `moved`; 0 means never.
typedef struct {
  double error_rate[DIRECTIONS];
  size_t fault_at[DIRECTIONS];
  line_fault fault;
  size_t reset_at, unplug_at, stall_at; // after so many bytes to the board
  uint64_t stall_ns;
  bool mute;

  size_t moved[DIRECTIONS], overruns; // results
} line_controls;

// The controls must outlive the line. Closing it leaves *controls readable.
transport *test_line_open(line_speed speed, line_controls *controls, uint64_t seed);
// Queues bytes as if an earlier program had left them.
void test_line_inject(transport *line, line_direction direction, const uint8_t *bytes, size_t size);
// The line stays open through one more close, as a board outlives the program that used it.
void test_line_retain(transport *line);
