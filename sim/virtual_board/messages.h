// What the stand-in libusb and the virtual bus say to each other over a socket. Each request gets
// one reply, and either may be followed, in the same datagram, by data.
#pragma once

#include <libusb.h>
#include <stdbool.h>
#include <stdint.h>

#define SOCKET_VARIABLE "DENDRA_VIRTUAL_BUS" // holds the socket's abstract name

enum { MAX_DEVICES = 8, MAX_PORTS = 2, MAX_DATA_BYTES = 65536, STRING_BYTES = 32 };

typedef enum {
  ASK_LIST, // replies with a device_label for each device
  ASK_OPEN,
  ASK_CLAIM,
  ASK_RELEASE,
  ASK_CONTROL,
  ASK_SUBMIT,
  ASK_CANCEL,
  ASK_REAP // lets time pass until a transfer is complete; LIBUSB_ERROR_TIMEOUT if none is
} request_kind;

typedef struct {
  request_kind kind;
  uint8_t address, port, endpoint;
  struct libusb_control_setup setup;
  struct libusb_transfer *transfer; // only a name to the bus
  uint32_t length;
  uint64_t wait_ns; // of a reap; of a transfer, where 0 is for ever
} request;

typedef struct {
  int result; // a count, or a libusb_error
  struct libusb_transfer *transfer;
  enum libusb_transfer_status status;
  uint64_t now_ns;
} reply;

// What a device's descriptors say.
typedef struct {
  uint8_t address, ports;
  uint16_t product, release, packet_bytes;
  char description[STRING_BYTES], serial[STRING_BYTES];
} device_label;

// Port A has the endpoints OUT 0x02 and IN 0x81; port B has 0x04 and 0x83.
static inline uint8_t port_endpoint(unsigned port, bool in) {
  return in ? LIBUSB_ENDPOINT_IN | (2 * port + 1) : 2 * port + 2;
}
