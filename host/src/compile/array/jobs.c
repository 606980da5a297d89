// Cuts a model into jobs, in the order in which the host will join their results.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "compile/window.h"
#include "support/error.h"

typedef struct {
  const dendra_model *model;
  const array_contest *contest;
  unsigned cells;
  uint32_t width; // the most pairs in a job
  bool has_windows;
  size_t windows_used;
  array_jobs jobs;
  uint32_t neuron, run;
} cutter;

// A vote's kind, by how the array computes it.
typedef enum {
  VOTE_MARGIN,
  VOTE_STEP,
  VOTE_UNION,
  VOTE_WIDE // it has a dendrite that must be sliced, so the host casts it
} vote_kind;

static const model_neuron *neuron_of(const cutter *self) {
  return &self->model->neurons[self->neuron];
}

static const model_dendrite *dendrite_at(const cutter *self, uint32_t index) {
  return &self->model->dendrites[neuron_of(self)->first_dendrite + index];
}

static uint32_t slice_count(const cutter *self, uint32_t index) {
  return MAX(howmany(dendrite_at(self, index)->pair_count, self->width), 1);
}

// The chip computes an inhibitory fold, and a number's second soma, as its own negative.
static bool is_flipped(const cutter *self) {
  if (array_subtracts(self->model, self->contest)) return self->neuron == 1;
  return neuron_of(self)->inhibitory && neuron_of(self)->soma == SOMA_FOLD;
}

static array_job *add_job(cutter *self, engine_piece_kind kind, uint32_t dendrite) {
  array_job *job = &self->jobs.items[self->jobs.count++];
  *job = (array_job){.piece = {.kind = kind, .neuron = self->neuron, .dendrite = dendrite},
                     .run = self->run};
  return job;
}

static array_job *add_whole(cutter *self, engine_piece_kind kind, uint32_t index) {
  const model_dendrite *dendrite = dendrite_at(self, index);
  array_job *job = add_job(self, kind, index);
  job->piece.negated = is_flipped(self);
  job->box.pairs = dendrite->pair_count ? self->model->pairs + dendrite->first_pair : NULL;
  job->box.pair_count = dendrite->pair_count;
  job->box.negate = dendrite->inhibitory;
  if (self->has_windows && !dendrite->weight)
    job->box.window = self->model->sequence + window_start(self->windows_used++, self->cells);
  return job;
}

static void add_slice(cutter *self, uint32_t index, uint32_t slice) {
  const model_dendrite *dendrite = dendrite_at(self, index);
  uint32_t first = slice * self->width, left = dendrite->pair_count - first;
  self->run++;
  array_job *job = add_job(self, left > self->width ? PIECE_MARGIN : PIECE_LAST_MARGIN, index);
  job->box.pairs = self->model->pairs + dendrite->first_pair + first;
  job->box.pair_count = MIN(left, self->width);
}

// Takes neighbouring dendrites slice by slice, since like slices tend to share their inputs.
static void add_sliced(cutter *self, uint32_t first, uint32_t last_end) {
  for (uint32_t end; first < last_end; first = end) {
    end = MIN(last_end, first + ENGINE_OPEN_MARGINS);
    uint32_t slices = 0;
    for (uint32_t k = first; k < end; k++) slices = MAX(slices, slice_count(self, k));
    for (uint32_t slice = 0; slice + 1 < slices; slice++)
      for (uint32_t k = first; k < end; k++)
        if (slice + 1 < slice_count(self, k)) add_slice(self, k, slice);
    for (uint32_t k = first; k < end; k++) add_slice(self, k, slice_count(self, k) - 1);
  }
  self->run++;
}

// A step vote without bounds always fires.
static void add_lift(cutter *self) {
  for (uint32_t left = self->contest ? self->contest->lifts[self->neuron] : 0; left;) {
    array_job *job = add_job(self, PIECE_SUM, 0);
    job->piece.negated = is_flipped(self);
    job->box.weight = job->box.bias = (uint8_t)MIN(left, WEIGHT_MAX);
    left -= job->box.weight;
  }
}

static void add_folded(cutter *self, uint32_t index) {
  const model_dendrite *joint =
      dendrite_at(self, index ? index : neuron_of(self)->dendrite_count > 1);
  array_job *job = add_whole(self, PIECE_FOLD, index);
  job->box.negate ^= is_flipped(self);
  job->join_max = joint->join_max != is_flipped(self);
  if (!index || job[-1].join_max != job->join_max) job->run = ++self->run;
}

static void add_fold(cutter *self) {
  add_lift(self);
  for (uint32_t k = 0, count = neuron_of(self)->dendrite_count; k < count;) {
    uint32_t first = k;
    while (k < count && slice_count(self, k) > 1) k++;
    if (k > first) add_sliced(self, first, k);
    else add_folded(self, k++);
  }
}

// The kind of the vote that begins with dendrite `first`, and where the next begins.
static vote_kind read_vote(const cutter *self, uint32_t first, uint32_t *end) {
  uint32_t count = neuron_of(self)->dendrite_count, slices = slice_count(self, first);
  for (*end = first + 1; *end < count && dendrite_continues_step(dendrite_at(self, *end)); ++*end)
    slices = MAX(slices, slice_count(self, *end));
  if (slices > 1) return VOTE_WIDE;
  if (*end - first > 1) return VOTE_UNION;
  return dendrite_at(self, first)->weight ? VOTE_STEP : VOTE_MARGIN;
}

static void add_vote(cutter *self, uint32_t first, uint32_t end) {
  bool is_union = end - first > 1;
  self->run += is_union;
  for (uint32_t k = first; k < end; k++) {
    array_job *job = add_whole(self, PIECE_SUM, k);
    array_cast_vote(&job->box, dendrite_at(self, k)->weight, is_flipped(self));
    job->union_size = is_union ? end - first : 0;
    job->join_max = !job->box.growth; // none of a union fires when all its complements do
  }
  self->run += is_union;
}

static void add_votes(cutter *self, vote_kind kind) {
  uint32_t count = neuron_of(self)->dendrite_count;
  if (kind == VOTE_STEP) add_lift(self);
  for (uint32_t first = 0, end, after; first < count; first = end) {
    if (read_vote(self, first, &end) != kind) continue;
    while (kind == VOTE_WIDE && end < count && read_vote(self, end, &after) == kind) end = after;
    (kind == VOTE_WIDE ? add_sliced : add_vote)(self, first, end);
  }
}

// The ring stalls at each change between windows and steps, so neighbours put theirs side by side.
static void add_voting(cutter *self) {
  static const vote_kind orders[][3] = {{VOTE_MARGIN, VOTE_STEP, VOTE_UNION},
                                        {VOTE_UNION, VOTE_STEP, VOTE_MARGIN}};
  for (size_t i = 0; i < sizeof *orders / sizeof **orders; i++)
    add_votes(self, orders[self->neuron % 2][i]);
  add_votes(self, VOTE_WIDE);
  // A neuron without dendrites totals 0, as does the vote of a boundless box with response -1.
  if (!neuron_of(self)->dendrite_count) add_job(self, PIECE_SUM, 0)->box.negate = true;
}

dendra_status array_cut_jobs(const dendra_model *model, const engine_shape *shape,
                             const array_contest *contest, array_jobs *out, dendra_error *err) {
  cutter self = {.model = model,
                 .contest = contest,
                 .cells = shape->cells,
                 .width = MIN(shape->features, shape->depth / 2),
                 .has_windows = array_has_windows(model, shape->cells)};
  size_t room = model->neuron_count + model->dendrite_count + model->pair_count / self.width;
  for (size_t c = 0; contest && c < model->class_count; c++)
    room += howmany(contest->lifts[c], WEIGHT_MAX);
  self.jobs.items = calloc(room, sizeof *self.jobs.items);
  if (!self.jobs.items) return fail_memory(err);
  for (; self.neuron < model->neuron_count; self.neuron++) {
    self.run++;
    (neuron_of(&self)->soma == SOMA_FOLD ? add_fold : add_voting)(&self);
    self.jobs.items[self.jobs.count - 1].piece.ends_neuron = true;
  }
  *out = self.jobs;
  return DENDRA_OK;
}
