// Numbers on the wire, and in all that it carries, have their lowest byte first.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

static inline uint32_t bytes_read(const uint8_t *bytes, size_t size) {
  uint32_t number = 0;
  while (size--) number = number << CHAR_BIT | bytes[size];
  return number;
}

// Returns the place after them.
static inline uint8_t *bytes_write(uint8_t *out, uint32_t number, size_t size) {
  for (; size; size--, number >>= CHAR_BIT) *out++ = (uint8_t)number;
  return out;
}
