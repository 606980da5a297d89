// Device lists, descriptors and handles.
#include <stdio.h>
#include <stdlib.h>

#include "stand_in.h"

enum { FTDI_VENDOR = 0x0403, BUS_NUMBER = 1, CONFIGURATION = 1, ENDPOINTS_PER_PORT = 2 };
enum { MANUFACTURER_STRING = 1, PRODUCT_STRING, SERIAL_STRING };

ssize_t libusb_get_device_list(libusb_context *context, libusb_device ***out) {
  context = context_or_default(context);
  device_label labels[MAX_DEVICES];
  attachment data = {.in = labels, .in_room = sizeof labels};
  int count = ask_bus(context, (request){.kind = ASK_LIST}, data).result;
  libusb_device **list = calloc(count + 1, sizeof(libusb_device *));
  if (!list) return LIBUSB_ERROR_NO_MEM;
  for (int i = 0; i < count; i++) {
    if (!(list[i] = malloc(sizeof **list))) {
      libusb_free_device_list(list, true);
      return LIBUSB_ERROR_NO_MEM;
    }
    *list[i] = (libusb_device){.context = context, .references = 1, .label = labels[i]};
  }
  *out = list;
  return count;
}

void libusb_free_device_list(libusb_device **list, int unreference) {
  for (size_t i = 0; list && unreference && list[i]; i++) libusb_unref_device(list[i]);
  free(list);
}

libusb_device *libusb_ref_device(libusb_device *device) {
  device->references++;
  return device;
}

void libusb_unref_device(libusb_device *device) {
  if (device && --device->references == 0) free(device);
}

uint8_t libusb_get_bus_number(libusb_device *device) {
  (void)device;
  return BUS_NUMBER;
}

uint8_t libusb_get_device_address(libusb_device *device) { return device->label.address; }

int libusb_get_device_descriptor(libusb_device *device, struct libusb_device_descriptor *out) {
  *out =
      (struct libusb_device_descriptor){.bLength = LIBUSB_DT_DEVICE_SIZE,
                                        .bDescriptorType = LIBUSB_DT_DEVICE,
                                        .idVendor = FTDI_VENDOR,
                                        .idProduct = device->label.product,
                                        .bcdDevice = device->label.release,
                                        .iManufacturer = MANUFACTURER_STRING,
                                        .iProduct = PRODUCT_STRING,
                                        .iSerialNumber = *device->label.serial ? SERIAL_STRING : 0,
                                        .bNumConfigurations = 1};
  return LIBUSB_SUCCESS;
}

typedef struct {
  struct libusb_config_descriptor configuration;
  struct libusb_interface interfaces[MAX_PORTS];
  struct libusb_interface_descriptor settings[MAX_PORTS];
  struct libusb_endpoint_descriptor endpoints[MAX_PORTS][ENDPOINTS_PER_PORT];
} descriptor_tree;

int libusb_get_config_descriptor(libusb_device *device, uint8_t index,
                                 struct libusb_config_descriptor **out) {
  if (index != 0) return LIBUSB_ERROR_NOT_FOUND;
  descriptor_tree *tree = calloc(1, sizeof *tree);
  if (!tree) return LIBUSB_ERROR_NO_MEM;
  tree->configuration = (struct libusb_config_descriptor){.bNumInterfaces = device->label.ports,
                                                          .bConfigurationValue = CONFIGURATION,
                                                          .interface = tree->interfaces};
  for (unsigned port = 0; port < device->label.ports; port++) {
    tree->interfaces[port] = (struct libusb_interface){&tree->settings[port], 1};
    tree->settings[port] =
        (struct libusb_interface_descriptor){.bInterfaceNumber = port,
                                             .bNumEndpoints = ENDPOINTS_PER_PORT,
                                             .bInterfaceClass = LIBUSB_CLASS_VENDOR_SPEC,
                                             .endpoint = tree->endpoints[port]};
    for (unsigned i = 0; i < ENDPOINTS_PER_PORT; i++)
      tree->endpoints[port][i] =
          (struct libusb_endpoint_descriptor){.bEndpointAddress = port_endpoint(port, i == 0),
                                              .bmAttributes = LIBUSB_TRANSFER_TYPE_BULK,
                                              .wMaxPacketSize = device->label.packet_bytes};
  }
  *out = &tree->configuration;
  return LIBUSB_SUCCESS;
}

void libusb_free_config_descriptor(struct libusb_config_descriptor *configuration) {
  free(configuration);
}

int libusb_get_string_descriptor_ascii(libusb_device_handle *handle, uint8_t index,
                                       unsigned char *out, int room) {
  const device_label *label = &handle->device->label;
  const char *text = index == MANUFACTURER_STRING ? "FTDI"
                     : index == PRODUCT_STRING    ? label->description
                     : index == SERIAL_STRING     ? label->serial
                                                  : "";
  if (!*text || room <= 0) return LIBUSB_ERROR_INVALID_PARAM;
  int length = snprintf((char *)out, room, "%s", text);
  return length < room ? length : room - 1;
}

static int ask_device(libusb_device *device, request_kind kind, int port) {
  request question = {.kind = kind, .address = device->label.address, .port = port};
  return ask_bus(device->context, question, (attachment){0}).result;
}

int libusb_open(libusb_device *device, libusb_device_handle **out) {
  int result = ask_device(device, ASK_OPEN, 0);
  if (result < 0) return result;
  if (!(*out = calloc(1, sizeof **out))) return LIBUSB_ERROR_NO_MEM;
  (*out)->device = libusb_ref_device(device);
  return LIBUSB_SUCCESS;
}

void libusb_close(libusb_device_handle *handle) {
  if (!handle) return;
  for (int port = 0; port < MAX_PORTS; port++) libusb_release_interface(handle, port);
  libusb_unref_device(handle->device);
  free(handle);
}

int libusb_claim_interface(libusb_device_handle *handle, int port) {
  if (port < 0 || port >= handle->device->label.ports) return LIBUSB_ERROR_NOT_FOUND;
  if (handle->claimed[port]) return LIBUSB_SUCCESS;
  int result = ask_device(handle->device, ASK_CLAIM, port);
  if (result < 0) return result;
  handle->claimed[port] = true;
  clock_count_claims(+1);
  return LIBUSB_SUCCESS;
}

int libusb_release_interface(libusb_device_handle *handle, int port) {
  if (port < 0 || port >= MAX_PORTS || !handle->claimed[port]) return LIBUSB_ERROR_NOT_FOUND;
  handle->claimed[port] = false;
  clock_count_claims(-1);
  return ask_device(handle->device, ASK_RELEASE, port);
}

// A virtual device is always configured, and no kernel driver is bound to it.

int libusb_get_configuration(libusb_device_handle *handle, int *out) {
  (void)handle;
  *out = CONFIGURATION;
  return LIBUSB_SUCCESS;
}

int libusb_set_configuration(libusb_device_handle *handle, int configuration) {
  (void)handle;
  return configuration == CONFIGURATION ? LIBUSB_SUCCESS : LIBUSB_ERROR_NOT_FOUND;
}

int libusb_reset_device(libusb_device_handle *handle) {
  (void)handle;
  return LIBUSB_SUCCESS;
}

int libusb_detach_kernel_driver(libusb_device_handle *handle, int port) {
  (void)handle, (void)port;
  return LIBUSB_ERROR_NOT_FOUND;
}

int libusb_set_auto_detach_kernel_driver(libusb_device_handle *handle, int enable) {
  (void)handle, (void)enable;
  return LIBUSB_SUCCESS;
}
