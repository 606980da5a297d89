// Compiles a dendrite model for the array, one pass after another.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/error.h"

// The ranges of dendra_array's parameters. A device's report is checked before it sizes anything.
static bool is_possible(const engine_shape *shape) {
  return shape->cells && ARRAY_CELLS_MAX % shape->cells == 0 && shape->lanes >= 1 &&
         shape->lanes <= ARRAY_MAX_LANES && powerof2(shape->depth) &&
         shape->depth >= ARRAY_MIN_DEPTH && shape->depth <= ARRAY_MAX_DEPTH &&
         powerof2(shape->features) && shape->features >= ARRAY_WINDOW &&
         shape->features <= ARRAY_MAX_FEATURES && shape->classes >= 2 &&
         shape->classes <= ARRAY_MAX_CLASSES;
}

static dendra_status place_jobs(array_draft *draft, bool fitted, dendra_error *err) {
  if (fitted) array_place_windows(draft);
  else TRY(array_pack(draft, SIZE_MAX, err));
  array_draft_trim(draft);
  if (draft->count) return DENDRA_OK;
  // Its companions kept the first job from ending in time.
  TRY(array_pack(draft, 1, err));
  array_draft_trim(draft);
  return DENDRA_OK;
}

// A pass that reads nothing still needs a byte to mark each row.
static dendra_status list_pass(const array_draft *draft, engine_pass *pass, dendra_error *err) {
  pass->row_size = MAX(draft->input_count, 1);
  pass->inputs = calloc(pass->row_size, sizeof *pass->inputs);
  pass->pieces = calloc(draft->places[draft->count - 1].piece + 1, sizeof *pass->pieces);
  if (!pass->inputs || !pass->pieces) return fail_memory(err);
  memcpy(pass->inputs, draft->inputs, draft->input_count * sizeof *pass->inputs);
  for (size_t j = 0; j < draft->count; j++) {
    size_t piece = draft->places[j].piece;
    if (piece == pass->piece_count) pass->pieces[pass->piece_count++] = draft->jobs[j].piece;
    pass->pieces[piece].ends_neuron = draft->jobs[j].piece.ends_neuron;
  }
  return DENDRA_OK;
}

static dendra_status add_passes(array_draft *draft, engine_plan *plan, dendra_error *err) {
  bool fitted = array_has_windows(draft);
  for (; draft->jobs_left; array_draft_advance(draft)) {
    TRY(place_jobs(draft, fitted, err));
    engine_pass *pass = engine_add_pass(plan);
    if (!pass) return fail_memory(err);
    TRY(list_pass(draft, pass, err));
    TRY(array_write_weights(draft, pass, err));
    array_write_modes(draft, plan->pass_count == 1 && draft->count == draft->jobs_left, pass);
  }
  return DENDRA_OK;
}

dendra_status array_compile(const dendra_model *model, const engine_shape *shape, engine_plan *plan,
                            dendra_error *err) {
  if (!is_possible(shape))
    return fail(err, DENDRA_EDEVICE,
                "no array has %u cells, %u lanes, %u slots, %u features and %u classes",
                shape->cells, shape->lanes, shape->depth, shape->features, shape->classes);
  array_jobs jobs;
  TRY(array_cut_jobs(model, shape, &jobs, err));
  array_draft draft;
  dendra_status status = array_draft_create(model, shape, jobs, &draft, err);
  if (status == DENDRA_OK) status = add_passes(&draft, plan, err);
  array_draft_release(&draft);
  free(jobs.items);
  return status;
}
