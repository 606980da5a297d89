// The guard: a row is rejected, whatever its scores, when one of its codes is not accepted.
#pragma once

#include "runtime.h"

// Dendrites then see the stand-in in that code's place, so that the nearest class comes from the
// row's other features. A feature without one shows them the code itself.
enum { NO_STAND_IN = -1 };

static inline bool guard_admits(uint8_t *code, uint8_t lowest, uint8_t highest, int16_t stand_in) {
  if (*code >= lowest && *code <= highest) return true;
  if (stand_in != NO_STAND_IN) *code = (uint8_t)stand_in;
  return false;
}
