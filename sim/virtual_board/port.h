// One port of an FTDI chip, between USB and its pins: buffers, modes and the latency timer.
#pragma once

#include <libusb.h>

#include "scene.h"

enum { STATUS_BYTES = 2, MAX_BUFFER_BYTES = 4096, MAX_PACKET_BYTES = 512 };

typedef struct {
  uint16_t product, release, packet_bytes, buffer_bytes;
  uint8_t ports;
  bool high_speed;
} ftdi_chip;

typedef struct {
  uint8_t bytes[MAX_BUFFER_BYTES];
  size_t first, count;
} byte_queue;

typedef struct {
  bus_scene *scene;
  const ftdi_chip *chip;
  bool fifo_eeprom; // the EEPROM makes it a 245 FIFO, not a UART
  byte_queue to_fpga, to_host;
  uint64_t bit_ps;
  uint16_t line_format, event_character;
  uint8_t flow_control, bit_mode, latency_ms;
  uint8_t line_errors; // for the next status bytes
  size_t urgent;       // leading bytes of to_host that do not wait for the latency timer
  uint64_t last_packet_ps;
} ftdi_port;

void port_power_up(ftdi_port *self, bus_scene *scene, const ftdi_chip *chip, bool fifo_eeprom);

// ---- The USB side ----

// Answers a vendor request as libusb_control_transfer does. `in` has room for STATUS_BYTES.
int port_control(ftdi_port *self, struct libusb_control_setup setup, uint8_t *in);
// False while there is no room for the packet.
bool port_take_packet(ftdi_port *self, const uint8_t *bytes, size_t size);
// The packet's size, status bytes included, or 0 while none is due.
size_t port_give_packet(ftdi_port *self, uint8_t *packet);

// ---- The pin side ----

// Only 8N1 without handshakes is modelled; in any other state a UART passes nothing.
bool port_is_uart(const ftdi_port *self);
bool port_is_sync_fifo(const ftdi_port *self);
uint8_t port_pop(ftdi_port *self);
void port_push(ftdi_port *self, uint8_t byte);
void port_note_framing_error(ftdi_port *self);
