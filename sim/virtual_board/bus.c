#include "bus.h"

#include <ftdi.h>
#include <string.h>
#include <sys/param.h>

#define STEP_PS (4 * PS_PER_US)
#define STALL_PS (100 * PS_PER_MS)

enum {
  FIRST_ADDRESS = 2,
  HIGH_SPEED_BYTES_PER_SECOND = 35000000,       // both ways together, status bytes included
  FULL_SPEED_BYTES_PER_SECOND = 19 * 64 * 1000, // 19 packets fill a frame
  LEAST_PACKET_COST = 32,                       // bytes
  NO_PACKET = -1
};

void bus_start(usb_bus *self, bus_settings settings) {
  self->scene = (bus_scene){.settings = settings, .random = {(uint64_t)settings.seed}};
  self->device_count = devices_choose(&settings, self->devices);
  self->board = &self->devices[self->device_count - 1];
  TAILQ_INIT(&self->complete);
  for (size_t i = 0; i < self->device_count; i++)
    device_plug_in(&self->devices[i], &self->scene, FIRST_ADDRESS + i);
}

uint64_t bus_frame_ps(const usb_device *device) {
  return device->product->chip->high_speed ? 125 * PS_PER_US : PS_PER_MS;
}

void bus_complete(usb_bus *self, usb_device *device, transfer_list *queue, transfer *done,
                  enum libusb_transfer_status status) {
  done->status = status;
  done->ready_ps = roundup(MAX(self->scene.now_ps, device->wire_free_ps), bus_frame_ps(device));
  TAILQ_REMOVE(queue, done, links);
  TAILQ_INSERT_TAIL(&self->complete, done, links);
}

static void unplug(usb_bus *self, usb_device *device) {
  device->present = false;
  for (transfer_list *queue = device->queues; queue < device->queues + 2 * MAX_PORTS; queue++)
    while (!TAILQ_EMPTY(queue))
      bus_complete(self, device, queue, TAILQ_FIRST(queue), LIBUSB_TRANSFER_NO_DEVICE);
}

// True once, when the count has reached the mark.
static bool reaches(uint64_t count, long long *mark) {
  if (*mark < 0 || count < (uint64_t)*mark) return false;
  *mark = NEVER;
  return true;
}

int bus_count_transfer(usb_bus *self, usb_device *device) {
  if (device != self->board) return 0;
  uint64_t index = self->scene.tally.transfers++;
  if (reaches(index, &self->scene.settings.fail_at)) return LIBUSB_ERROR_IO;
  if (!reaches(index, &self->scene.settings.unplug_at)) return 0;
  unplug(self, device);
  return LIBUSB_ERROR_NO_DEVICE;
}

static void count_bytes_to_board(usb_bus *self, size_t size) {
  bus_settings *settings = &self->scene.settings;
  uint64_t count = self->scene.tally.bytes_to_board += size;
  usb_device *board = self->board;
  if (reaches(count, &settings->stall_after)) self->host_wakes_ps = self->scene.now_ps + STALL_PS;
  if (reaches(count, &settings->reset_after) && board->has_bitstream)
    circuit_configure(&board->circuits[board->product->fpga_port]);
  if (reaches(count, &settings->unplug_after)) unplug(self, board);
}

// A transfer that fails delivers nothing to the host. Those with status bytes alone are not
// counted.
static void finish(usb_bus *self, usb_device *device, transfer_list *queue) {
  transfer *done = TAILQ_FIRST(queue);
  int error = done->in && done->moved <= STATUS_BYTES ? 0 : bus_count_transfer(self, device);
  if (!device->present) return;
  if (error) done->moved = 0;
  bus_complete(self, device, queue, done,
               error ? LIBUSB_TRANSFER_ERROR : LIBUSB_TRANSFER_COMPLETED);
}

static int move_out(usb_bus *self, usb_device *device, ftdi_port *port, transfer_list *queue) {
  transfer *head = TAILQ_FIRST(queue);
  size_t size = MIN(head->length - head->moved, port->chip->packet_bytes);
  bool last = head->moved + size == head->length;
  // The transfer that is to fail loses its last packet.
  bool lost = last && device == self->board &&
              self->scene.settings.fail_at == (long long)self->scene.tally.transfers;
  if (!lost && !port_take_packet(port, head->bytes + head->moved, size)) return NO_PACKET;
  head->moved += size;
  if (last) finish(self, device, queue);
  if (device == self->board) count_bytes_to_board(self, size);
  return (int)size;
}

static int move_in(usb_bus *self, usb_device *device, ftdi_port *port, transfer_list *queue) {
  transfer *head = TAILQ_FIRST(queue);
  uint8_t packet[MAX_PACKET_BYTES];
  size_t size = port_give_packet(port, packet);
  if (!size) return NO_PACKET;
  if (device == self->board) self->scene.tally.bytes_from_board += size - STATUS_BYTES;
  if (size > head->length - head->moved) {
    bus_complete(self, device, queue, head, LIBUSB_TRANSFER_OVERFLOW);
    return (int)size;
  }
  memcpy(head->bytes + head->moved, packet, size);
  head->moved += size;
  if (size < port->chip->packet_bytes || head->moved == head->length) finish(self, device, queue);
  return (int)size;
}

// The size of the packet that one endpoint moves now, or NO_PACKET.
static int serve_endpoint(usb_bus *self, usb_device *device, unsigned endpoint) {
  transfer_list *queue = &device->queues[endpoint];
  transfer *head = TAILQ_FIRST(queue);
  if (!head || head->ready_ps > self->scene.now_ps) return NO_PACKET;
  if (head->deadline_ps <= self->scene.now_ps) {
    bus_complete(self, device, queue, head, LIBUSB_TRANSFER_TIMED_OUT);
    return NO_PACKET;
  }
  ftdi_port *port = &device->ports[endpoint / 2];
  // In the synchronous FIFO mode, port A takes all of the chip's buffers.
  if (port != device->ports && device->ports[0].bit_mode == BITMODE_SYNCFF) return NO_PACKET;
  return head->in ? move_in(self, device, port, queue) : move_out(self, device, port, queue);
}

// The endpoints take turns on the wire, until it is booked up or none has a packet.
static void serve_device(usb_bus *self, usb_device *device) {
  const ftdi_chip *chip = device->product->chip;
  uint64_t now_ps = self->scene.now_ps;
  uint64_t rate = chip->high_speed ? HIGH_SPEED_BYTES_PER_SECOND : FULL_SPEED_BYTES_PER_SECOND;
  unsigned endpoints = 2 * chip->ports;
  for (unsigned idle = 0; idle < endpoints && device->wire_free_ps <= now_ps;) {
    int size = serve_endpoint(self, device, device->turn);
    device->turn = (device->turn + 1) % endpoints;
    idle = size == NO_PACKET ? idle + 1 : 0;
    if (size != NO_PACKET)
      device->wire_free_ps = MAX(device->wire_free_ps, now_ps - STEP_PS) +
                             MAX(size, LEAST_PACKET_COST) * PS_PER_SECOND / rate;
  }
}

void bus_step(usb_bus *self) {
  self->scene.now_ps += STEP_PS;
  for (usb_device *device = self->devices; device < self->devices + self->device_count; device++) {
    if (!device->present) continue;
    for (unsigned i = 0; i < device->product->chip->ports; i++) circuit_run(&device->circuits[i]);
    serve_device(self, device);
  }
}
