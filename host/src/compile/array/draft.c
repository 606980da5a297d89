// Admits jobs to a pass, and groups them into pieces.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/error.h"

dendra_status array_draft_create(const dendra_model *model, const engine_shape *shape,
                                 array_jobs jobs, array_draft *out, dendra_error *err) {
  *out = (array_draft){.model = model,
                       .shape = shape,
                       .jobs = jobs.items,
                       .jobs_left = jobs.count,
                       .places = calloc(shape->depth + 1, sizeof *out->places),
                       .sequence = calloc(shape->depth, sizeof *out->sequence),
                       .inputs = calloc(shape->features, sizeof *out->inputs),
                       .listed = calloc(model_input_count(model), sizeof *out->listed)};
  return out->places && out->sequence && out->inputs && out->listed ? DENDRA_OK : fail_memory(err);
}

void array_draft_release(array_draft *draft) {
  free(draft->places);
  free(draft->sequence);
  free(draft->inputs);
  free(draft->listed);
}

// The hidden neurons before the pass's first have ended, so the host knows their outputs.
static bool inputs_fit(const array_draft *draft, array_box box) {
  size_t known = draft->model->feature_count + draft->jobs[0].piece.neuron;
  size_t count = draft->input_count;
  for (size_t p = 0; p < box.pair_count; p++) {
    if (box.pairs[p].input >= known) return false;
    count += !draft->listed[box.pairs[p].input];
  }
  return count <= draft->shape->features;
}

static void list_inputs(array_draft *draft, array_box box) {
  for (size_t p = 0; p < box.pair_count; p++) {
    uint16_t input = box.pairs[p].input;
    if (!draft->listed[input]) draft->inputs[draft->input_count++] = input;
    draft->listed[input] = true;
  }
}

static void forget_inputs(array_draft *draft) {
  while (draft->input_count) draft->listed[draft->inputs[--draft->input_count]] = false;
}

static uint32_t largest_vote(array_box box) {
  int vote = TAU_MAX;
  for (size_t p = 0; p < box.pair_count && !box.negate; p++)
    vote = MIN(vote, (box.pairs[p].hi - box.pairs[p].lo) / 2);
  return (uint32_t)MAX(vote, 0);
}

static bool continues_piece(const array_draft *draft, const array_job *job) {
  const array_job *previous = job - 1;
  if (job->piece.neuron != previous->piece.neuron || job->piece.kind != PIECE_SOMA ||
      previous->piece.kind != PIECE_SOMA)
    return false;
  // The host can join a later piece of a fold only as one minimum or one maximum.
  if (!job->votes) return job->run == previous->run || draft->begins_fold;
  // A vote is split between rounds of the ring, where fitted windows leave a gap.
  unsigned cells = draft->shape->cells;
  return job->piece.dendrite % cells || draft->vote_bound + cells * TAU_MAX <= ARRAY_TOTAL_MAX;
}

bool array_draft_admit(array_draft *draft) {
  if (draft->count == draft->jobs_left) return false;
  const array_job *job = &draft->jobs[draft->count];
  bool continues = draft->count && continues_piece(draft, job);
  array_place place = {0};
  if (draft->count) {
    const array_place *previous = &draft->places[draft->count - 1];
    place.piece = previous->piece + !continues;
    place.stage = previous->stage + (!continues || job->run != job[-1].run);
  }
  if (place.piece == draft->shape->classes || !inputs_fit(draft, job->box)) return false;

  if (!continues) {
    draft->vote_bound = 0;
    draft->begins_fold = job->piece.dendrite == 0;
  }
  draft->vote_bound += largest_vote(job->box);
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

static int compare_inputs(const void *a, const void *b) {
  return *(const uint16_t *)a - *(const uint16_t *)b;
}

void array_draft_trim(array_draft *draft) {
  size_t kept = 0;
  while (kept < draft->count && draft->places[kept].end) kept++;
  draft->count = kept;
  drop_crowded_piece(draft);

  forget_inputs(draft);
  for (size_t j = 0; j < draft->count; j++) list_inputs(draft, draft->jobs[j].box);
  qsort(draft->inputs, draft->input_count, sizeof *draft->inputs, compare_inputs);
}

void array_draft_advance(array_draft *draft) {
  forget_inputs(draft);
  draft->jobs += draft->count;
  draft->jobs_left -= draft->count;
  draft->count = 0;
}

size_t array_draft_input_index(const array_draft *draft, uint16_t input) {
  const uint16_t *found =
      bsearch(&input, draft->inputs, draft->input_count, sizeof input, compare_inputs);
  return found ? (size_t)(found - draft->inputs) : 0;
}
