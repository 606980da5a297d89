// Admits jobs to a pass, and groups them into pieces.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "compile/window.h"
#include "support/error.h"

dendra_status array_draft_allocate(array_draft *draft, dendra_error *err) {
  draft->places = calloc(draft->shape->depth + 1, sizeof *draft->places);
  draft->sequence = calloc(draft->shape->depth, sizeof *draft->sequence);
  if (!draft->places || !draft->sequence) return fail_memory(err);
  return input_set_create(draft->model, &draft->inputs, err);
}

void array_draft_release(array_draft *draft) {
  free(draft->places);
  free(draft->sequence);
  input_set_release(&draft->inputs);
}

// The hidden neurons before the pass's first have ended, so the host knows their outputs.
static bool inputs_fit(const array_draft *draft, array_box box) {
  size_t known = draft->model->feature_count + draft->jobs[0].piece.neuron;
  size_t count = draft->inputs.count;
  for (size_t p = 0; p < box.pair_count; p++) {
    if (box.pairs[p].input >= known) return false;
    count += !input_set_has(&draft->inputs, box.pairs[p].input);
  }
  return count <= draft->shape->features;
}

static void list_inputs(array_draft *draft, array_box box) {
  for (size_t p = 0; p < box.pair_count; p++) input_set_add(&draft->inputs, box.pairs[p].input);
}

static bool total_has_room(const array_draft *draft, array_box box) {
  uint32_t needed = array_largest_vote(box);
  // Windows are best split between two rounds of the ring, where they leave a gap.
  if (box.window && (box.window - draft->model->sequence) % WINDOW_SLOTS == 0)
    needed = draft->shape->cells * ARRAY_FOLD_BIAS;
  return draft->vote_bound + needed <= array_total_max(draft->shape);
}

static bool continues_piece(const array_draft *draft, const array_job *job) {
  const array_job *previous = job - 1;
  engine_piece_kind before = previous->piece.kind;
  if (job->piece.neuron != previous->piece.neuron || (before != PIECE_SUM && before != PIECE_FOLD))
    return false;
  switch (job->piece.kind) {
  case PIECE_SUM:
    return before == PIECE_SUM && (array_continues_union(job) || total_has_room(draft, job->box));
  case PIECE_FOLD:
    // A fold follows only its own lift.
    if (before == PIECE_SUM)
      return draft->begins_fold && total_has_room(draft, (array_box){.weight = UINT8_MAX});
    // The host can join a later piece of a fold only as one minimum or one maximum.
    return job->run == previous->run || draft->begins_fold;
  case PIECE_MARGIN:
  case PIECE_LAST_MARGIN: break;
  }
  return false;
}

static void begin_piece(array_draft *draft, engine_piece piece) {
  if (!array_subtracts(draft->model, draft->contest)) draft->vote_bound = 0;
  draft->begins_fold = draft->model->neurons[piece.neuron].soma == SOMA_FOLD && !piece.dendrite;
}

bool array_draft_admit(array_draft *draft) {
  if (draft->count == draft->jobs_left) return false;
  const array_job *job = &draft->jobs[draft->count];
  bool continues = draft->count && continues_piece(draft, job),
       votes = job->piece.kind == PIECE_SUM;
  array_place place = {0};
  if (draft->count) {
    const array_place *previous = &draft->places[draft->count - 1];
    place.piece = previous->piece + !continues;
    place.stage = previous->stage + (!continues || (!votes && job->run != job[-1].run));
  }
  if (place.piece == draft->shape->classes || !inputs_fit(draft, job->box)) return false;

  if (!continues) begin_piece(draft, job->piece);
  if (votes && !(continues && array_continues_union(job)))
    draft->vote_bound += array_largest_vote(job->box);
  list_inputs(draft, job->box);
  draft->places[draft->count++] = place;
  return true;
}

uint32_t array_draft_piece_end(const array_draft *draft, size_t *next) {
  uint32_t piece = draft->places[*next].piece, end = 0;
  for (; *next < draft->count && draft->places[*next].piece == piece; ++*next)
    end = MAX(end, draft->places[*next].end);
  return end;
}

// A last piece that was cut short may end too soon after the one before it.
static void drop_crowded_piece(array_draft *draft) {
  uint32_t previous_end = 0;
  for (size_t next = 0; next < draft->count;) {
    size_t first = next;
    uint32_t end = array_draft_piece_end(draft, &next);
    if (first && end < previous_end + array_piece_gap(draft->shape)) draft->count = first;
    previous_end = end;
  }
}

void array_draft_trim(array_draft *draft) {
  size_t kept = 0;
  while (kept < draft->count && draft->places[kept].end) kept++;
  while (kept && kept < draft->jobs_left && array_continues_union(&draft->jobs[kept])) kept--;
  draft->count = kept;
  drop_crowded_piece(draft);

  input_set_clear(&draft->inputs);
  for (size_t j = 0; j < draft->count; j++) list_inputs(draft, draft->jobs[j].box);
  input_set_sort(&draft->inputs);
}

void array_draft_advance(array_draft *draft) {
  input_set_clear(&draft->inputs);
  draft->jobs += draft->count;
  draft->jobs_left -= draft->count;
  draft->count = 0;
}
