// The cpu device at each width of vector that this processor runs.
#pragma once

#include <sys/param.h>

#include "support/random_model.h"
#include "support/rows.h"
#include "support/simd.h"

// Requires the reference's bits for the rows together, and for the first few alone.
static inline void expect_every_level(const dendra_model *model, const dendra_rows *rows,
                                      uint64_t seed) {
  static const char *const names[] = {"cpu:baseline", "cpu:avx2", "cpu:avx512"};
  for (simd_level level = LEVEL_BASELINE; level <= simd_best_level(); level++) {
    dendra_device *device = open_device(names[level], &(dendra_device_options){.threads = 3});
    expect_reference(device, model, rows, seed);
    for (size_t row = 0; row < MIN(rows->count, 3); row++) {
      dendra_rows one = rows_slice(rows, row, 1);
      expect_reference(device, model, &one, seed);
    }
    dendra_device_close(device);
  }
}
