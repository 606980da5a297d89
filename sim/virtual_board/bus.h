// The USB bus: it moves packets between transfers and chips, and owns the simulated time.
#pragma once

#include "device.h"

typedef struct {
  bus_scene scene;
  usb_device devices[MAX_DEVICES];
  size_t device_count;
  usb_device *board; // the one that faults strike and that the tally counts
  transfer_list complete;
  uint64_t host_wakes_ps; // after a stall
} usb_bus;

void bus_start(usb_bus *self, bus_settings settings);
// Lets a few microseconds pass.
void bus_step(usb_bus *self);
uint64_t bus_frame_ps(const usb_device *device);
// Takes a transfer off its queue, for the host to find after the current USB frame.
void bus_complete(usb_bus *self, usb_device *device, transfer_list *queue, transfer *done,
                  enum libusb_transfer_status status);
// Counts one USB transfer, and gives the libusb error that the settings have in store for it, or 0.
int bus_count_transfer(usb_bus *self, usb_device *device);

// ---- requests.c ----

// Answers a client's request. `data` holds what came with it, and takes *data_size bytes of reply.
reply bus_answer(usb_bus *self, int client, const request *question, uint8_t *data,
                 size_t *data_size);
// As the kernel cleans up after a process.
void bus_forget_client(usb_bus *self, int client);
