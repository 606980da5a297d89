#include "fpga.h"

#include "Vmodel.h"

struct fpga_model {
  VerilatedContext context;
  Vmodel top{&context};
};

static void read_outputs(const Vmodel &top, fpga_outputs *out) {
  out->uart_tx = top.uart_tx_o;
  out->rd_n = top.fifo_rd_n_o;
  out->wr_n = top.fifo_wr_n_o;
  out->oe_n = top.fifo_oe_n_o;
  out->siwu_n = top.fifo_siwu_n_o;
  out->drives_data = top.fifo_drive_o;
  out->data = top.fifo_data_o;
  out->core_awake = top.core_awake_o;
}

fpga_model *fpga_create(fpga_outputs *out) {
  auto *self = new fpga_model;
  self->top.eval();
  read_outputs(self->top, out);
  return self;
}

void fpga_destroy(fpga_model *self) { delete self; }

uint32_t fpga_clock_hz(const fpga_model *self, fpga_clock clock) {
  constexpr uint32_t clkout_hz = 60000000;
  if (clock == FIFO_CLOCK) return clkout_hz;
  return clock == CORE_CLOCK ? self->top.core_hz_o : self->top.link_hz_o;
}

void fpga_tick(fpga_model *self, fpga_clock clock, const fpga_inputs *in, fpga_outputs *out) {
  Vmodel &top = self->top;
  CData *const pins[CLOCKS] = {&top.core_clk_i, &top.link_clk_i, &top.fifo_clk_i};
  // Nothing acts on a falling edge, so the last clock falls as another rises.
  if (*pins[clock]) {
    *pins[clock] = 0;
    top.eval();
  }
  top.core_clk_i = top.link_clk_i = top.fifo_clk_i = 0;
  *pins[clock] = 1;
  top.uart_rx_i = in->uart_rx;
  top.fifo_rxf_n_i = in->rxf_n;
  top.fifo_txe_n_i = in->txe_n;
  top.fifo_data_i = in->data;
  top.eval();
  read_outputs(top, out);
}
