// A step has two halves, each a loop that threads share. Each run of dendrites learns from the last
// batch and scores the next; then each part of that batch gets its gradient. Totals are integers
// and no two tasks write the same place, so the threads cannot change the result.
#include "train/gradient/descent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"
#include "support/thread_pool.h"
#include "train/gradient/growth.h"
#include "train/gradient/windows.h"

static const float REJECT_LOGIT = 6;
// The peak rate, in codes a step, is this over the square root of the number of steps.
static const float VOTE_RATE = 100;
static const float LATTICE_RATE = 35;
static const float MOST_RATE = 2;
// A very short schedule goes faster, up to a point, so that a face can still cross the codes.
static const float LEAST_TRAVEL = 600;
static const float HASTY_RATE = 5;
static const float MEAN_DECAY = 0.9F;
static const float SQUARE_DECAY = 0.98F;
static const float PULL = 0.005F;
// Shares of the steps: a trial that finds the hard rows, and then the search for features.
static const float TRIAL_SHARE = 0.04F;
static const float SEARCH_SHARE = 0.27F;

enum {
  FIRST_BLEND = 14,
  LAST_BLEND = 6,
  WARM_STEPS = 50,
  WARM_PARTS = 6,
  FEATURES_PER_ROUND = 96, // of the search
  MOST_ROUNDS = 5,
  STEPS_PER_SWEEP = 100, // so that choosing windows takes a small part of any schedule
  MOST_SWEEPS = 24,
  STEPS_PER_REPORT = 16,
  DENDRITES_PER_WORKER = 192,
  MOST_WORKERS = 8,
  BATCHES = 3 // the one last active, the one being scored, and the one being drawn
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

typedef struct {
  workspace workspaces[MOST_WORKERS];
  batch batches[BATCHES];
  dendrite_net *net;
  sampler sampler;
  random_source random;
  thread_pool *pool;
  size_t step;
  step_sizes sizes;
  softmax_shape softmax;
  class_run *runs;
  size_t run_count;
  batch_line *tile;            // by feature
  batch_totals *totals;        // by run
  batch_line *gradient, *best; // by class
} descent;

static batch *batch_at(descent *self, size_t step) { return &self->batches[step % BATCHES]; }
static batch *last_batch(descent *self) { return batch_at(self, self->step + BATCHES - 1); }

static void list_runs(descent *self) {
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

static void gather_active(descent *self, size_t class_index, workspace *space) {
  const uint8_t *codes = last_batch(self)->rows, *rows[BATCH];
  size_t stride = self->net->table->stride;
  uint16_t places[BATCH];
  size_t count = SIMD_PICK(kernel_nonzero)(&self->gradient[class_index], places);
  active_rows *active = &space->active;
  active->vectors = howmany(count, VECTOR);
  for (size_t i = 0; i < count; i++) {
    rows[i] = codes + places[i] * stride;
    active->gradient.rows[i] = self->gradient[class_index].rows[places[i]];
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
  descent *self = context;
  SIMD_PICK(kernel_forward)(&self->runs[index].dendrites, self->tile, &self->totals[index]);
}

// Task 0 draws the batch after next meanwhile.
static void learn_and_score(void *context, unsigned worker, size_t index) {
  descent *self = context;
  if (index-- == 0) {
    if (self->step) sampler_review(&self->sampler, last_batch(self));
    sampler_draw(&self->sampler, batch_at(self, self->step + 1));
    return;
  }
  workspace *space = &self->workspaces[worker];
  gather_active(self, self->runs[index].class_index, space);
  if (space->active.vectors)
    SIMD_PICK(kernel_learn)(&self->runs[index].dendrites, &space->active, &self->sizes);
  score_run(self, worker, index);
}

// Joins the runs' totals into PART_ROWS for each class.
static void join_totals(const descent *self, size_t first, float *restrict totals) {
  memset(totals, 0, self->softmax.classes * PART_ROWS * sizeof *totals);
  for (size_t r = 0; r < self->run_count; r++) {
    const uint16_t *restrict from = self->totals[r].rows + first;
    float *restrict to = totals + self->runs[r].class_index * PART_ROWS;
    if (self->net->shape.votes)
      for (int i = 0; i < PART_ROWS; i++) to[i] += (float)from[i];
    else
      for (int i = 0; i < PART_ROWS; i++) to[i] = MAX(to[i], (float)from[i]);
  }
}

static void prepare_part(descent *self, batch *next, size_t first) {
  size_t stride = self->net->table->stride;
  SIMD_PICK(kernel_mix)(next->mixes + first, PART_ROWS, stride, next->rows + first * stride);
  const uint8_t *rows[PART_ROWS];
  for (size_t i = 0; i < PART_ROWS; i++) rows[i] = next->rows + (first + i) * stride;
  SIMD_PICK(kernel_transpose)(rows, PART_ROWS, stride, self->tile, first);
}

static void find_gradients(void *context, unsigned worker, size_t part) {
  descent *self = context;
  size_t first = part * PART_ROWS;
  float *totals = self->workspaces[worker].totals;
  join_totals(self, first, totals);
  if (!self->net->shape.votes)
    for (size_t c = 0; c < self->softmax.classes; c++)
      for (size_t i = 0; i < PART_ROWS; i++)
        self->best[c].rows[first + i] = (uint8_t)totals[c * PART_ROWS + i];
  part_targets *targets = &batch_at(self, self->step)->targets[part];
  SIMD_PICK(kernel_loss)(&self->softmax, totals, targets, self->gradient, first);
  prepare_part(self, batch_at(self, self->step + 1), first);
}

static double peak_rate(const descent_plan *plan) {
  double steps = (double)plan->steps;
  if (!plan->shape.votes) return MIN(LATTICE_RATE / sqrt(steps), MOST_RATE);
  return MAX(MIN(VOTE_RATE / sqrt(steps), MOST_RATE), MIN(LEAST_TRAVEL / steps, HASTY_RATE));
}

// The moments are plain decaying sums, so the rate carries the factors that make them averages.
static step_sizes sizes_at(size_t step, const descent_plan *plan) {
  double steps = (double)plan->steps, done = (double)step / steps;
  double warmth = (double)step / MIN(WARM_STEPS, steps / WARM_PARTS);
  double rate = peak_rate(plan) * MIN(warmth, 1) * (1 - done * done * done);
  return (step_sizes){.rate = (float)(rate * (1 - MEAN_DECAY) / sqrt(1.0 - SQUARE_DECAY)),
                      .mean_decay = MEAN_DECAY,
                      .square_decay = SQUARE_DECAY,
                      .pull = PULL,
                      .blend = (uint8_t)(round(FIRST_BLEND + (LAST_BLEND - FIRST_BLEND) * done))};
}

static dendra_status run_until(descent *self, const descent_plan *plan, double share,
                               dendra_error *err) {
  list_runs(self);
  for (; (double)self->step < share * (double)plan->steps; self->step++) {
    if (self->step % STEPS_PER_REPORT == 0) {
      double done = (double)self->step / (double)plan->steps;
      TRY(monitor_progress(plan->monitor,
                           plan->progress_from + done * (plan->progress_to - plan->progress_from),
                           err));
    }
    self->sizes = sizes_at(self->step, plan);
    thread_pool_run(self->pool, self->run_count + 1, learn_and_score, self);
    thread_pool_run(self->pool, BATCH_PARTS, find_gradients, self);
  }
  return DENDRA_OK;
}

static dendra_status run_schedule(descent *self, const descent_plan *plan, dendra_error *err) {
  const examples *set = self->sampler.set;
  TRY(growth_seed(self->net, set, self->sampler.errors, &self->random, err));
  sampler_draw(&self->sampler, batch_at(self, 0));
  for (size_t first = 0; first < BATCH; first += PART_ROWS)
    prepare_part(self, batch_at(self, 0), first);

  TRY(run_until(self, plan, TRIAL_SHARE, err));
  TRY(growth_seed(self->net, set, self->sampler.errors, &self->random, err));

  int rounds = (int)MIN(howmany(set->table->features, FEATURES_PER_ROUND), MOST_ROUNDS);
  size_t sweeps = MIN(howmany(plan->steps, STEPS_PER_SWEEP * (size_t)rounds), MOST_SWEEPS);
  for (int round = 1; round <= rounds; round++) {
    TRY(run_until(self, plan, TRIAL_SHARE + (double)SEARCH_SHARE * round / rounds, err));
    if (set->table->features > WINDOW) TRY(windows_choose(self->net, sweeps, &self->random, err));
    TRY(growth_prune(self->net, set, round == rounds, &self->random, err));
  }
  return run_until(self, plan, 1, err);
}

static void score_rows(descent *self, const examples *set, int32_t *best) {
  float *totals = self->workspaces[0].totals;
  for (size_t done = 0; done < set->count; done += BATCH) {
    const uint8_t *rows[BATCH];
    for (size_t i = 0; i < BATCH; i++)
      rows[i] = coded_row(set->table, set->rows[MIN(done + i, set->count - 1)]);
    SIMD_PICK(kernel_transpose)(rows, BATCH, set->table->stride, self->tile, 0);
    thread_pool_run(self->pool, self->run_count, score_run, self);
    for (size_t i = 0; i < MIN(BATCH, set->count - done); i++) {
      if (i % PART_ROWS == 0) join_totals(self, i, totals);
      float top = 0;
      for (size_t c = 0; c < set->table->classes; c++)
        top = MAX(top, totals[c * PART_ROWS + i % PART_ROWS]);
      best[done + i] = (int32_t)top - (self->net->shape.votes ? 0 : self->net->reach);
    }
  }
}

static void *aligned_zeros(size_t size) {
  size = roundup(size, _Alignof(batch_line));
  void *memory = aligned_alloc(_Alignof(batch_line), size);
  return memory ? memset(memory, 0, size) : NULL;
}

static dendra_status equip(descent *self, const descent_plan *plan, dendra_error *err) {
  const coded_table *table = self->net->table;
  size_t most_runs = table->classes + plan->shape.dendrites / RUN_DENDRITES;
  unsigned workers = MIN(MIN(plan->batches.threads, parallel_threads(0)), MOST_WORKERS);
  workers = MIN(workers, howmany(plan->shape.dendrites, DENDRITES_PER_WORKER));

  bool allocated = (self->runs = calloc(most_runs, sizeof *self->runs)) != NULL;
  allocated &= (self->tile = aligned_zeros(table->stride * sizeof(batch_line))) != NULL;
  allocated &= (self->totals = aligned_zeros(most_runs * sizeof(batch_totals))) != NULL;
  allocated &= (self->gradient = aligned_zeros(table->classes * sizeof(batch_line))) != NULL;
  allocated &= (self->best = aligned_zeros(table->classes * sizeof(batch_line))) != NULL;
  for (size_t step = 0; step < BATCHES; step++)
    allocated &= (batch_at(self, step)->rows = aligned_zeros(BATCH * table->stride)) != NULL;
  for (workspace *space = self->workspaces; space < self->workspaces + workers; space++) {
    space->active.tile = space->tile = aligned_zeros(table->stride * sizeof(batch_line));
    space->totals = aligned_zeros(table->classes * PART_ROWS * sizeof(float));
    allocated &= space->tile && space->totals;
  }
  if (!allocated) return fail_memory(err);

  double scale = plan->softmax_scale;
  double reject = REJECT_LOGIT / scale + (plan->shape.votes ? 0 : self->net->reach);
  self->softmax = (softmax_shape){
      .classes = table->classes, .scale = (float)(scale * M_LOG2E), .reject_total = (float)reject};
  return thread_pool_create(workers, most_runs + BATCH_PARTS, &self->pool, err);
}

static void descent_free(descent *self) {
  thread_pool_free(self->pool);
  sampler_release(&self->sampler);
  for (size_t step = 0; step < BATCHES; step++) free(batch_at(self, step)->rows);
  for (size_t w = 0; w < MOST_WORKERS; w++) {
    free(self->workspaces[w].tile);
    free(self->workspaces[w].totals);
  }
  free(self->runs);
  free(self->tile);
  free(self->totals);
  free(self->gradient);
  free(self->best);
  free(self);
}

dendra_status descent_run(const descent_plan *plan, const examples *set, const examples *held,
                          dendrite_net *out, int32_t *held_totals, dendra_error *err) {
  TRY(net_create(&plan->shape, set->table, growth_blocks(set->table), out, err));
  descent *self = aligned_zeros(sizeof *self);
  if (!self) return fail_memory(err);
  self->net = out;
  self->random.state = plan->seed;
  dendra_status status =
      sampler_create(set, &plan->batches, random_bits(&self->random), &self->sampler, err);
  if (status == DENDRA_OK) status = equip(self, plan, err);
  if (status == DENDRA_OK) status = run_schedule(self, plan, err);
  if (status == DENDRA_OK && held) score_rows(self, held, held_totals);
  descent_free(self);
  return status;
}
