// Clock edges that can change nothing are left out: the core's while it waits for the line, and all
// of them once the line has long been silent. Only the LEDs would notice.
#include "circuit.h"

enum { SETTLING_CLOCKS = 4096 }; // longer than any timer of the link or the FIFO

void circuit_configure(circuit *self) {
  fpga_destroy(self->fpga);
  self->fpga = fpga_create(&self->out);
  self->in = (fpga_inputs){.uart_rx = true, .rxf_n = true, .txe_n = true};
  self->quiet_clocks = 0;
  for (fpga_clock clock = 0; clock < CLOCKS; clock++)
    self->clocks[clock].period_ps = PS_PER_SECOND / fpga_clock_hz(self->fpga, clock);
}

// A clock that was left out resumes in its old phase.
static uint64_t next_edge(oscillator *clock, uint64_t now_ps) {
  if (clock->next_ps < now_ps)
    clock->next_ps += ((now_ps - clock->next_ps - 1) / clock->period_ps + 1) * clock->period_ps;
  return clock->next_ps;
}

static fpga_clock next_clock(circuit *self, bool clkout_runs) {
  fpga_clock first = LINK_CLOCK;
  uint64_t first_ps = next_edge(&self->clocks[LINK_CLOCK], self->now_ps);
  if (self->out.core_awake && next_edge(&self->clocks[CORE_CLOCK], self->now_ps) < first_ps)
    first_ps = self->clocks[first = CORE_CLOCK].next_ps;
  if (clkout_runs && next_edge(&self->clocks[FIFO_CLOCK], self->now_ps) < first_ps)
    first = FIFO_CLOCK;
  return first;
}

static bool pins_are_active(const circuit *self) {
  return self->port->fifo_eeprom ? fifo_is_active(self->port, &self->in)
                                 : uart_is_active(&self->uart, self->port);
}

static void tick(circuit *self, fpga_clock clock) {
  if (clock == LINK_CLOCK && !self->port->fifo_eeprom)
    self->in.uart_rx = uart_step(&self->uart, self->port, self->now_ps, self->out.uart_tx);
  fpga_outputs before = self->out;
  fpga_tick(self->fpga, clock, &self->in, &self->out);
  bool moved = clock == FIFO_CLOCK && fifo_step(&self->fifo, self->port, &before, &self->in);
  if (moved || self->out.core_awake || pins_are_active(self)) self->quiet_clocks = 0;
  else if (clock == LINK_CLOCK) self->quiet_clocks++;
}

void circuit_run(circuit *self) {
  uint64_t until_ps = self->port->scene->now_ps;
  bool clkout_runs = port_is_sync_fifo(self->port);
  if (!self->fpga) uart_step(&self->uart, self->port, until_ps, true);
  else if (pins_are_active(self)) self->quiet_clocks = 0;
  while (self->fpga && self->quiet_clocks < SETTLING_CLOCKS) {
    fpga_clock clock = next_clock(self, clkout_runs);
    if (self->clocks[clock].next_ps > until_ps) break;
    self->now_ps = self->clocks[clock].next_ps;
    self->clocks[clock].next_ps += self->clocks[clock].period_ps;
    tick(self, clock);
  }
  self->now_ps = until_ps;
}
