#include "ftdi_bus.h"

#include <ftdi.h>
#include <libusb.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/text.h"

enum { FTDI_VENDOR = 0x0403, FT2232H = 0x6010, FT232H = 0x6014, FT231X = 0x6015 };

static const bus_wiring chips[] = {
    {0x0700, FT2232H, .second_channel = true, .buffer_bytes = 4096, .frame_us = 125},
    {0x0900, FT232H, .buffer_bytes = 1024, .frame_us = 125},
    {0x1000, FT231X, .buffer_bytes = 512, .frame_us = 1000},
};

// From constraints/boards.mk and constraints/designs.
static const struct {
  const char *description; // its first words
  uint16_t product;
  unsigned baud;
} designs[] = {
#include "wirings.inc"
};

static const bus_wiring *wiring_of(uint16_t release) {
  for (size_t i = 0; i < sizeof chips / sizeof *chips; i++)
    if (chips[i].release == release) return &chips[i];
  return NULL;
}

static void add_baud(bus_device *device, unsigned baud) {
  for (size_t i = 0; i < device->baud_count; i++)
    if (device->bauds[i] == baud) return;
  if (device->baud_count < BUS_MAX_RATES) device->bauds[device->baud_count++] = baud;
}

// Countless instruments share these ids, so the product string must match as well. A device that
// matches no board may hold any design for its chip.
static void find_designs(bus_device *device) {
  enum { COUNT = sizeof designs / sizeof *designs };
  for (size_t i = 0; i < COUNT && device->vendor == FTDI_VENDOR; i++) {
    const char *words = designs[i].description;
    if (device->product == designs[i].product &&
        strncmp(device->description, words, strlen(words)) == 0)
      add_baud(device, designs[i].baud);
  }
  device->supported = device->baud_count;
  for (size_t i = 0; i < COUNT && !device->supported; i++)
    if (device->wiring->product == designs[i].product) add_baud(device, designs[i].baud);
}

static bool read_strings(libusb_device *usb, const struct libusb_device_descriptor *descriptor,
                         bus_device *out) {
  libusb_device_handle *handle;
  if (libusb_open(usb, &handle) != LIBUSB_SUCCESS) return false;
  // A string that is absent or unreadable stays empty.
  if (descriptor->iProduct)
    libusb_get_string_descriptor_ascii(handle, descriptor->iProduct, (uint8_t *)out->description,
                                       BUS_TEXT_BYTES - 1);
  if (descriptor->iSerialNumber)
    libusb_get_string_descriptor_ascii(handle, descriptor->iSerialNumber, (uint8_t *)out->serial,
                                       BUS_TEXT_BYTES - 1);
  libusb_close(handle);
  return true;
}

static void describe(libusb_device *usb, bus_device *out) {
  struct libusb_device_descriptor descriptor = {0};
  libusb_get_device_descriptor(usb, &descriptor); // cached by libusb, so it cannot fail
  out->bus = libusb_get_bus_number(usb);
  out->address = libusb_get_device_address(usb);
  out->vendor = descriptor.idVendor;
  out->product = descriptor.idProduct;
  out->wiring = wiring_of(descriptor.bcdDevice);
  out->readable = read_strings(usb, &descriptor, out);
  if (out->wiring) find_designs(out);
}

// Ids of 0 stand for all of FTDI's own.
static dendra_status scan(int vendor, int product, bus_list **out, dendra_error *err) {
  *out = NULL;
  struct ftdi_context *ftdi = ftdi_new();
  if (!ftdi) return fail(err, DENDRA_EDEVICE, "libusb finds no USB bus on this machine");

  dendra_status status = DENDRA_OK;
  struct ftdi_device_list *found = NULL;
  if (ftdi_usb_find_all(ftdi, &found, vendor, product) < 0)
    status = fail(err, DENDRA_EDEVICE, "cannot list USB devices: %s", ftdi_get_error_string(ftdi));
  else if (!(*out = calloc(1, sizeof **out))) status = fail_memory(err);
  else
    for (struct ftdi_device_list *each = found; each && (*out)->count < BUS_MAX_DEVICES;
         each = each->next)
      describe(each->dev, &(*out)->devices[(*out)->count++]);
  ftdi_list_free(&found);
  ftdi_free(ftdi);
  return status;
}

dendra_status bus_scan(bus_list **out, dendra_error *err) { return scan(0, 0, out, err); }

// libftdi's own reading of these strings gives up at the first like device that it cannot open.
typedef struct {
  bool by_address;
  unsigned bus, address;
  unsigned vendor, product, index;
  const char *serial;
} selector;

// Reads the separator and then a 16-bit number.
static bool take_number(const char **text, char separator, int base, unsigned *out) {
  if (**text != separator) return false;
  const char *start = *text + 1;
  char *end;
  unsigned long value = strtoul(start, &end, base);
  *out = value;
  *text = end;
  return end != start && value <= UINT16_MAX;
}

static bool parse_spec(const char *spec, selector *out) {
  *out = (selector){.by_address = spec[0] == 'd'};
  const char *rest = spec + 1;
  if (out->by_address)
    return take_number(&rest, ':', 10, &out->bus) && take_number(&rest, '/', 10, &out->address) &&
           !*rest;
  if (spec[0] != 'i' && spec[0] != 's') return false;
  if (!take_number(&rest, ':', 0, &out->vendor) || !take_number(&rest, ':', 0, &out->product))
    return false;
  if (spec[0] == 'i') return !*rest || (take_number(&rest, ':', 0, &out->index) && !*rest);
  out->serial = rest + 1;
  return *rest == ':' && *out->serial;
}

static bool matches(const bus_device *device, size_t index, selector wanted) {
  if (wanted.by_address) return device->bus == wanted.bus && device->address == wanted.address;
  return wanted.serial ? strcmp(device->serial, wanted.serial) == 0 : index == wanted.index;
}

// A serial number that is not found may be one that the user has no permission to read.
static const bus_device *select_device(const bus_list *list, selector wanted) {
  const bus_device *unreadable = NULL;
  for (size_t i = 0; i < list->count; i++) {
    if (matches(&list->devices[i], i, wanted)) return &list->devices[i];
    if (!list->devices[i].readable) unreadable = &list->devices[i];
  }
  return wanted.serial ? unreadable : NULL;
}

dendra_status bus_find(const char *spec, bus_device *out, dendra_error *err) {
  selector wanted;
  if (!parse_spec(spec, &wanted))
    return fail(err, DENDRA_EINVAL,
                "not a device string; write d:BUS/ADDRESS, i:VENDOR:PRODUCT[:INDEX] or "
                "s:VENDOR:PRODUCT:SERIAL, with ids such as 0x0403");
  bus_list *list;
  TRY(scan((int)wanted.vendor, (int)wanted.product, &list, err));
  const bus_device *device = select_device(list, wanted);
  bool found = device != NULL;
  if (found) *out = *device;
  free(list);
  if (found) return DENDRA_OK;
  return fail(err, DENDRA_EDEVICE, "no such device; `dendra devices` lists those plugged in");
}

static bool has_own_serial(const bus_list *list, const bus_device *device) {
  static const char shell_safe[] =
      "0123456789-_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const char *serial = device->serial;
  if (!*serial || serial[strspn(serial, shell_safe)]) return false;
  for (const bus_device *other = list->devices; other < list->devices + list->count; other++)
    if (other != device && other->product == device->product && strcmp(other->serial, serial) == 0)
      return false;
  return true;
}

void bus_name(const bus_list *list, const bus_device *device, char *name, size_t size) {
  if (has_own_serial(list, device) &&
      (size_t)text_format(name, size, "ftdi:s:0x%04x:0x%04x:%s", device->vendor, device->product,
                          device->serial) < size)
    return;
  text_format(name, size, "ftdi:d:%03u/%03u", device->bus, device->address);
}
