// The front end's features with vector instructions, exactly as the runtime defines them.
#pragma once

#include "model/front.h"
#include "support/simd.h"

enum { FRONT_SUMS_SPARE = 8 }; // readable entries that must follow a window's sums

// A window as running sums, which may wrap. Entry t + 1 of a channel less entry t is its sample t.
typedef struct {
  uint32_t *first; // entry 0 of channel 0
  size_t stride;   // from one channel to the next
} front_sums;

// Each feature's total, before its shift.
SIMD_DECLARE(void, front_totals, const front_feature *features, size_t count, front_sums sums,
             int64_t *totals);

// Goes on from entry 0 by one entry a row, of doubles or floats with their strides written out.
// A missing value counts as 0; gap_ends[channel] then becomes `position` + the rows up to it.
SIMD_DECLARE(void, front_sum_rows, const model_front *front, const dendra_rows *rows,
             front_sums sums, uint64_t position, uint64_t *gap_ends);
