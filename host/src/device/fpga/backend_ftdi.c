// Opening and listing boards. Nothing is sent to a device unless it is supported or named.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/fpga/fpga.h"
#include "ftdi_line.h"
#include "support/error.h"
#include "support/text.h"
#include "tty_users.h"

// A board greets within milliseconds, so asking around need not wait out the caller's timeout.
enum { PROBE_MS = 100 };

// The rates of the designs that the device may hold share the timeout.
static dendra_status shake_hands(const bus_device *device, const dendra_device_options *options,
                                 link_session **out, dendra_error *err) {
  size_t rates = MAX(device->baud_count, 1);
  dendra_device_options hasty = *options;
  hasty.timeout_ms = howmany(options->timeout_ms, rates);
  for (size_t i = 0; i < rates; i++) {
    transport *line;
    TRY(line_open(device, device->bauds[i], &line, err));
    dendra_status status = link_open(line, &hasty, out, err);
    if (status == DENDRA_OK) link_set_timeout(*out, options->timeout_ms);
    if (status != DENDRA_ETIMEOUT) return status;
  }
  return fail(err, DENDRA_ETIMEOUT,
              "no answer; load dendra's bitstream with `make flash BOARD=NAME`, or if it is "
              "loaded, check the cable and replug the board");
}

// To claim the port would cut off a terminal, whatever design it is talking to.
static dendra_status check_unused(const bus_device *device, dendra_error *err) {
  char tty[TTY_NAME_BYTES];
  usb_port port = {device->bus, device->address, device->wiring && device->wiring->second_channel};
  if (!tty_is_in_use("", port, tty)) return DENDRA_OK;
  return fail(err, DENDRA_EDEVICE,
              "another program has /dev/%s open, so it is left alone unless it is named", tty);
}

static void record_identity(link_identity identity, dendra_plugged *out) {
  const char *board = design_board(identity.board_id);
  text_format(out->board, sizeof out->board, "%s", board ? board : "custom");
  out->engine = identity.shape.engine;
  out->capacity = (size_t)identity.shape.cells * identity.shape.depth;
  out->features = identity.shape.features;
  out->classes = identity.shape.classes;
}

static dendra_status probe(const bus_device *device, dendra_plugged *out) {
  if (device->readable && !device->supported)
    return fail(&out->problem, DENDRA_EINVAL,
                "\"%s\" (%04x:%04x) is no supported board, so it is left alone unless it is named",
                device->description, device->vendor, device->product);
  TRY(check_unused(device, &out->problem));
  const dendra_device_options options = {.timeout_ms = PROBE_MS};
  link_session *session;
  TRY(shake_hands(device, &options, &session, &out->problem));
  record_identity(link_get_identity(session), out);
  link_close(session);
  return DENDRA_OK;
}

static dendra_plugged describe(const bus_list *list, const bus_device *device) {
  dendra_plugged plugged = {0};
  bus_name(list, device, plugged.name, sizeof plugged.name);
  plugged.status = probe(device, &plugged);
  return plugged;
}

dendra_status dendra_devices_list(dendra_plugged *list, size_t capacity, size_t *count,
                                  dendra_error *err) {
  if (!count || (capacity && !list))
    return fail(err, DENDRA_EINVAL, "dendra_devices_list needs a list and a count");
  *count = 0;
  bus_list *bus;
  TRY(bus_scan(&bus, err));
  for (size_t i = 0; i < MIN(bus->count, capacity); i++) list[i] = describe(bus, &bus->devices[i]);
  *count = bus->count;
  free(bus);
  return DENDRA_OK;
}

// How likely a device is to be the board that the user means. One that is busy, or speaks another
// version, counts as much as one that answers: to pass it over would be a guess.
typedef enum { STRANGER, LOCKED, SILENT, BOARD } standing;

static standing standing_of(const bus_device *device, bool must_probe) {
  if (!device->readable) return LOCKED;
  if (!device->supported) return STRANGER;
  dendra_plugged ignored;
  return must_probe && probe(device, &ignored) == DENDRA_ETIMEOUT ? SILENT : BOARD;
}

static dendra_status choose(const bus_list *list, const bus_device **out, dendra_error *err) {
  size_t supported = 0, boards = 0;
  for (size_t i = 0; i < list->count; i++) supported += list->devices[i].supported;
  standing best = STRANGER;
  for (size_t i = 0; i < list->count; i++) {
    standing each = standing_of(&list->devices[i], supported > 1);
    boards += each == BOARD;
    if (each <= best) continue;
    best = each;
    *out = &list->devices[i];
  }
  if (boards > 1)
    return fail(err, DENDRA_EDEVICE,
                "%zu boards are plugged in; name one of them as `dendra devices` shows", boards);
  if (best == STRANGER)
    return fail(err, DENDRA_EDEVICE, "no board is plugged in%s",
                list->count ? "; `dendra devices` shows the other FTDI devices"
                            : "; scripts/virtual-board simulates one");
  return DENDRA_OK;
}

static dendra_status find_only_board(bus_device *out, char *name, size_t size, dendra_error *err) {
  bus_list *list;
  TRY(bus_scan(&list, err));
  const bus_device *device = NULL;
  dendra_status status = choose(list, &device, err);
  if (status == DENDRA_OK) {
    *out = *device;
    bus_name(list, device, name, size);
    status = check_unused(device, err);
  }
  free(list);
  return status;
}

dendra_status backend_open_ftdi(const char *spec, const dendra_device_options *options,
                                backend **out, dendra_error *err) {
  char name[BUS_TEXT_BYTES];
  text_format(name, sizeof name, "ftdi%s%s", spec ? ":" : "", spec ? spec : "");
  bus_device device;
  link_session *session;
  dendra_status status =
      spec ? bus_find(spec, &device, err) : find_only_board(&device, name, sizeof name, err);
  if (status == DENDRA_OK) status = shake_hands(&device, options, &session, err);
  if (status == DENDRA_OK) return fpga_open(session, out, err);
  error_prefix(err, name);
  return status;
}
