// From a row's integers to codes. Each feature has a staircase: a rising list of the values at
// which its code changes.
#pragma once

#include "runtime/guard.h"

// An export makes each of these as narrow as its model allows.
#ifndef STAIRS_INDEX
#define STAIRS_INDEX uint32_t
#define STAIRS_VALUE int16_t
#endif

typedef struct {
  STAIRS_INDEX column, first_code; // places in the row, and in the codes of all staircases
  uint16_t rises;
  int16_t stand_in;
  uint8_t lowest, highest;
} stairs_feature;

// The rises of all the features stand one after another. Returns whether the guard admits the row.
static inline bool stairs_encode(const stairs_feature *features, size_t count,
                                 const STAIRS_VALUE *rises, const uint8_t *codes,
                                 const STAIRS_VALUE *row, uint8_t *inputs) {
  bool admitted = true;
  for (const stairs_feature *feature = features; feature < features + count; feature++) {
    STAIRS_VALUE value = row[feature->column];
    size_t passed = 0, beyond = feature->rises;
    while (passed < beyond) {
      size_t middle = (passed + beyond) / 2;
      if (rises[middle] <= value) passed = middle + 1;
      else beyond = middle;
    }
    rises += feature->rises;
    *inputs = codes[feature->first_code + passed];
    if (!guard_admits(inputs++, feature->lowest, feature->highest, feature->stand_in))
      admitted = false;
  }
  return admitted;
}
