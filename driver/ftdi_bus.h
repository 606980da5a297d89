// Finds FTDI devices on the USB bus and tells which are supported boards, from descriptors alone.
#pragma once

#include <stdbool.h>

#include "dendra.h"

enum { BUS_MAX_DEVICES = 128, BUS_TEXT_BYTES = 128, BUS_MAX_RATES = 8 };

// How a chip is wired to the FPGA.
typedef struct {
  uint16_t release;    // tells the chip, whatever ids its EEPROM gives it
  uint16_t product;    // its usual id
  bool second_channel; // channel B of an FT2232H; A is the programmer
  size_t buffer_bytes; // of the chip, each way
  unsigned frame_us;   // the USB frame, which sets the pace of a round trip
} bus_wiring;

typedef struct {
  uint8_t bus, address;
  uint16_t vendor, product;
  char description[BUS_TEXT_BYTES], serial[BUS_TEXT_BYTES];
  const bus_wiring *wiring;      // NULL for a chip that no board has
  bool readable;                 // its strings could be read, so the user has access to it
  bool supported;                // its identity is a supported board's
  unsigned bauds[BUS_MAX_RATES]; // of the designs that it may hold; 0 stands for the FIFO
  size_t baud_count;
} bus_device;

typedef struct {
  bus_device devices[BUS_MAX_DEVICES];
  size_t count;
} bus_list;

// Every device with one of FTDI's own ids. Release *out with free.
dendra_status bus_scan(bus_list **out, dendra_error *err);
// The device that a libftdi device string names.
dendra_status bus_find(const char *spec, bus_device *out, dendra_error *err);
// The name that opens this device and no other; by serial number, which outlasts a replug, if it
// can.
void bus_name(const bus_list *list, const bus_device *device, char *name, size_t size);
