// Places a model that was trained on windows of a sequence, which fills the ring.
#include <string.h>

#include "compile/array/schedule.h"

// The ring starts a dendrite in each cell in turn, and then waits for the first of them to end.
static size_t window_start(size_t dendrite, unsigned cells) {
  return dendrite / cells * ARRAY_WINDOW + dendrite % cells;
}

static bool window_holds(const uint16_t *window, array_box box) {
  for (size_t p = 0; p < box.pair_count; p++) {
    size_t k = 0;
    while (k < ARRAY_WINDOW && window[k] != box.pairs[p].input) k++;
    if (k == ARRAY_WINDOW) return false;
  }
  return true;
}

bool array_has_windows(const array_draft *draft) {
  const dendra_model *model = draft->model;
  if (!model->sequence || draft->jobs_left != model->dendrite_count) return false;
  for (size_t j = 0; j < draft->jobs_left; j++) {
    size_t start = window_start(j, draft->shape->cells);
    if (start + ARRAY_WINDOW > model->sequence_length ||
        !window_holds(model->sequence + start, draft->jobs[j].box))
      return false;
  }
  return true;
}

// Whether the newest job would end too soon after the piece before its own.
static bool is_crowded(const array_draft *draft, size_t step) {
  size_t j = draft->count - 1;
  if (draft->places[j].piece == draft->places[j - 1].piece) return false;
  bool more_follow = j + 1 < draft->jobs_left && draft->jobs[j + 1].run == draft->jobs[j].run;
  return step < array_piece_gap(draft->shape) && (array_is_lean(draft->shape) || !more_follow);
}

void array_place_windows(array_draft *draft) {
  const dendra_model *model = draft->model;
  unsigned cells = draft->shape->cells;
  size_t first = model->dendrite_count - draft->jobs_left, start = 0;
  while (array_draft_admit(draft)) {
    size_t j = draft->count - 1, window = window_start(first + j, cells);
    if (j) {
      size_t step = window - window_start(first + j - 1, cells);
      start += is_crowded(draft, step) ? ARRAY_WINDOW : step;
    }
    if (start + ARRAY_WINDOW >= draft->shape->depth) return;
    draft->places[j].start = (uint32_t)start;
    draft->places[j].end = (uint32_t)start + ARRAY_WINDOW;
    memcpy(draft->sequence + start, model->sequence + window,
           ARRAY_WINDOW * sizeof *draft->sequence);
  }
}
