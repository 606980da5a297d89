#include "model/reference.h"

#include <math.h>

#include "runtime/answer.h"
#include "support/rows.h"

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

void reference_encode(const dendra_model *model, const dendra_rows *rows, size_t row,
                      uint8_t *inputs) {
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    inputs[f] = rows->format == DENDRA_CODES
                    ? (uint8_t)rows_value(rows, row, f)
                    : reference_code(feature, rows_value(rows, row, feature->column));
  }
}

bool reference_guard(const dendra_model *model, uint8_t *inputs) {
  bool admitted = true;
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    admitted &= guard_admits(&inputs[f], feature->lowest, feature->highest, feature->stand_in);
  }
  return admitted;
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

static dendra_answer best_class(const dendra_model *model, const int32_t *scores) {
  dendra_answer best = {0};
  for (size_t c = 0; c < model->class_count; c++) {
    bool fires = reference_fires(&model->neurons[model->class_neurons[c]], scores[c]);
    if (c == 0 || answer_overtakes(scores[c], fires, best.score, best.accepted))
      best = (dendra_answer){.score = scores[c], .nearest = (uint16_t)c, .accepted = fires};
  }
  return best;
}

dendra_answer reference_answer(const dendra_model *model, const int32_t *scores) {
  switch (model->output) {
  case DENDRA_OUTPUT_CLASS: return best_class(model, scores);
  case DENDRA_OUTPUT_NUMBER: break;
  }
  return (dendra_answer){.score = answer_difference(scores[0], scores[1]), .accepted = true};
}

dendra_answer reference_classify(const dendra_model *model, uint8_t *inputs, int32_t *scores) {
  bool admitted = reference_guard(model, inputs);
  reference_scores(model, inputs, scores);
  dendra_answer answer = reference_answer(model, scores);
  answer.accepted &= admitted;
  return answer;
}
