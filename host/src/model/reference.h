// The definition of every result. Each other device is tested against it, bit for bit.
// `inputs` holds a row's codes and has room for model_input_count of them.
#pragma once

#include <sys/param.h>

#include "model/model.h"

uint8_t reference_code(const model_feature *feature, double value);
// The codes of one row of any format, whose strides are written out.
void reference_encode(const dendra_model *model, const dendra_rows *rows, size_t row,
                      uint8_t *inputs);
// Whether the guard lets the row be accepted. It puts in the stand-ins, so it comes before scores.
bool reference_guard(const dendra_model *model, uint8_t *inputs);

static inline int32_t reference_score(const model_neuron *neuron, int32_t total) {
  return soma_score(total, neuron->inhibitory, neuron->threshold);
}

static inline bool reference_fires(const model_neuron *neuron, int32_t score) {
  return score >= soma_least_firing(neuron->soma, neuron->strict);
}

// Turns neuron n's total into its output: an input if it is hidden, or else the next of the
// scores. Returns where the following class's score goes.
int32_t *reference_output(const dendra_model *model, size_t n, int32_t total, uint8_t *inputs,
                          int32_t *scores);
// Writes each class's score, and each hidden neuron's output into inputs.
void reference_scores(const dendra_model *model, uint8_t *inputs, int32_t *scores);
// The answer before the guard.
dendra_answer reference_answer(const dendra_model *model, const int32_t *scores);
// All of the above, from a row's codes.
dendra_answer reference_classify(const dendra_model *model, uint8_t *inputs, int32_t *scores);
