// The rules under training. A test compares one feature's level with a threshold, a box is an AND
// of tests, and a term is an OR of boxes that casts one vote.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  PLANES = 5, // bits of a level
  LEVELS = 1 << PLANES,
  MOST_FEATURES = 512,
  BOX_TESTS = 12,
  TERM_BOXES = 12,
  HEAVY = 2 // a vote weighs this or 1, of either sign, so that it is one bit of a sum
};

typedef struct {
  uint16_t feature;
  uint8_t level; // the test holds from this level up,
  bool below;    // or else below it
} rule_test;

typedef struct {
  int count;
  rule_test tests[BOX_TESTS];
} rule_box;

typedef struct {
  int count, weight;
  rule_box boxes[TERM_BOXES];
} rule_term;

typedef struct {
  rule_term *terms;
  size_t count, room;
  int bias;
} rule_class;

static inline int term_sign(const rule_term *term) { return term->weight < 0 ? -1 : 1; }

// A box without tests holds everywhere, so its term is only a bias.
static inline bool term_is_constant(const rule_term *term) {
  return term->count == 1 && !term->boxes[0].count;
}
