#include "device.h"

#include <stdio.h>
#include <string.h>

static const ftdi_chip ft2232h = {.product = 0x6010,
                                  .release = 0x0700,
                                  .packet_bytes = 512,
                                  .buffer_bytes = 4096,
                                  .ports = 2,
                                  .high_speed = true};
static const ftdi_chip ft232h = {.product = 0x6014,
                                 .release = 0x0900,
                                 .packet_bytes = 512,
                                 .buffer_bytes = 1024,
                                 .ports = 1,
                                 .high_speed = true};
static const ftdi_chip ft231x = {
    .product = 0x6015, .release = 0x1000, .packet_bytes = 64, .buffer_bytes = 512, .ports = 1};

static const usb_product icebreaker = {&ft2232h, "iCEBreaker V1.0e", "VIRTUAL", .fpga_port = 1};
static const usb_product hx8k = {&ft2232h, "Lattice FTUSB Interface Cable", "", .fpga_port = 1};
static const usb_product ulx3s = {&ft231x, "ULX3S FPGA v3.0.8", "VIRTUAL", .fpga_port = 0};
static const usb_product fifo_module = {&ft232h, "dendra FIFO", "", .fifo_eeprom = true};
static const usb_product stranger = {&ft232h, "Single RS232-HS", "", .fpga_port = 0};

static const usb_product *product_of(const char *board) {
  if (strstr(board, "fifo")) return &fifo_module;
  if (strstr(board, "ulx3s")) return &ulx3s;
  return strstr(board, "icebreaker") ? &icebreaker : &hx8k;
}

size_t devices_choose(const bus_settings *settings, usb_device devices[MAX_DEVICES]) {
  const char *beside = settings->beside ? settings->beside : "";
  const usb_device board = {.product = product_of(settings->board),
                            .has_bitstream = !settings->blank,
                            .locked = settings->no_permission};
  size_t count = 0;
  if (strcmp(beside, "twin") == 0) devices[count++] = board;
  if (strcmp(beside, "locked") == 0)
    devices[count++] = (usb_device){.product = board.product, .locked = true};
  if (strcmp(beside, "stranger") == 0)
    devices[count++] = (usb_device){.product = &stranger, .stranger = true};
  // The FIFO module hangs on a ULX3S, whose own chip then leads nowhere.
  if (board.product == &fifo_module)
    devices[count++] = (usb_device){.product = &ulx3s, .locked = board.locked};
  devices[count++] = board;
  return count;
}

void device_plug_in(usb_device *self, bus_scene *scene, uint8_t address) {
  const usb_product *product = self->product;
  self->present = true;
  self->address = address;
  for (unsigned i = 0; i < product->chip->ports; i++) {
    self->owners[i] = 0;
    port_power_up(&self->ports[i], scene, product->chip, product->fifo_eeprom);
    fpga_destroy(self->circuits[i].fpga);
    self->circuits[i] = (circuit){.port = &self->ports[i], .now_ps = scene->now_ps};
  }
  for (unsigned i = 0; i < 2 * MAX_PORTS; i++) TAILQ_INIT(&self->queues[i]);
  if (self->has_bitstream) circuit_configure(&self->circuits[product->fpga_port]);
}

device_label device_get_label(const usb_device *self) {
  const ftdi_chip *chip = self->product->chip;
  device_label label = {.address = self->address,
                        .ports = chip->ports,
                        .product = chip->product,
                        .release = chip->release,
                        .packet_bytes = chip->packet_bytes};
  snprintf(label.description, sizeof label.description, "%s", self->product->description);
  snprintf(label.serial, sizeof label.serial, "%s", self->product->serial);
  return label;
}
