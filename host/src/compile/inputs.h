// The inputs that one pass reads, which become the bytes of its rows.
#pragma once

#include "model/model.h"

typedef struct {
  const dendra_model *model;
  uint16_t *items;
  size_t count;
  uint32_t *places; // by input: its place among the items, plus 1; 0 for the others
} input_set;

// The caller releases the set even after a failure.
dendra_status input_set_create(const dendra_model *model, input_set *out, dendra_error *err);
void input_set_release(input_set *set);
void input_set_add(input_set *set, uint16_t input);
void input_set_clear(input_set *set);
// Puts features in the order of their columns, as an encoder meets them, and hidden neurons last.
void input_set_sort(input_set *set);

static inline bool input_set_has(const input_set *set, uint16_t input) {
  return set->places[input] != 0;
}

// 0 for an input that the set lacks.
static inline uint32_t input_set_place(const input_set *set, uint16_t input) {
  return set->places[input] - input_set_has(set, input);
}
