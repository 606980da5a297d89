// The chip's synchronous 245 FIFO, an edge of CLKOUT at a time.
#pragma once

#include "fpga.h"
#include "port.h"

// One direction's flag also rises for a moment in the midst of traffic.
typedef struct {
  unsigned moved;  // bytes since the last pause
  unsigned pauses; // so far
  unsigned clocks_left;
} fifo_pause;

typedef struct {
  fifo_pause reading, writing;
  bool output_was_enabled;
} fifo_pins;

// Acts on the pins as they stood before an edge, and sets the chip's for after it. True if a byte
// moved.
bool fifo_step(fifo_pins *self, ftdi_port *port, const fpga_outputs *fpga, fpga_inputs *pins);
// Whether RXF# or TXE# is about to change.
bool fifo_is_active(const ftdi_port *port, const fpga_inputs *pins);
