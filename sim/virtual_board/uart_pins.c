#include "uart_pins.h"

enum { DATA_BITS = 8, FRAME_BITS = 10, CLOCKS_PER_GLITCH = 200 };

// Bytes follow each other without a gap. After a pause the next one starts at any phase.
static void send(uart_pins *self, ftdi_port *port, uint64_t now_ps) {
  shift_register *shift = &self->sending;
  bool ready = port->to_fpga.count && port_is_uart(port);
  if (!shift->bits_left && ready)
    *shift = (shift_register){now_ps + random_below(&port->scene->random, port->bit_ps), 0, 1};
  while (shift->bits_left && now_ps >= shift->next_ps) {
    if (!--shift->bits_left) {
      if (!ready || !port->to_fpga.count) return;
      shift->bits = port_pop(port) << 1 | 1U << (FRAME_BITS - 1);
      shift->bits_left = FRAME_BITS;
    }
    self->low = !(shift->bits & 1);
    shift->bits >>= 1;
    shift->next_ps += port->bit_ps;
  }
}

// Samples the middle of each bit, and looks for the next start from the middle of the stop bit.
static void receive(uart_pins *self, ftdi_port *port, uint64_t now_ps, bool level) {
  shift_register *shift = &self->receiving;
  if (!shift->bits_left) {
    if (level || !port_is_uart(port)) return;
    *shift = (shift_register){now_ps + port->bit_ps * 3 / 2, 0, DATA_BITS + 1};
  }
  if (now_ps < shift->next_ps) return;
  shift->next_ps += port->bit_ps;
  if (--shift->bits_left) {
    shift->bits = shift->bits >> 1 | level << (DATA_BITS - 1);
    return;
  }
  if (!level) port_note_framing_error(port);
  port_push(port, shift->bits);
}

bool uart_step(uart_pins *self, ftdi_port *port, uint64_t now_ps, bool tx_level) {
  send(self, port, now_ps);
  receive(self, port, now_ps, tx_level);
  bool glitch = port->scene->settings.glitches && !self->sending.bits_left &&
                random_below(&port->scene->random, CLOCKS_PER_GLITCH) == 0;
  return !self->low && !glitch;
}

bool uart_is_active(const uart_pins *self, const ftdi_port *port) {
  return self->sending.bits_left || self->receiving.bits_left ||
         (port->to_fpga.count && port_is_uart(port));
}
