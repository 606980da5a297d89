// Cuts a model into jobs, in the order in which the host will join their results.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/error.h"

typedef struct {
  const dendra_model *model;
  uint32_t width; // the most pairs in a job
  array_jobs jobs;
  uint32_t neuron, run;
} cutter;

static const model_dendrite *dendrite_at(const cutter *self, uint32_t index) {
  return &self->model->dendrites[self->model->neurons[self->neuron].first_dendrite + index];
}

static uint32_t slice_count(const cutter *self, const model_dendrite *dendrite) {
  return MAX(howmany(dendrite->pair_count, self->width), 1);
}

static array_job *add_job(cutter *self, engine_piece_kind kind, uint32_t dendrite) {
  array_job *job = &self->jobs.items[self->jobs.count++];
  *job = (array_job){.piece = {.kind = kind, .neuron = self->neuron, .dendrite = dendrite}};
  return job;
}

// An inhibitory fold is computed as its own negative, so that the chip sees the class's score.
static void add_whole(cutter *self, uint32_t index) {
  const model_neuron *neuron = &self->model->neurons[self->neuron];
  const model_dendrite *dendrite = dendrite_at(self, index);
  const model_dendrite *joint = dendrite_at(self, index ? index : neuron->dendrite_count > 1);
  bool flipped = neuron->inhibitory && neuron->soma != SOMA_VOTE;

  array_job *job = add_job(self, PIECE_SOMA, index);
  job->box =
      (array_box){.pairs = dendrite->pair_count ? self->model->pairs + dendrite->first_pair : NULL,
                  .pair_count = dendrite->pair_count,
                  .negate = dendrite->inhibitory != flipped};
  job->piece.negated = flipped;
  job->piece.bias = neuron->soma == SOMA_VOTE ? 0 : ARRAY_FOLD_BIAS;
  job->votes = neuron->soma == SOMA_VOTE;
  job->join_max = neuron->soma != SOMA_VOTE && joint->join_max != flipped;
  bool same_run = index && job[-1].piece.kind == PIECE_SOMA && job[-1].join_max == job->join_max;
  job->run = same_run ? self->run : ++self->run;
}

static void add_slice(cutter *self, uint32_t index, uint32_t slice) {
  const model_dendrite *dendrite = dendrite_at(self, index);
  uint32_t first = slice * self->width, left = dendrite->pair_count - first;
  array_job *job = add_job(self, left > self->width ? PIECE_MARGIN : PIECE_LAST_MARGIN, index);
  job->box.pairs = self->model->pairs + dendrite->first_pair + first;
  job->box.pair_count = MIN(left, self->width);
  job->piece.bias = ARRAY_FOLD_BIAS;
  job->run = ++self->run;
}

// Takes neighbouring wide dendrites slice by slice, since like slices tend to share their inputs.
// Returns the dendrite after them.
static uint32_t add_wide(cutter *self, uint32_t first, uint32_t dendrite_count) {
  uint32_t end = first, slices = 0;
  for (; end < MIN(dendrite_count, first + ENGINE_OPEN_MARGINS); end++) {
    uint32_t count = slice_count(self, dendrite_at(self, end));
    if (count == 1) break;
    slices = MAX(slices, count);
  }
  for (uint32_t slice = 0; slice + 1 < slices; slice++)
    for (uint32_t k = first; k < end; k++)
      if (slice + 1 < slice_count(self, dendrite_at(self, k))) add_slice(self, k, slice);
  for (uint32_t k = first; k < end; k++)
    add_slice(self, k, slice_count(self, dendrite_at(self, k)) - 1);
  return end;
}

// A neuron without dendrites totals 0, as does the vote of a boundless box with response -1.
static void add_nothing(cutter *self) {
  array_job *job = add_job(self, PIECE_SOMA, 0);
  job->votes = job->box.negate = true;
  job->run = ++self->run;
}

static void add_neuron(cutter *self) {
  uint32_t count = self->model->neurons[self->neuron].dendrite_count;
  if (!count) add_nothing(self);
  for (uint32_t k = 0; k < count;) {
    if (slice_count(self, dendrite_at(self, k)) == 1) add_whole(self, k++);
    else k = add_wide(self, k, count);
  }
  self->jobs.items[self->jobs.count - 1].piece.ends_neuron = true;
}

dendra_status array_cut_jobs(const dendra_model *model, const engine_shape *shape, array_jobs *out,
                             dendra_error *err) {
  cutter self = {.model = model, .width = MIN(shape->features, shape->depth / 2)};
  size_t room = model->neuron_count + model->dendrite_count + model->pair_count / self.width;
  self.jobs.items = calloc(room, sizeof *self.jobs.items);
  if (!self.jobs.items) return fail_memory(err);
  for (; self.neuron < model->neuron_count; self.neuron++) add_neuron(&self);
  *out = self.jobs;
  return DENDRA_OK;
}
