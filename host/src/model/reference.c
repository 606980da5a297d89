#include "model/reference.h"

#include <math.h>

#include "runtime/answer.h"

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

static int32_t neuron_total(const dendra_model *model, const model_neuron *neuron,
                            const uint8_t *inputs) {
  switch (neuron->soma) {
  case SOMA_FOLD:
  case SOMA_VOTE: break;
  case SOMA_TREE: return tree_logit(&model->nodes[neuron->first_node], neuron->node_count, inputs);
  }
  if (!neuron->dendrite_count) return 0;
  return soma_total(neuron->soma, &model->dendrites[neuron->first_dendrite], neuron->dendrite_count,
                    model->pairs, inputs);
}

int32_t *reference_output(const dendra_model *model, size_t n, int32_t total, uint8_t *inputs,
                          int32_t *scores) {
  const model_neuron *neuron = &model->neurons[n];
  int32_t score = reference_score(neuron, total);
  if (neuron->hidden)
    inputs[model->feature_count + n] =
        reference_fires(neuron, score) ? neuron->on_code : neuron->off_code;
  else *scores++ = score;
  return scores;
}

void reference_scores(const dendra_model *model, uint8_t *inputs, int32_t *scores) {
  for (size_t n = 0; n < model->neuron_count; n++)
    scores =
        reference_output(model, n, neuron_total(model, &model->neurons[n], inputs), inputs, scores);
}

dendra_answer reference_answer(const dendra_model *model, const int32_t *scores) {
  dendra_answer best = {0};
  for (size_t c = 0; c < model->class_count; c++) {
    bool fires = reference_fires(&model->neurons[model->class_neurons[c]], scores[c]);
    if (c == 0 || answer_overtakes(scores[c], fires, best.score, best.accepted))
      best = (dendra_answer){.score = scores[c], .nearest = (uint16_t)c, .accepted = fires};
  }
  return best;
}
