// A board's Verilated top, seen at its pins.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fpga_model fpga_model;

typedef enum { CORE_CLOCK, LINK_CLOCK, FIFO_CLOCK, CLOCKS } fpga_clock;

typedef struct {
  bool uart_rx, rxf_n, txe_n;
  uint8_t data;
} fpga_inputs;

typedef struct {
  bool uart_tx, rd_n, wr_n, oe_n, siwu_n;
  bool drives_data;
  uint8_t data;
  bool core_awake; // no pin: when false, an edge of the core's clock would change nothing
} fpga_outputs;

// As it is just after configuration.
fpga_model *fpga_create(fpga_outputs *out);
void fpga_destroy(fpga_model *self);
uint32_t fpga_clock_hz(const fpga_model *self, fpga_clock clock);
// One rising edge.
void fpga_tick(fpga_model *self, fpga_clock clock, const fpga_inputs *in, fpga_outputs *out);

#ifdef __cplusplus
}
#endif
