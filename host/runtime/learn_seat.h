// A seat is the room for one new class. Its boxes follow the profile of its examples, and each box
// has a face half-way to every other class, on the feature that best tells the two apart.
#pragma once

#include "dendrite.h"

enum {
  SEAT_DENDRITE_BITS = 4,
  SEAT_DENDRITES = 1 << SEAT_DENDRITE_BITS,
  SEAT_WIDTH = 8,       // pairs in a dendrite, at most
  SEAT_ALONE_WIDTH = 4, // those in use when no trained class is left
  SEAT_READS = 32,      // features, at most
  SEAT_NAME_BYTES = 24,
  SEAT_FRACTION_BITS = 8 // of the codes and scores that are means
};
#define SEAT_RIVAL_MAX ((int32_t)1 << 24)

// Where a class lies, on each feature that seats read. A spread is a mean distance from the mean.
typedef struct {
  uint16_t mean[SEAT_READS], spread[SEAT_READS];
} learn_profile;

typedef struct {
  int32_t seen;
  int32_t rival; // the mean of the best score that a trained class gave the examples
  learn_profile profile;
  char name[SEAT_NAME_BYTES];
} learn_seat;

// All the seats of a model have one layout.
typedef struct {
  uint8_t read_count, width;
  uint16_t reads[SEAT_READS];  // features
  uint16_t slacks[SEAT_READS]; // in codes, of their faces when no trained class is left
  uint8_t places[SEAT_DENDRITES * SEAT_WIDTH]; // by pair: its feature's place among the reads
} seat_layout;

// The pairs of a seat, and which of them are to be placed: those of some whole dendrites.
typedef struct {
  const seat_layout *layout;
  const learn_profile *own;
  model_pair *pairs;
  size_t first, end;
} seat_part;

// A face beyond the codes is left open, so that a class at their edge keeps its margin.
static inline int16_t learn_lo(int32_t code) {
  return (int16_t)(code < 0 ? NO_LO : runtime_min(code, CODE_MAX));
}
static inline int16_t learn_hi(int32_t code) {
  return (int16_t)(code > CODE_MAX ? NO_HI : runtime_max(code, 0));
}

RUNTIME_API void seat_observe(learn_seat *seat, const seat_layout *layout, const uint8_t *codes,
                              int32_t rival_score);
// Puts every face some spreads from the mean, and `slack` further. It has fraction bits.
RUNTIME_API void seat_surround(const seat_part *part, int32_t slack);
// The same with the layout's slacks, and few features to a box, so that one that drifts spoils few.
RUNTIME_API void seat_surround_alone(const seat_part *part);
// Draws in one face of each box, so that its margin is about `slack` half-way to the other class.
RUNTIME_API void seat_fence(const seat_part *part, const learn_profile *other, int32_t slack);
