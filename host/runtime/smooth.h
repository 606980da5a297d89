// Smoothing: the last few answers of a recording vote, and every rejected one votes alike.
#pragma once

#include "runtime.h"

enum { SMOOTH_REJECTED = 0xFFFF };

static inline uint16_t smooth_vote(uint16_t nearest, bool accepted) {
  return accepted ? nearest : (uint16_t)SMOOTH_REJECTED;
}

// Votes come newest first. Returns the place of the newest one among those cast most often.
static inline size_t smooth_winner(const uint16_t *votes, size_t count) {
  size_t winner = 0, most = 0;
  for (size_t i = 0; i < count; i++) {
    size_t alike = 0;
    for (size_t j = i; j < count; j++) alike += votes[j] == votes[i];
    if (alike <= most) continue;
    most = alike;
    winner = i;
  }
  return winner;
}
