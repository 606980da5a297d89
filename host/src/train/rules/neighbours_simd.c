#include "train/rules/neighbours.h"
#include "train/rules/sheet.h"

SIMD_INLINE int32_t distance_between(const uint8_t *a, const uint8_t *b, size_t stride) {
  int32_t sum = 0;
  for (size_t first = 0; first < stride; first += ROW_CHUNK)
#pragma GCC unroll 1
    for (size_t f = 0; f < ROW_CHUNK; f++) {
      int16_t apart = (int16_t)(a[first + f] - b[first + f]);
      sum += apart * apart;
    }
  return sum;
}

near_rows SIMD_NAME(near_rows_among)(const grid *table, uint32_t row, const uint32_t *others,
                                     size_t count) {
  near_rows found;
  int32_t distances[NEAR_ROWS];
  for (int n = 0; n < NEAR_ROWS; n++) {
    found.rows[n] = row;
    distances[n] = INT32_MAX;
  }
  for (size_t i = 0; i < count; i++) {
    int32_t distance =
        distance_between(grid_row(table, row), grid_row(table, others[i]), table->stride);
    if (distance >= distances[NEAR_ROWS - 1] || others[i] == row) continue;
    int n = NEAR_ROWS - 1;
    for (; n > 0 && distances[n - 1] > distance; n--) {
      distances[n] = distances[n - 1];
      found.rows[n] = found.rows[n - 1];
    }
    distances[n] = distance;
    found.rows[n] = others[i];
  }
  return found;
}
