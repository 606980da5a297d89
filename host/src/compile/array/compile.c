// Compiles a dendrite model for the array, one pass after another.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/error.h"

static dendra_status place_at_most(array_draft *draft, size_t most, dendra_error *err) {
  TRY(array_pack(draft, most, err));
  array_draft_trim(draft);
  return DENDRA_OK;
}

static dendra_status place_jobs(array_draft *draft, dendra_error *err) {
  TRY(place_at_most(draft, SIZE_MAX, err));
  // Its companions may have kept the first vote from ending in time.
  if (!draft->count) TRY(place_at_most(draft, MAX(draft->jobs->union_size, 1), err));
  if (draft->count) return DENDRA_OK;
  array_spill_union(draft->jobs);
  return place_jobs(draft, err);
}

static void list_pieces(const array_draft *draft, engine_pass *pass) {
  for (size_t j = 0; j < draft->count; j++) {
    const array_job *job = &draft->jobs[j];
    engine_piece *piece = &pass->pieces[draft->places[j].piece];
    if (draft->places[j].piece == pass->piece_count) pass->pieces[pass->piece_count++] = job->piece;
    piece->ends_neuron = job->piece.ends_neuron;
    if (!j || !array_continues_union(job)) piece->bias += job->box.bias;
    bool ends_piece = j + 1 == draft->count || draft->places[j + 1].piece == pass->piece_count;
    if (ends_piece && job->piece.kind != PIECE_SUM) piece->bias += ARRAY_FOLD_BIAS;
  }
}

static dendra_status add_pass(const array_draft *draft, engine_plan *plan, dendra_error *err) {
  engine_pass *pass = engine_add_pass(plan);
  if (!pass) return fail_memory(err);
  // A pass that reads nothing still needs a byte to mark each row.
  pass->row_size = MAX(draft->inputs.count, 1);
  pass->inputs = calloc(pass->row_size, sizeof *pass->inputs);
  pass->pieces = calloc(draft->places[draft->count - 1].piece + 1, sizeof *pass->pieces);
  if (!pass->inputs || !pass->pieces) return fail_memory(err);
  memcpy(pass->inputs, draft->inputs.items, draft->inputs.count * sizeof *pass->inputs);
  list_pieces(draft, pass);
  array_write_modes(draft, pass);
  pass->needs_room = !draft->contest && array_allows_contest(draft->model);
  return array_write_weights(draft, pass, err);
}

// Whether the pass holds the whole model, with one total for each neuron.
static bool holds_contest(const array_draft *draft) {
  return draft->count == draft->jobs_left &&
         draft->places[draft->count - 1].piece + 1 == draft->model->neuron_count &&
         draft->vote_bound <= array_total_max(draft->shape);
}

static dendra_status add_passes(array_draft *draft, engine_plan *plan, dendra_error *err) {
  for (; draft->jobs_left; array_draft_advance(draft)) {
    TRY(place_jobs(draft, err));
    if (draft->contest && !holds_contest(draft)) break;
    TRY(add_pass(draft, plan, err));
  }
  return DENDRA_OK;
}

// A contest that does not fit adds no pass.
static dendra_status compile(const dendra_model *model, const engine_shape *shape,
                             const array_contest *contest, engine_plan *plan, dendra_error *err) {
  array_jobs jobs;
  TRY(array_cut_jobs(model, shape, contest, &jobs, err));
  array_draft draft = {.model = model,
                       .shape = shape,
                       .contest = contest,
                       .jobs = jobs.items,
                       .jobs_left = jobs.count};
  dendra_status status = array_draft_allocate(&draft, err);
  if (status == DENDRA_OK) status = add_passes(&draft, plan, err);
  array_draft_release(&draft);
  free(jobs.items);
  return status;
}

dendra_status array_compile(const dendra_model *model, const engine_shape *shape, engine_plan *plan,
                            dendra_error *err) {
  // A device's report is checked before it sizes anything.
  if (!shape_is_legal(shape))
    return fail(err, DENDRA_EDEVICE,
                "no array has %u cells, %u lanes, %u slots, %u features and %u classes",
                shape->cells, shape->lanes, shape->depth, shape->features, shape->classes);
  array_contest contest;
  if (array_plan_contest(model, shape, &contest)) TRY(compile(model, shape, &contest, plan, err));
  return plan->pass_count ? DENDRA_OK : compile(model, shape, NULL, plan, err);
}
