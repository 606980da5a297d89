// Arrays that grow.
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Makes room for `needed` items; false when memory has run out, which leaves the array as it was.
#define GROW(array, room, needed)                                                                  \
  ((needed) <= (room) || grow_array(&(array), &(room), needed, sizeof *(array)))

static inline bool grow_array(void *address, size_t *room, size_t needed, size_t item_size) {
  void *array;
  memcpy(&array, address, sizeof array);
  size_t larger = needed + needed / 2;
  array = reallocarray(array, larger, item_size);
  if (!array) return false;
  memcpy(address, &array, sizeof array);
  *room = larger;
  return true;
}
