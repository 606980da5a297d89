// What lies behind a port: its pins, and an FPGA with its clocks.
#pragma once

#include "fifo_pins.h"
#include "uart_pins.h"

typedef struct {
  uint64_t period_ps, next_ps;
} oscillator;

typedef struct {
  ftdi_port *port;
  fpga_model *fpga; // NULL when nothing listens
  fpga_inputs in;
  fpga_outputs out;
  uart_pins uart;
  fifo_pins fifo;
  oscillator clocks[CLOCKS];
  unsigned quiet_clocks; // of the link, since anything happened
  uint64_t now_ps;
} circuit;

// Starts or restarts the FPGA; the chip's pins go on as they were.
void circuit_configure(circuit *self);
// Runs up to the scene's time.
void circuit_run(circuit *self);
