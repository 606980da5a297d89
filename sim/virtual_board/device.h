// The devices on the virtual bus, and the transfers that wait at their endpoints.
#pragma once

#include <sys/queue.h>

#include "circuit.h"
#include "messages.h"

typedef struct transfer {
  TAILQ_ENTRY(transfer) links;
  int client;
  struct libusb_transfer *name;
  enum libusb_transfer_status status;
  bool in;
  size_t length, moved;
  uint64_t ready_ps; // when the device sees it; once it is complete, when the host does
  uint64_t deadline_ps;
  uint8_t bytes[];
} transfer;
typedef TAILQ_HEAD(transfer_list, transfer) transfer_list;

// A product: a chip, the strings in its EEPROM and its wiring.
typedef struct {
  const ftdi_chip *chip;
  const char *description, *serial;
  unsigned fpga_port;
  bool fifo_eeprom;
} usb_product;

typedef struct {
  const usb_product *product;
  bool has_bitstream, locked, stranger, present;
  uint8_t address;
  int owners[MAX_PORTS]; // the client that has claimed each port, or 0
  ftdi_port ports[MAX_PORTS];
  circuit circuits[MAX_PORTS];
  transfer_list queues[2 * MAX_PORTS]; // each port's OUT, then its IN
  unsigned turn;                       // the queue that is served next
  uint64_t wire_free_ps;
} usb_device;

// Fills in the devices that the settings ask for, and counts them. The last is the board.
size_t devices_choose(const bus_settings *settings, usb_device devices[MAX_DEVICES]);
void device_plug_in(usb_device *self, bus_scene *scene, uint8_t address);
device_label device_get_label(const usb_device *self);
