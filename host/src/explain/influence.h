// How much each column's value does for a voting neuron: its total on the row, against its totals
// with that column set to other ordinary values. A condition that always holds so counts for
// nothing.
#pragma once

#include "explain/rule.h"

enum { PROBES = 6 };

typedef struct {
  double values[PROBES]; // in rising order
  int32_t gains[PROBES]; // what each would add to the total
} column_probes;

typedef struct {
  column_probes *columns;
  uint8_t (*codes)[PROBES]; // by feature
  uint8_t *changed;         // the row's inputs, to work on
} influence;

// False when memory runs out. Release it either way.
bool influence_create(const explanation *row, influence *out);
void influence_release(influence *self);
// Adds the neuron's gains, times the sign.
void influence_add(influence *self, const explanation *row, const model_neuron *neuron, int sign);
