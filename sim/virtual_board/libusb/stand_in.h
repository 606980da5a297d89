// The stand-in libusb, which LD_PRELOAD puts ahead of the real one. It has every call that libftdi,
// ftdi_eeprom and dendra make, and passes them on to the virtual bus.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#pragma GCC visibility push(default)
#include <libusb.h>
#pragma GCC visibility pop

#include "../messages.h"

struct libusb_context {
  int socket;
  pthread_mutex_t lock;    // one request at a time
  atomic_bool interrupted; // a signal came during a request
};

struct libusb_device {
  libusb_context *context;
  atomic_int references;
  device_label label;
};

struct libusb_device_handle {
  libusb_device *device;
  bool claimed[MAX_PORTS];
};

// NULL stands for the default context.
libusb_context *context_or_default(libusb_context *context);

typedef struct {
  const void *out; // follows the request
  size_t out_size;
  void *in; // takes what follows the reply
  size_t in_room;
} attachment;

reply ask_bus(libusb_context *context, request question, attachment data);

// CLOCK_MONOTONIC_RAW follows the bus for as long as the process has claimed a port.
void clock_report(uint64_t bus_ns);
void clock_count_claims(int change);
