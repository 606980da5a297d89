#include "model/reference.h"

#include <math.h>

#include "model/tree_reference.h"

uint8_t reference_code(const model_feature *feature, double value) {
  if (isnan(value)) return feature->missing_code;
  size_t below = 0, above = feature->cut_count;
  while (below < above) {
    size_t middle = (below + above) / 2;
    if (feature->cuts[middle] <= value) below = middle + 1;
    else above = middle;
  }
  return (uint8_t)(feature->first_code + below);
}

bool reference_guard(const dendra_model *model, const uint8_t *inputs) {
  for (size_t f = 0; f < model->feature_count; f++)
    if (inputs[f] < model->features[f].lowest || inputs[f] > model->features[f].highest)
      return false;
  return true;
}

int32_t reference_margin(const dendra_model *model, const model_dendrite *dendrite,
                         const uint8_t *inputs) {
  int32_t margin = TAU_MAX;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = model->pairs[dendrite->first_pair + p];
    margin = MIN(margin, reference_pair(pair, inputs[pair.input]));
  }
  return MAX(margin, -TAU_MAX);
}

int32_t reference_join(const model_neuron *neuron, const model_dendrite *dendrite, size_t index,
                       int32_t total, int32_t margin) {
  int32_t tau = dendrite->inhibitory ? -margin : margin;
  if (neuron->votes) return total + MAX(tau, 0);
  if (index == 0) return tau;
  return dendrite->join_max ? MAX(total, tau) : MIN(total, tau);
}

static int32_t soma_total(const dendra_model *model, const model_neuron *neuron,
                          const uint8_t *inputs) {
  if (model->engine == DENDRA_ENGINE_TREE) return tree_reference(model, neuron, inputs);
  int32_t total = 0;
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
    total = reference_join(neuron, dendrite, k, total, reference_margin(model, dendrite, inputs));
  }
  return total;
}

int32_t *reference_output(const dendra_model *model, size_t n, int32_t total, uint8_t *inputs,
                          int32_t *scores) {
  const model_neuron *neuron = &model->neurons[n];
  int32_t score = reference_score(neuron, total);
  if (neuron->hidden)
    inputs[model->feature_count + n] =
        reference_fires(model, neuron, score) ? neuron->on_code : neuron->off_code;
  else *scores++ = score;
  return scores;
}

void reference_scores(const dendra_model *model, uint8_t *inputs, int32_t *scores) {
  for (size_t n = 0; n < model->neuron_count; n++)
    scores =
        reference_output(model, n, soma_total(model, &model->neurons[n], inputs), inputs, scores);
}

dendra_answer reference_answer(const dendra_model *model, const int32_t *scores) {
  dendra_answer best = {0};
  for (size_t c = 0; c < model->class_count; c++) {
    bool fires = reference_fires(model, &model->neurons[model->class_neurons[c]], scores[c]);
    if (c == 0 || scores[c] > best.score || (scores[c] == best.score && fires && !best.accepted))
      best = (dendra_answer){.score = scores[c], .nearest = (uint16_t)c, .accepted = fires};
  }
  return best;
}
