// The definition of every result. Each other device is tested against it, bit for bit.
// `inputs` holds a row's codes and has room for model_input_count of them.
#pragma once

#include <sys/param.h>

#include "model/model.h"

uint8_t reference_code(const model_feature *feature, double value);
// Whether the guard lets the row be accepted.
bool reference_guard(const dendra_model *model, const uint8_t *inputs);

static inline int32_t reference_pair(model_pair pair, uint8_t code) {
  return MIN(code - pair.lo, pair.hi - code);
}
// The distance to the nearest face of the box: positive inside, and saturated.
int32_t reference_margin(const dendra_model *model, const model_dendrite *dendrite,
                         const uint8_t *inputs);
// The soma's total after one more dendrite; index counts the neuron's dendrites from 0.
int32_t reference_join(const model_neuron *neuron, const model_dendrite *dendrite, size_t index,
                       int32_t total, int32_t margin);

static inline int32_t reference_score(const model_neuron *neuron, int32_t total) {
  return (neuron->inhibitory ? -total : total) - neuron->threshold;
}

// The limiter. Trees never reject.
static inline int32_t reference_least_firing(const dendra_model *model,
                                             const model_neuron *neuron) {
  return model->engine == DENDRA_ENGINE_TREE ? INT32_MIN : neuron->strict;
}

static inline bool reference_fires(const dendra_model *model, const model_neuron *neuron,
                                   int32_t score) {
  return score >= reference_least_firing(model, neuron);
}

// Turns neuron n's total into its output: an input if it is hidden, or else the next of the
// scores. Returns where the following class's score goes.
int32_t *reference_output(const dendra_model *model, size_t n, int32_t total, uint8_t *inputs,
                          int32_t *scores);
// Writes each class's score, and each hidden neuron's output into inputs.
void reference_scores(const dendra_model *model, uint8_t *inputs, int32_t *scores);
// The answer before the guard.
dendra_answer reference_answer(const dendra_model *model, const int32_t *scores);
