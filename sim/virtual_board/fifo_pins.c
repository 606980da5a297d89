#include "fifo_pins.h"

enum {
  PACKET_PAUSE_CLOCKS = 10, // as an FT232H pauses between packets
  LONGEST_BURST = 67,       // with --fifo-gaps; the two have no common factor, so they meet in
  LONGEST_GAP = 8           // every combination
};

static bool is_paused(fifo_pause *pause, const ftdi_port *port, bool moved, unsigned packet_bytes) {
  bool gaps = port->scene->settings.fifo_gaps;
  if (pause->clocks_left) pause->clocks_left--;
  if (moved && ++pause->moved >= (gaps ? 1 + pause->pauses % LONGEST_BURST : packet_bytes)) {
    pause->clocks_left = gaps ? 1 + pause->pauses % LONGEST_GAP : PACKET_PAUSE_CLOCKS;
    pause->moved = 0;
    pause->pauses++;
  }
  return pause->clocks_left;
}

static bool is_full(const ftdi_port *port) {
  return port->to_host.count == port->chip->buffer_bytes;
}

// OE# falls a clock before RD#, and the FPGA drives the bus when it writes but never while OE# is
// low.
static bool breaks_rules(const fifo_pins *self, const fpga_outputs *fpga) {
  bool chip_drives = !fpga->oe_n || self->output_was_enabled;
  return (!fpga->rd_n && (fpga->oe_n || !self->output_was_enabled)) ||
         (fpga->drives_data && chip_drives) || (!fpga->wr_n && !fpga->drives_data);
}

bool fifo_step(fifo_pins *self, ftdi_port *port, const fpga_outputs *fpga, fpga_inputs *pins) {
  port->scene->tally.pin_errors += breaks_rules(self, fpga);
  self->output_was_enabled = !fpga->oe_n;

  bool read = !fpga->rd_n && !pins->rxf_n && port->to_fpga.count;
  bool written = !fpga->wr_n && !pins->txe_n;
  if (read) port_pop(port);
  if (written) port_push(port, fpga->data);
  if (!fpga->siwu_n) port->urgent = port->to_host.count;

  unsigned packet_bytes = port->chip->packet_bytes;
  pins->rxf_n = is_paused(&self->reading, port, read, packet_bytes) || !port->to_fpga.count;
  pins->txe_n =
      is_paused(&self->writing, port, written, packet_bytes - STATUS_BYTES) || is_full(port);
  // While RXF# is high the bus is meaningless.
  pins->data = pins->rxf_n ? ~pins->data : port->to_fpga.bytes[port->to_fpga.first];
  return read || written;
}

bool fifo_is_active(const ftdi_port *port, const fpga_inputs *pins) {
  return port_is_sync_fifo(port) &&
         (pins->rxf_n != !port->to_fpga.count || pins->txe_n != is_full(port));
}
