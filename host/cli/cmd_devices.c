// dendra devices: the FTDI devices on the USB bus, and for each its board or what is wrong.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli.h"

enum { MOST_DEVICES = 128 };

static void print_device(const dendra_plugged *device, int name_width) {
  printf("%-*s  ", name_width, device->name);
  if (device->status != DENDRA_OK) {
    puts(device->problem.message);
    return;
  }
  printf("%s: %zu %s, %zu features, %zu classes\n", device->board, device->capacity,
         device->engine == DENDRA_ENGINE_TREE ? "tree nodes" : "pairs", device->features,
         device->classes);
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  (void)operands;
  static dendra_plugged devices[MOST_DEVICES];
  size_t count, name_width = 0;
  TRY(dendra_devices_list(devices, MOST_DEVICES, &count, err));
  count = MIN(count, MOST_DEVICES);
  if (!count) cli_note("no FTDI device is plugged in; scripts/virtual-board simulates a board");
  for (size_t i = 0; i < count; i++) name_width = MAX(name_width, strlen(devices[i].name));
  for (size_t i = 0; i < count; i++) print_device(&devices[i], (int)name_width);
  return cli_flush(err);
}

const cli_command devices_command = {
    .name = "devices", .usage = "", .summary = "List the boards that are plugged in", .run = run};
