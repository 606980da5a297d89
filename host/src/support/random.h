// Seeded random numbers (SplitMix64), the same on every machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state; // any seed
} random_source;

static inline uint64_t random_bits(random_source *source) {
  uint64_t z = source->state += 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
}

// From 0 up to, but not including, a limit of at most 2^32.
static inline uint32_t random_below(random_source *source, size_t limit) {
  return (uint32_t)((random_bits(source) >> 32) * limit >> 32);
}

static inline double random_unit(random_source *source) {
  return (double)(random_bits(source) >> 11) * 0x1p-53;
}

static inline void random_shuffle(random_source *source, uint32_t *items, size_t count) {
  for (; count > 1; count--) {
    uint32_t other = random_below(source, count), item = items[count - 1];
    items[count - 1] = items[other];
    items[other] = item;
  }
}
