// The window rule, by which a trainer can keep every cell of the array's ring busy.
//
// A model's `sequence` names a feature for each slot. Margin dendrite k, counted through the whole
// model and passing over step votes, reads only the features of its window: the WINDOW_SLOTS slots
// from window_start(k).
#pragma once

#include <stddef.h>

enum { WINDOW_SLOTS = 8 };

// The ring starts a dendrite in each cell in turn, and then waits for the first of them to end.
static inline size_t window_start(size_t dendrite, size_t cells) {
  return dendrite / cells * WINDOW_SLOTS + dendrite % cells;
}

// How many windowed dendrites a program of this many slots holds.
static inline size_t window_capacity(size_t slots, size_t cells) {
  return cells * ((slots - cells) / WINDOW_SLOTS);
}
