// The chip's UART, bit by bit, on a baud clock that is unrelated to the FPGA's clocks.
#pragma once

#include "port.h"

typedef struct {
  uint64_t next_ps; // of the next bit
  unsigned bits, bits_left;
} shift_register;

typedef struct {
  shift_register sending, receiving;
  bool low; // the line to the FPGA
} uart_pins;

// Brings both directions up to a time, and gives the level of the FPGA's RX pin.
bool uart_step(uart_pins *self, ftdi_port *port, uint64_t now_ps, bool tx_level);
bool uart_is_active(const uart_pins *self, const ftdi_port *port);
