// What the kernel does for libusb: claims, and the submitting and reaping of transfers.
#include <ftdi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bus.h"

#define HOST_DELAY_PS (50 * PS_PER_US)   // to wake up, think and submit
#define LONGEST_REAP_PS (10 * PS_PER_MS) // so that other clients get their turn

static usb_device *find_device(usb_bus *self, uint8_t address) {
  for (usb_device *device = self->devices; device < self->devices + self->device_count; device++)
    if (device->present && device->address == address) return device;
  return NULL;
}

static int list_devices(usb_bus *self, uint8_t *data, size_t *data_size) {
  if (self->scene.settings.replug && !self->board->present)
    device_plug_in(self->board, &self->scene, self->board->address + 1);
  int count = 0;
  for (usb_device *device = self->devices; device < self->devices + self->device_count; device++) {
    if (!device->present) continue;
    device_label label = device_get_label(device);
    memcpy(data + count++ * sizeof label, &label, sizeof label);
  }
  *data_size = count * sizeof(device_label);
  return count;
}

static int claim(usb_device *device, int client, unsigned port) {
  if (device->owners[port]) return LIBUSB_ERROR_BUSY;
  device->owners[port] = client;
  return LIBUSB_SUCCESS;
}

// A dual chip has the port, from 1, in the low byte of wIndex, unless that is an EEPROM address.
static int control(usb_bus *self, usb_device *device, struct libusb_control_setup setup,
                   uint8_t *data, size_t *data_size) {
  for (uint64_t end_ps = self->scene.now_ps + bus_frame_ps(device); self->scene.now_ps < end_ps;)
    bus_step(self);
  if (!device->present) return LIBUSB_ERROR_NO_DEVICE;
  int error = bus_count_transfer(self, device);
  if (error) return error;
  bool second = device->product->chip->ports > 1 && setup.bRequest < SIO_READ_EEPROM_REQUEST &&
                (setup.wIndex & 0xFF) == INTERFACE_B;
  int result = MIN(port_control(&device->ports[second], setup, data), setup.wLength);
  *data_size = MAX(result, 0);
  return result;
}

static transfer_list *find_queue(usb_device *device, int client, uint8_t endpoint) {
  for (unsigned i = 0; i < 2U * device->product->chip->ports; i++)
    if (port_endpoint(i / 2, i % 2) == endpoint && device->owners[i / 2] == client)
      return &device->queues[i];
  return NULL;
}

static int submit(usb_bus *self, usb_device *device, int client, const request *question,
                  const uint8_t *data) {
  transfer_list *queue = find_queue(device, client, question->endpoint);
  if (!queue || question->length > MAX_DATA_BYTES) return LIBUSB_ERROR_IO;
  transfer *added = malloc(sizeof *added + question->length);
  if (!added) return LIBUSB_ERROR_NO_MEM;
  uint64_t now_ps = self->scene.now_ps;
  *added = (transfer){.client = client,
                      .name = question->transfer,
                      .in = question->endpoint & LIBUSB_ENDPOINT_IN,
                      .length = question->length,
                      .ready_ps = now_ps + HOST_DELAY_PS,
                      .deadline_ps =
                          question->wait_ns ? now_ps + question->wait_ns * PS_PER_NS : UINT64_MAX};
  if (!added->in) memcpy(added->bytes, data, added->length);
  TAILQ_INSERT_TAIL(queue, added, links);
  return LIBUSB_SUCCESS;
}

static int cancel(usb_bus *self, usb_device *device, int client, const request *question) {
  transfer_list *queue = find_queue(device, client, question->endpoint);
  for (transfer *each = queue ? TAILQ_FIRST(queue) : NULL; each; each = TAILQ_NEXT(each, links)) {
    if (each->name != question->transfer) continue;
    bus_complete(self, device, queue, each, LIBUSB_TRANSFER_CANCELLED);
    return LIBUSB_SUCCESS;
  }
  return LIBUSB_ERROR_NOT_FOUND;
}

static transfer *find_complete(usb_bus *self, int client) {
  if (self->scene.now_ps < self->host_wakes_ps) return NULL;
  for (transfer *each = TAILQ_FIRST(&self->complete); each; each = TAILQ_NEXT(each, links))
    if (each->client == client && each->ready_ps <= self->scene.now_ps) return each;
  return NULL;
}

static reply reap(usb_bus *self, int client, uint64_t wait_ns, uint8_t *data, size_t *data_size) {
  uint64_t end_ps = self->scene.now_ps + MIN(wait_ns * PS_PER_NS, LONGEST_REAP_PS);
  transfer *done;
  while (!(done = find_complete(self, client))) {
    if (self->scene.now_ps >= MAX(end_ps, self->host_wakes_ps))
      return (reply){.result = LIBUSB_ERROR_TIMEOUT};
    bus_step(self);
  }
  reply answer = {.result = (int)done->moved, .transfer = done->name, .status = done->status};
  *data_size = done->in ? done->moved : 0;
  memcpy(data, done->bytes, *data_size);
  TAILQ_REMOVE(&self->complete, done, links);
  free(done);
  return answer;
}

static int answer_for_device(usb_bus *self, int client, const request *question, uint8_t *data,
                             size_t *data_size) {
  usb_device *device = find_device(self, question->address);
  if (!device) return LIBUSB_ERROR_NO_DEVICE;
  if (device->locked) return LIBUSB_ERROR_ACCESS;
  if (question->port >= device->product->chip->ports) return LIBUSB_ERROR_NOT_FOUND;
  self->scene.tally.stranger_requests += device->stranger && question->kind != ASK_OPEN;
  switch (question->kind) {
  case ASK_CLAIM: return claim(device, client, question->port);
  case ASK_RELEASE: device->owners[question->port] = 0; return LIBUSB_SUCCESS;
  case ASK_CONTROL: return control(self, device, question->setup, data, data_size);
  case ASK_SUBMIT: return submit(self, device, client, question, data);
  case ASK_CANCEL: return cancel(self, device, client, question);
  default: return LIBUSB_SUCCESS;
  }
}

reply bus_answer(usb_bus *self, int client, const request *question, uint8_t *data,
                 size_t *data_size) {
  reply answer = {0};
  *data_size = 0;
  if (question->kind == ASK_REAP) answer = reap(self, client, question->wait_ns, data, data_size);
  else if (question->kind == ASK_LIST) answer.result = list_devices(self, data, data_size);
  else answer.result = answer_for_device(self, client, question, data, data_size);
  answer.now_ns = self->scene.now_ps / PS_PER_NS;
  return answer;
}

static void drop_transfers(transfer_list *list, int client) {
  for (transfer *each = TAILQ_FIRST(list), *next; each; each = next) {
    next = TAILQ_NEXT(each, links);
    if (each->client != client) continue;
    TAILQ_REMOVE(list, each, links);
    free(each);
  }
}

void bus_forget_client(usb_bus *self, int client) {
  drop_transfers(&self->complete, client);
  for (usb_device *device = self->devices; device < self->devices + self->device_count; device++) {
    for (unsigned i = 0; i < 2 * MAX_PORTS; i++) drop_transfers(&device->queues[i], client);
    for (unsigned i = 0; i < MAX_PORTS; i++)
      if (device->owners[i] == client) device->owners[i] = 0;
  }
}
