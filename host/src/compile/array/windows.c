// Checks a model's claim that it was trained on windows of a sequence.
#include "compile/array/schedule.h"
#include "compile/window.h"

static bool window_holds(const uint16_t *window, const dendra_model *model,
                         const model_dendrite *dendrite) {
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    size_t k = 0;
    while (k < WINDOW_SLOTS && window[k] != model->pairs[dendrite->first_pair + p].input) k++;
    if (k == WINDOW_SLOTS) return false;
  }
  return true;
}

bool array_has_windows(const dendra_model *model, unsigned cells) {
  for (size_t d = 0, fitted = 0; d < model->dendrite_count; d++) {
    if (model->dendrites[d].weight) continue;
    size_t start = window_start(fitted++, cells);
    if (start + WINDOW_SLOTS > model->sequence_length ||
        !window_holds(model->sequence + start, model, &model->dendrites[d]))
      return false;
  }
  return true;
}
