// find-board PRODUCT_ID WORDS: prints the USB bus and address of the one FTDI chip with this id,
// if its product string begins with these words. A loader would take the first chip with the id.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ftdi_bus.h"
#include "support/error.h"

static dendra_status find(const bus_list *list, unsigned long product, const char *words,
                          dendra_error *err) {
  const bus_device *found = NULL;
  for (const bus_device *each = list->devices; each < list->devices + list->count; each++) {
    if (each->product != product) continue;
    if (found)
      return fail(err, DENDRA_EDEVICE, "two devices have the board's USB id; unplug the other one");
    found = each;
  }
  if (!found) return fail(err, DENDRA_EDEVICE, "the board is not plugged in");
  if (!found->readable)
    return fail(err, DENDRA_EDEVICE, "no permission to open it; install driver/60-dendra.rules");
  if (strncmp(found->description, words, strlen(words)) != 0)
    return fail(err, DENDRA_EDEVICE, "the device calls itself \"%s\", and this board \"%s\"",
                found->description, words);
  printf("%03u/%03u\n", found->bus, found->address);
  return DENDRA_OK;
}

int main(int argc, char **argv) {
  if (argc != 3) return EXIT_FAILURE;
  dendra_error err;
  bus_list *list;
  dendra_status status = bus_scan(&list, &err);
  if (status == DENDRA_OK) status = find(list, strtoul(argv[1], NULL, 0), argv[2], &err);
  free(list);
  if (status == DENDRA_OK) return EXIT_SUCCESS;
  fprintf(stderr, "nothing was written: %s\n", err.message);
  return EXIT_FAILURE;
}
