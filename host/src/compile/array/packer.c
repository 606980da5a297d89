// Places any jobs on the ring. It keeps one in flight for each cell, starts those that share most
// inputs with the others, and gives each slot the input that brings most of them nearer their end.
// While a job that was fitted to a window is in flight, the model's sequence gives the input.
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/error.h"

enum { LOOKAHEAD_PAIRS = 512 }; // how far to search for the next job

// A job in flight.
typedef struct {
  bool busy;
  size_t job;
  uint16_t *needs; // the inputs that it has yet to meet
  size_t need_count;
  uint32_t free_from; // the slot after the last in which it met one
} flight;

typedef struct {
  array_draft *draft;
  flight flights[ARRAY_MAX_CELLS];
  size_t in_flight;
  uint32_t *demand;                // by input: each job that needs it adds its share
  uint32_t last_piece, rest_until; // of the job that ended last; and when the next piece's may
  uint32_t union_run, union_left;  // the union that has the soma's fold, and its unended jobs
  const uint16_t *window;          // the model's sequence, from the coming slot
} packer;

// A job that needs few inputs wants each of them more.
static uint32_t share_of(const flight *job) { return (1U << 20) / (uint32_t)job->need_count; }

static const array_job *job_of(const packer *self, const flight *flying) {
  return &self->draft->jobs[flying->job];
}

// Whether a job in flight still needs an input, among those with a window or those without.
static bool any_needs(const packer *self, bool windowed) {
  for (size_t c = 0; c < self->draft->shape->cells; c++) {
    const flight *each = &self->flights[c];
    if (each->need_count && (job_of(self, each)->box.window != NULL) == windowed) return true;
  }
  return false;
}

// No other job can end while a union has the fold. So it waits until all its jobs are ready, or,
// if it needs more cells first, until the jobs before it have left.
static bool may_open_union(const packer *self, const flight *candidate) {
  const array_job *job = job_of(self, candidate);
  size_t flying = 0, ready = 0;
  bool first_in_line = true;
  for (size_t c = 0; c < self->draft->shape->cells; c++) {
    const flight *each = &self->flights[c];
    if (!each->busy) continue;
    bool member = job_of(self, each)->run == job->run;
    flying += member;
    ready += member && !each->need_count;
    first_in_line &= member || each->job > candidate->job;
  }
  return ready == job->union_size || (flying < job->union_size && first_in_line);
}

static bool may_take_fold(const packer *self, const flight *candidate, uint32_t slot) {
  const array_job *job = job_of(self, candidate);
  if (self->union_left && job->run != self->union_run) return false;
  if (!self->union_left && job->union_size) return may_open_union(self, candidate);
  // The job that casts a step vote carries the weight in place of its last pair.
  return !job->box.weight || self->union_left > 1 || candidate->free_from < slot;
}

static bool may_end(const packer *self, const flight *candidate, uint32_t slot) {
  const array_place *places = self->draft->places, *place = &places[candidate->job];
  if (candidate->need_count) return false;
  bool ends_piece = true;
  for (size_t c = 0; c < self->draft->shape->cells; c++) {
    const flight *other = &self->flights[c];
    if (!other->busy || other == candidate) continue;
    if (places[other->job].stage < place->stage) return false;
    ends_piece &= places[other->job].piece != place->piece;
  }
  bool too_soon = place->piece != self->last_piece && slot < self->rest_until;
  if (too_soon && (ends_piece || array_is_lean(self->draft->shape))) return false;
  return may_take_fold(self, candidate, slot);
}

static void end_job(packer *self, flight *job, uint32_t slot) {
  array_place *place = &self->draft->places[job->job];
  place->end = slot;
  self->last_piece = place->piece;
  self->rest_until = slot + array_piece_gap(self->draft->shape);
  if (!self->union_left) self->union_left = job_of(self, job)->union_size;
  if (self->union_left) self->union_left--;
  self->union_run = job_of(self, job)->run;
  job->busy = false;
  self->in_flight--;
}

// Adds one for each job in flight that needs an input, or takes it all back.
static void count_demand(packer *self, bool counting) {
  for (size_t c = 0; c < self->draft->shape->cells; c++)
    for (size_t n = 0; n < self->flights[c].need_count; n++) {
      uint32_t *demand = &self->demand[self->flights[c].needs[n]];
      *demand = counting ? *demand + 1 : 0;
    }
}

static long affinity(const packer *self, array_box box) {
  long score = 0;
  for (size_t p = 0; p < box.pair_count; p++) {
    uint32_t demand = self->demand[box.pairs[p].input];
    score += demand ? (long)demand : -1;
  }
  return score;
}

// Brings the box that best suits the jobs in flight to the front of its run.
static void choose_box(packer *self) {
  array_job *next = self->draft->jobs + self->draft->count, *best = next;
  size_t left = self->draft->jobs_left - self->draft->count, searched = 0;
  long best_score = LONG_MIN;
  count_demand(self, true);
  for (size_t j = 0; j < left && next[j].run == next->run && searched < LOOKAHEAD_PAIRS; j++) {
    if (next[j].box.window) break;
    long score = affinity(self, next[j].box);
    if (score > best_score) best = &next[j];
    best_score = MAX(best_score, score);
    searched += next[j].box.pair_count + 1;
  }
  count_demand(self, false);
  array_box chosen = best->box;
  best->box = next->box;
  next->box = chosen;
}

// A window must go on from those in flight. The first one would starve jobs that have none.
static bool must_wait(const packer *self) {
  const array_draft *draft = self->draft;
  const uint16_t *window =
      draft->count < draft->jobs_left ? draft->jobs[draft->count].box.window : NULL;
  if (!window) return false;
  return any_needs(self, true) ? window != self->window : any_needs(self, false);
}

static bool start_job(packer *self, flight *job, uint32_t slot) {
  array_draft *draft = self->draft;
  if (draft->count == draft->jobs_left) return false;
  choose_box(self);
  if (!array_draft_admit(draft)) return false;
  job->busy = true;
  job->job = draft->count - 1;
  draft->places[job->job].start = slot;
  array_box box = draft->jobs[job->job].box;
  for (job->need_count = 0; job->need_count < box.pair_count; job->need_count++)
    job->needs[job->need_count] = box.pairs[job->need_count].input;
  job->free_from = slot;
  if (box.window) self->window = box.window;
  self->in_flight++;
  return true;
}

static uint16_t most_wanted_input(packer *self) {
  uint16_t best = 0;
  for (size_t c = 0; c < self->draft->shape->cells; c++) {
    const flight *job = &self->flights[c];
    uint32_t share = job->need_count ? share_of(job) : 0;
    for (size_t n = 0; n < job->need_count; n++) {
      self->demand[job->needs[n]] += share;
      if (self->demand[job->needs[n]] > self->demand[best]) best = job->needs[n];
    }
  }
  count_demand(self, false);
  return best;
}

static void meet_input(flight *job, uint16_t input, uint32_t slot) {
  for (size_t n = 0; n < job->need_count; n++) {
    if (job->needs[n] != input) continue;
    job->needs[n] = job->needs[--job->need_count];
    job->free_from = slot + 1;
  }
}

static void fill_slots(packer *self, size_t most) {
  array_draft *draft = self->draft;
  bool open = true;
  size_t cell = 0;
  for (uint32_t slot = 0; slot < draft->shape->depth && (open || self->in_flight); slot++) {
    flight *job = &self->flights[cell];
    if (++cell == draft->shape->cells) cell = 0;
    if (job->busy && may_end(self, job, slot)) end_job(self, job, slot);
    if (!job->busy && open && !must_wait(self))
      open = draft->count < most && start_job(self, job, slot);
    bool follows = self->window && any_needs(self, true);
    draft->sequence[slot] = follows ? *self->window++ : most_wanted_input(self);
    for (size_t c = 0; c < draft->shape->cells; c++)
      meet_input(&self->flights[c], draft->sequence[slot], slot);
  }
}

dendra_status array_pack(array_draft *draft, size_t most, dendra_error *err) {
  const engine_shape *shape = draft->shape;
  // The run before this one counts as a piece that ended just before slot 0.
  packer self = {.draft = draft,
                 .demand = calloc(model_input_count(draft->model), sizeof *self.demand),
                 .last_piece = UINT32_MAX,
                 .rest_until = array_piece_gap(shape) - 1};
  uint16_t *needs = calloc(shape->cells, shape->features * sizeof *needs);
  bool allocated = self.demand && needs;
  if (allocated) {
    for (size_t c = 0; c < shape->cells; c++) self.flights[c].needs = needs + c * shape->features;
    fill_slots(&self, most);
  }
  free(self.demand);
  free(needs);
  return allocated ? DENDRA_OK : fail_memory(err);
}
