// Pairs as the array's program holds them. A slot's record is a head and then its pairs' fields:
// each cell's centre, the low byte of each cell's radius, and two more bits for each cell.
#pragma once

#include "dendrite.h"

enum {
  SLOT_HEAD_BYTES = 4, // the record's kind, the flags and the feature
  SLOT_MARGIN_BIAS = 256,
  SLOT_SPARE_BITS = 2,
  SLOT_SPARES_PER_BYTE = 8 / SLOT_SPARE_BITS
};

// min(x - lo, hi - x) is radius - |x - centre|, less one where x > centre and `even` is set.
typedef struct {
  int centre, radius;
  bool even;
} ring_pair;

// The margin of a pair with no bounds is 128 or more, which saturates as no pair at all does.
static inline ring_pair ring_pair_of(model_pair pair) {
  ring_pair out = {CODE_MAX / 2, CODE_MAX, false};
  if (pair.lo == NO_LO && pair.hi == NO_HI) return out;
  if (pair.hi == NO_HI) {
    out.centre = CODE_MAX;
    out.radius = CODE_MAX - pair.lo;
  } else if (pair.lo == NO_LO) {
    out.centre = 0;
    out.radius = pair.hi;
    out.even = true;
  } else {
    out.centre = (pair.lo + pair.hi) / 2;
    out.radius = out.centre - pair.lo;
    out.even = (pair.lo + pair.hi) % 2 == 0;
  }
  return out;
}

static inline size_t slot_record_size(size_t cells) {
  return SLOT_HEAD_BYTES + 2 * cells + (cells + SLOT_SPARES_PER_BYTE - 1) / SLOT_SPARES_PER_BYTE;
}

// `fields` is SLOT_HEAD_BYTES into the record.
static inline void slot_put_pair(uint8_t *fields, size_t cells, size_t cell, ring_pair pair) {
  unsigned shift = (unsigned)(cell % SLOT_SPARES_PER_BYTE * SLOT_SPARE_BITS);
  uint8_t *spares = fields + 2 * cells + cell / SLOT_SPARES_PER_BYTE;
  unsigned radius = ~(unsigned)(SLOT_MARGIN_BIAS + pair.radius);
  unsigned spare = (radius >> 8 & 1) | (unsigned)pair.even << 1;
  fields[cell] = (uint8_t)~pair.centre;
  fields[cells + cell] = (uint8_t)radius;
  *spares = (uint8_t)((*spares & ~(((1U << SLOT_SPARE_BITS) - 1) << shift)) | spare << shift);
}
