// Writes boxes and values as text, in the user's units.
#pragma once

#include <stdio.h>

#include "explain/units.h"
#include "model/reference.h"

// One row, on its way to being explained.
typedef struct {
  const dendra_model *model;
  double *values;  // by feature
  uint8_t *inputs; // its codes, and then the hidden neurons' outputs
  FILE *text;
} explanation;

void write_name(FILE *text, const char *name);
// "x = 2.5", or how a hidden neuron stands.
void write_input(const explanation *self, size_t input);
bool input_is_number(const explanation *self, size_t input);
// "x = 2.5 is too low for M".
void write_misfit(const explanation *self, const model_neuron *neuron, size_t input, bool too_low);
// The edge of a range of codes: its last value if that is shorter to write, or else the next one.
void write_edge(FILE *text, double cut);
// "2 <= x < 5 and y >= 0". Of a long rule it keeps the conditions that the row is nearest to break.
void write_rule(const explanation *self, const model_neuron *neuron,
                const model_dendrite *dendrite);

// How many codes the row lies inside a pair's nearer face; negative outside.
static inline int row_margin(const explanation *self, model_pair pair) {
  return pair_margin(pair, self->inputs[pair.input]);
}
