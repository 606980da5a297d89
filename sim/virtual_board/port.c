#include "port.h"

#include <ftdi.h>
#include <sys/param.h>

enum {
  DEFAULT_LATENCY_MS = 16,
  DEFAULT_BAUD = 9600,
  FORMAT_8N1 = 0x0008,
  CHARACTER_ENABLED = 0x100,
  MODEM_STATUS = 0x01, // no handshake line is active
  LINE_OVERRUN = 0x02,
  LINE_FRAMING = 0x08,
  LINE_TRANSMITTER_EMPTY = 0x60
};

void port_power_up(ftdi_port *self, bus_scene *scene, const ftdi_chip *chip, bool fifo_eeprom) {
  *self = (ftdi_port){.scene = scene,
                      .chip = chip,
                      .fifo_eeprom = fifo_eeprom,
                      .bit_ps = PS_PER_SECOND / DEFAULT_BAUD,
                      .line_format = FORMAT_8N1,
                      .latency_ms = DEFAULT_LATENCY_MS,
                      .last_packet_ps = scene->now_ps};
}

bool port_is_uart(const ftdi_port *self) {
  return !self->fifo_eeprom && self->bit_mode == BITMODE_RESET && self->line_format == FORMAT_8N1 &&
         !self->flow_control;
}

bool port_is_sync_fifo(const ftdi_port *self) {
  return self->fifo_eeprom && self->bit_mode == BITMODE_SYNCFF;
}

static uint8_t dequeue(byte_queue *queue) {
  uint8_t byte = queue->bytes[queue->first];
  queue->first = (queue->first + 1) % MAX_BUFFER_BYTES;
  queue->count--;
  return byte;
}

static bool happens(bus_scene *scene, double chance) {
  bool happened = chance > 0 && random_unit(&scene->random) < chance;
  scene->tally.faults += happened;
  return happened;
}

// Each byte passes here once, so this is where the user's faults strike.
static void enqueue(ftdi_port *self, byte_queue *queue, uint8_t byte) {
  bus_scene *scene = self->scene;
  unsigned copies = 1 + happens(scene, scene->settings.double_rate);
  if (happens(scene, scene->settings.error_rate)) {
    if (random_below(&scene->random, 2)) copies--;
    else byte ^= 1 + random_below(&scene->random, UINT8_MAX);
  }
  for (; copies && queue->count < self->chip->buffer_bytes; copies--)
    queue->bytes[(queue->first + queue->count++) % MAX_BUFFER_BYTES] = byte;
}

uint8_t port_pop(ftdi_port *self) { return dequeue(&self->to_fpga); }

void port_push(ftdi_port *self, uint8_t byte) {
  if (self->to_host.count == self->chip->buffer_bytes) {
    self->line_errors |= LINE_OVERRUN;
    self->scene->tally.overruns++;
    return;
  }
  enqueue(self, &self->to_host, byte);
  self->scene->tally.fills += self->to_host.count == self->chip->buffer_bytes;
  if (self->event_character == (CHARACTER_ENABLED | byte)) self->urgent = self->to_host.count;
}

void port_note_framing_error(ftdi_port *self) {
  self->line_errors |= LINE_FRAMING;
  self->scene->tally.pin_errors++;
}

bool port_take_packet(ftdi_port *self, const uint8_t *bytes, size_t size) {
  if (self->to_fpga.count + size > self->chip->buffer_bytes) return false;
  for (size_t i = 0; i < size; i++) enqueue(self, &self->to_fpga, bytes[i]);
  return true;
}

static int write_status(ftdi_port *self, uint8_t *out) {
  out[0] = MODEM_STATUS;
  out[1] = self->line_errors | (self->to_fpga.count ? 0 : LINE_TRANSMITTER_EMPTY);
  self->line_errors = 0;
  return STATUS_BYTES;
}

size_t port_give_packet(ftdi_port *self, uint8_t *packet) {
  const bus_scene *scene = self->scene;
  uint64_t latency_ms = scene->settings.latency_ms ? scene->settings.latency_ms : self->latency_ms;
  size_t room = self->chip->packet_bytes - STATUS_BYTES, size = MIN(room, self->to_host.count);
  bool expired = scene->now_ps >= self->last_packet_ps + latency_ms * PS_PER_MS;
  if (size < room && !self->urgent && !expired) return 0;

  packet += write_status(self, packet);
  for (size_t i = 0; i < size; i++) packet[i] = dequeue(&self->to_host);
  self->urgent -= MIN(self->urgent, size);
  self->last_packet_ps = scene->now_ps;
  return STATUS_BYTES + size;
}

// The divisor has 14 whole bits and 3 that pick its eighths. High-speed chips keep the last of
// those, and the choice of a faster clock, in the high byte of wIndex.
static void set_baud(ftdi_port *self, uint16_t value, uint16_t index) {
  static const uint8_t eighths_of[] = {0, 4, 2, 1, 3, 5, 6, 7};
  unsigned extra = self->chip->high_speed ? index >> 8 : index & 1;
  unsigned fraction = value >> 14 | (extra & 1) << 2;
  double divisor = (value & 0x3FFF) + eighths_of[fraction] / 8.0;
  if (divisor == 1) divisor = 1.5;
  if (divisor == 0) divisor = 1;
  double baud = (extra & 2 ? 12e6 : 3e6) / divisor * (1 + self->scene->settings.baud_error / 100);
  self->bit_ps = (uint64_t)(PS_PER_SECOND / baud);
}

static void reset(ftdi_port *self, uint16_t what) {
  if (what == SIO_RESET_SIO) self->flow_control = self->event_character = 0;
  if (what == SIO_TCOFLUSH) self->to_fpga.count = 0;
  if (what == SIO_TCIFLUSH) self->to_host.count = self->urgent = 0;
}

// It is blank, but for the word that makes a port a FIFO.
static int read_eeprom(const ftdi_port *self, uint16_t address, uint8_t *out) {
  uint16_t word = address == 0 && self->fifo_eeprom ? CHANNEL_IS_FIFO : UINT16_MAX;
  out[0] = (uint8_t)word;
  out[1] = word >> 8;
  return sizeof word;
}

int port_control(ftdi_port *self, struct libusb_control_setup setup, uint8_t *in) {
  switch (setup.bRequest) {
  case SIO_RESET_REQUEST: reset(self, setup.wValue); return 0;
  case SIO_SET_FLOW_CTRL_REQUEST: self->flow_control = setup.wIndex >> 8; return 0;
  case SIO_SET_BAUDRATE_REQUEST: set_baud(self, setup.wValue, setup.wIndex); return 0;
  case SIO_SET_DATA_REQUEST: self->line_format = setup.wValue; return 0;
  case SIO_SET_EVENT_CHAR_REQUEST: self->event_character = setup.wValue; return 0;
  case SIO_SET_LATENCY_TIMER_REQUEST: self->latency_ms = setup.wValue; return 0;
  case SIO_SET_BITMODE_REQUEST: self->bit_mode = setup.wValue >> 8; return 0;
  case SIO_SET_MODEM_CTRL_REQUEST:
  case SIO_SET_ERROR_CHAR_REQUEST: return 0;
  case SIO_POLL_MODEM_STATUS_REQUEST: return write_status(self, in);
  case SIO_GET_LATENCY_TIMER_REQUEST: in[0] = self->latency_ms; return 1;
  case SIO_READ_EEPROM_REQUEST: return read_eeprom(self, setup.wIndex, in);
  case SIO_WRITE_EEPROM_REQUEST:
  case SIO_ERASE_EEPROM_REQUEST: self->scene->tally.eeprom_writes++; return 0;
  default: return LIBUSB_ERROR_PIPE;
  }
}
