// Brings the classes' totals to one scale, so that the lanes can compare them.
#include <sys/param.h>

#include "compile/array/schedule.h"

bool array_allows_contest(const dendra_model *model) {
  if (model->class_count != model->neuron_count || model->class_count > ARRAY_MAX_CLASSES)
    return false;
  if (model->output == DENDRA_OUTPUT_NUMBER) return true;
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    if (neuron->soma == SOMA_VOTE && neuron->inhibitory) return false;
    if (neuron->strict != model->neurons[0].strict) return false;
  }
  return true;
}

// By how much a neuron's total on the chip exceeds its score, or if `against` its negated score.
static int64_t excess_of(const dendra_model *model, size_t n, bool against) {
  const model_neuron *neuron = &model->neurons[n];
  int64_t excess = against ? -neuron->threshold : neuron->threshold;
  if (neuron->soma == SOMA_FOLD) return excess + ARRAY_FOLD_BIAS;
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
    array_box box = {0};
    if (!dendrite_continues_step(dendrite)) array_cast_vote(&box, dendrite->weight, against);
    excess += box.bias;
  }
  return excess;
}

// A lift takes a slot for each WEIGHT_MAX of it.
static bool lift_classes(const dendra_model *model, const engine_shape *shape, int64_t *offset,
                         uint32_t *lifts) {
  int64_t excesses[ARRAY_MAX_CLASSES], slots = 0;
  *offset = INT64_MIN;
  for (size_t c = 0; c < model->class_count; c++) {
    excesses[c] = excess_of(model, c, false);
    *offset = MAX(*offset, excesses[c]);
  }
  for (size_t c = 0; c < model->class_count; c++) {
    lifts[c] = (uint32_t)(*offset - excesses[c]);
    slots += howmany(*offset - excesses[c], WEIGHT_MAX);
  }
  return slots < shape->depth;
}

bool array_plan_contest(const dendra_model *model, const engine_shape *shape, array_contest *out) {
  *out = (array_contest){0};
  if (!array_allows_contest(model)) return false;
  int64_t offset = 0;
  switch (model->output) {
  case DENDRA_OUTPUT_NUMBER: offset = excess_of(model, 0, false) + excess_of(model, 1, true); break;
  case DENDRA_OUTPUT_CLASS:
    if (!lift_classes(model, shape, &offset, out->lifts)) return false;
  }
  out->offset = (int32_t)offset;
  int64_t score_limit = INT64_C(2) << array_total_bits(shape);
  return offset <= score_limit && array_total_max(shape) - offset < score_limit;
}
