// A step has two halves, each a loop that threads share. Each run of dendrites learns from the last
// batch and scores the next; then each part of that batch gets its gradients. Totals are integers
// and no two tasks write the same place, so the threads cannot change the result.
#include "train/gradient/stepper.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"
#include "support/thread_pool.h"

enum {
  DENDRITES_PER_WORKER = 192,
  MOST_WORKERS = 8,
  BATCHES = 3 // the one being learnt from, the one being scored, and the one being drawn
};

typedef struct {
  dendrite_run dendrites;
  size_t class_index;
} class_run;

typedef struct {
  active_rows active;
  batch_line *tile;
  float *totals;
} workspace;

struct stepper {
  workspace workspaces[MOST_WORKERS];
  batch batches[BATCHES];
  dendrite_net *net;
  sampler *source;
  thread_pool *pool;
  size_t step;
  step_sizes sizes;
  loss_shape loss;
  class_run *runs;
  size_t run_count;
  batch_line *tile;             // by feature
  batch_totals *totals;         // by run
  batch_line *gradients, *best; // by class
};

static batch *batch_at(stepper *self, size_t step) { return &self->batches[step % BATCHES]; }
static batch *last_batch(stepper *self) { return batch_at(self, self->step + BATCHES - 1); }

void stepper_refresh(stepper *self) {
  const dendrite_net *net = self->net;
  self->run_count = 0;
  for (size_t c = 0; c < net->table->classes; c++) {
    size_t count = net->starts[c + 1] - net->starts[c], runs = howmany(count, RUN_DENDRITES);
    for (size_t r = 0; r < runs; r++) {
      size_t first = count * r / runs, end = count * (r + 1) / runs;
      dendrite_run run = {.blocks = net->blocks + (net->starts[c] + first) * net->blocks_each,
                          .dendrites = end - first,
                          .blocks_each = net->blocks_each,
                          .votes = net->shape.votes,
                          .reach = net->reach};
      self->runs[self->run_count++] = (class_run){run, c};
    }
  }
}

static void gather_active(stepper *self, size_t class_index, workspace *space) {
  const uint8_t *codes = last_batch(self)->rows, *rows[BATCH];
  size_t stride = self->net->table->stride;
  uint16_t places[BATCH];
  size_t count = SIMD_PICK(kernel_nonzero)(&self->gradients[class_index], places);
  active_rows *active = &space->active;
  active->vectors = howmany(count, VECTOR);
  for (size_t i = 0; i < count; i++) {
    rows[i] = codes + places[i] * stride;
    active->gradient.rows[i] = self->gradients[class_index].rows[places[i]];
  }
  if (!self->net->shape.votes)
    for (size_t i = 0; i < count; i++)
      active->best.rows[i] = self->best[class_index].rows[places[i]];
  for (; count % VECTOR; count++) {
    rows[count] = codes;
    active->gradient.rows[count] = 0;
  }
  SIMD_PICK(kernel_transpose)(rows, count, stride, space->tile, 0);
}

static void score_run(void *context, unsigned worker, size_t index) {
  (void)worker;
  stepper *self = context;
  SIMD_PICK(kernel_forward)(&self->runs[index].dendrites, self->tile, &self->totals[index]);
}

// Task 0 draws the batch after next meanwhile.
static void learn_and_score(void *context, unsigned worker, size_t index) {
  stepper *self = context;
  if (index-- == 0) {
    if (self->step) sampler_review(self->source, last_batch(self));
    sampler_draw(self->source, batch_at(self, self->step + 1));
    return;
  }
  workspace *space = &self->workspaces[worker];
  gather_active(self, self->runs[index].class_index, space);
  if (space->active.vectors)
    SIMD_PICK(kernel_learn)(&self->runs[index].dendrites, &space->active, &self->sizes);
  score_run(self, worker, index);
}

// Joins the runs' totals into PART_ROWS for each class.
static void join_totals(const stepper *self, size_t first, float *restrict totals) {
  memset(totals, 0, self->loss.classes * PART_ROWS * sizeof *totals);
  for (size_t r = 0; r < self->run_count; r++) {
    const uint16_t *restrict from = self->totals[r].rows + first;
    float *restrict to = totals + self->runs[r].class_index * PART_ROWS;
    if (self->net->shape.votes)
      for (int i = 0; i < PART_ROWS; i++) to[i] += (float)from[i];
    else
      for (int i = 0; i < PART_ROWS; i++) to[i] = MAX(to[i], (float)from[i]);
  }
}

static void prepare_part(stepper *self, batch *next, size_t first) {
  size_t stride = self->net->table->stride;
  SIMD_PICK(kernel_mix)(next->mixes + first, PART_ROWS, stride, next->rows + first * stride);
  const uint8_t *rows[PART_ROWS];
  for (size_t i = 0; i < PART_ROWS; i++) rows[i] = next->rows + (first + i) * stride;
  SIMD_PICK(kernel_transpose)(rows, PART_ROWS, stride, self->tile, first);
}

static void find_gradients(void *context, unsigned worker, size_t part) {
  stepper *self = context;
  size_t first = part * PART_ROWS;
  float *totals = self->workspaces[worker].totals;
  join_totals(self, first, totals);
  if (!self->net->shape.votes)
    for (size_t c = 0; c < self->loss.classes; c++)
      for (size_t i = 0; i < PART_ROWS; i++)
        self->best[c].rows[first + i] = (uint8_t)totals[c * PART_ROWS + i];
  part_targets *targets = &batch_at(self, self->step)->targets[part];
  if (self->net->table->goals.targets)
    SIMD_PICK(kernel_number_loss)(&self->loss, totals, targets, self->gradients, first);
  else SIMD_PICK(kernel_class_loss)(&self->loss, totals, targets, self->gradients, first);
  prepare_part(self, batch_at(self, self->step + 1), first);
}

void stepper_step(stepper *self, const step_sizes *sizes) {
  self->sizes = *sizes;
  thread_pool_run(self->pool, self->run_count + 1, learn_and_score, self);
  thread_pool_run(self->pool, BATCH_PARTS, find_gradients, self);
  self->step++;
}

void stepper_score(stepper *self, const examples *set, float *totals) {
  size_t classes = self->loss.classes;
  float *joined = self->workspaces[0].totals,
        excess = self->net->shape.votes ? 0 : self->net->reach;
  for (size_t done = 0; done < set->count; done += BATCH) {
    const uint8_t *rows[BATCH];
    for (size_t i = 0; i < BATCH; i++)
      rows[i] = coded_row(set->table, set->rows[MIN(done + i, set->count - 1)]);
    SIMD_PICK(kernel_transpose)(rows, BATCH, set->table->stride, self->tile, 0);
    thread_pool_run(self->pool, self->run_count, score_run, self);
    for (size_t i = 0; i < MIN(BATCH, set->count - done); i++) {
      if (i % PART_ROWS == 0) join_totals(self, i, joined);
      for (size_t c = 0; c < classes; c++)
        *totals++ = joined[c * PART_ROWS + i % PART_ROWS] - excess;
    }
  }
}

static void *aligned_zeros(size_t size) {
  size = roundup(size, _Alignof(batch_line));
  void *memory = aligned_alloc(_Alignof(batch_line), size);
  return memory ? memset(memory, 0, size) : NULL;
}

static bool allocate(stepper *self, size_t most_runs, unsigned workers) {
  const coded_table *table = self->net->table;
  bool allocated = (self->runs = calloc(most_runs, sizeof *self->runs)) != NULL;
  allocated &= (self->tile = aligned_zeros(table->stride * sizeof(batch_line))) != NULL;
  allocated &= (self->totals = aligned_zeros(most_runs * sizeof(batch_totals))) != NULL;
  allocated &= (self->gradients = aligned_zeros(table->classes * sizeof(batch_line))) != NULL;
  allocated &= (self->best = aligned_zeros(table->classes * sizeof(batch_line))) != NULL;
  for (size_t step = 0; step < BATCHES; step++)
    allocated &= (batch_at(self, step)->rows = aligned_zeros(BATCH * table->stride)) != NULL;
  for (workspace *space = self->workspaces; space < self->workspaces + workers; space++) {
    space->active.tile = space->tile = aligned_zeros(table->stride * sizeof(batch_line));
    space->totals = aligned_zeros(table->classes * PART_ROWS * sizeof(float));
    allocated &= space->tile && space->totals;
  }
  return allocated;
}

dendra_status stepper_create(dendrite_net *net, sampler *source, const loss_shape *loss,
                             unsigned threads, stepper **out, dendra_error *err) {
  stepper *self = *out = aligned_zeros(sizeof *self);
  if (!self) return fail_memory(err);
  self->net = net;
  self->source = source;
  self->loss = *loss;
  size_t most_runs = loss->classes + net->shape.dendrites / RUN_DENDRITES;
  unsigned workers = MIN(MIN(threads, parallel_threads(0)), MOST_WORKERS);
  workers = MIN(workers, howmany(net->shape.dendrites, DENDRITES_PER_WORKER));
  if (!allocate(self, most_runs, workers)) return fail_memory(err);

  sampler_draw(source, batch_at(self, 0));
  for (size_t first = 0; first < BATCH; first += PART_ROWS)
    prepare_part(self, batch_at(self, 0), first);
  return thread_pool_create(workers, most_runs + BATCH_PARTS, &self->pool, err);
}

void stepper_free(stepper *self) {
  if (!self) return;
  thread_pool_free(self->pool);
  for (size_t step = 0; step < BATCHES; step++) free(batch_at(self, step)->rows);
  for (size_t w = 0; w < MOST_WORKERS; w++) {
    free(self->workspaces[w].tile);
    free(self->workspaces[w].totals);
  }
  free(self->runs);
  free(self->tile);
  free(self->totals);
  free(self->gradients);
  free(self->best);
  free(self);
}
