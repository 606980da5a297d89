#include "train/gradient/descent.h"

#include <math.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/gradient/growth.h"
#include "train/gradient/stepper.h"
#include "train/gradient/windows.h"

// The peak rate, in codes a step, is this over the square root of the number of steps.
static const float VOTE_RATE = 100;
static const float LATTICE_RATE = 35;
static const float MOST_RATE = 2;
// A very short schedule goes faster, up to a point, so that a face can still cross the codes.
static const float LEAST_TRAVEL = 600;
static const float HASTY_RATE = 5;
static const float MEAN_DECAY = 0.9F; // of Adam's two moments
static const float SQUARE_DECAY = 0.98F;
static const float PULL = 0.005F; // see step_sizes
// Shares of the steps: a probe that finds the hard rows, and then the search for features.
static const float PROBE_SHARE = 0.04F;
static const float SEARCH_SHARE = 0.27F;
static const float RESUMED_SHARE = 0.2F; // the end of the schedule, which a resumed net runs again

enum {
  FIRST_BLEND = 14, // see step_sizes
  LAST_BLEND = 6,
  WARM_STEPS = 50, // in which the rate rises from 0; at most one in WARM_PARTS of all steps
  WARM_PARTS = 6,
  FEATURES_PER_ROUND = 96, // of the search
  MOST_ROUNDS = 5,
  STEPS_PER_SWEEP = 100, // so that choosing windows takes a small part of any schedule
  MOST_SWEEPS = 24,
  STEPS_PER_REPORT = 16
};

typedef struct {
  const descent_plan *plan;
  const dendra_monitor *monitor;
  dendrite_net *net;
  sampler source;
  stepper *stepper;
  random_source random;
  size_t step;
} descent;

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

static dendra_status run_until(descent *self, double share, dendra_error *err) {
  double steps = (double)self->plan->steps;
  stepper_refresh(self->stepper);
  for (; (double)self->step < share * steps; self->step++) {
    if (self->step % STEPS_PER_REPORT == 0)
      TRY(monitor_progress(self->monitor, (double)self->step / steps, err));
    step_sizes sizes = sizes_at(self->step, self->plan);
    stepper_step(self->stepper, &sizes);
  }
  return DENDRA_OK;
}

static dendra_status run_schedule(descent *self, dendra_error *err) {
  const examples *set = self->source.set;
  TRY(growth_seed(self->net, set, self->source.errors, &self->random, err));
  TRY(run_until(self, PROBE_SHARE, err));
  TRY(growth_seed(self->net, set, self->source.errors, &self->random, err));

  int rounds = (int)MIN(howmany(set->table->features, FEATURES_PER_ROUND), MOST_ROUNDS);
  size_t sweeps = MIN(howmany(self->plan->steps, STEPS_PER_SWEEP * (size_t)rounds), MOST_SWEEPS);
  for (int round = 1; round <= rounds; round++) {
    TRY(run_until(self, PROBE_SHARE + (double)SEARCH_SHARE * round / rounds, err));
    if (set->table->features > WINDOW_SLOTS)
      TRY(windows_choose(self->net, sweeps, &self->random, err));
    TRY(growth_prune(self->net, set, round == rounds, &self->random, err));
  }
  return run_until(self, 1, err);
}

static loss_shape loss_for(const descent_plan *plan, const dendrite_net *net) {
  double reject = plan->reject_logit / plan->scale + (plan->shape.votes ? 0 : net->reach);
  return (loss_shape){.classes = net->table->classes,
                      .scale = (float)(plan->scale * (net->table->goals.targets ? 1 : M_LOG2E)),
                      .reject_total = (float)reject};
}

static dendra_status descent_begin(descent *self, const fold *rows, unsigned threads,
                                   dendra_error *err) {
  loss_shape loss = loss_for(self->plan, self->net);
  self->random.state = self->plan->seed;
  TRY(sampler_create(rows, &self->plan->sampling, random_bits(&self->random), &self->source, err));
  return stepper_create(self->net, &self->source, &loss, threads, &self->stepper, err);
}

static dendra_status descent_end(descent *self, dendra_status status) {
  stepper_free(self->stepper);
  sampler_release(&self->source);
  return status;
}

dendra_status descent_run(const descent_plan *plan, const fold *rows, unsigned threads,
                          const dendra_monitor *monitor, dendrite_net *out, float *held_totals,
                          dendra_error *err) {
  TRY(net_create(&plan->shape, &rows->table, growth_blocks(&rows->table), out, err));
  descent self = {.plan = plan, .monitor = monitor, .net = out};
  dendra_status status = descent_begin(&self, rows, threads, err);
  if (status == DENDRA_OK) status = run_schedule(&self, err);
  if (status == DENDRA_OK) stepper_score(self.stepper, &rows->held, held_totals);
  return descent_end(&self, status);
}

dendra_status descent_resume(const descent_plan *plan, const fold *rows, unsigned threads,
                             const dendra_monitor *monitor, dendrite_net *net, dendra_error *err) {
  size_t first = (size_t)((1 - RESUMED_SHARE) * (double)plan->steps);
  descent self = {.plan = plan, .monitor = monitor, .net = net, .step = first};
  dendra_status status = descent_begin(&self, rows, threads, err);
  return descent_end(&self, status == DENDRA_OK ? run_until(&self, 1, err) : status);
}
