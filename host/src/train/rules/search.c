// Each sweep visits every class, and makes the changes whose fall in cross-entropy pays for their
// LUTs. The price of a LUT moves until the model has its size. Early sweeps see few rows, whose
// noise shakes the rules out of poor arrangements; later ones see more and let them settle.
#include "train/rules/search.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/portable_math.h"
#include "train/rules/window.h"
#include "train/rules/workshop.h"

static const double FIRST_PRICE = 0.05; // of the whole budget, in cross-entropy a row
static const double PRICE_GAIN = 3;     // its change, for each share by which the size is off
static const double MOST_PRICE_STEP = 0.15;
static const double SHRINKING_STEP = 0.03; // in each sweep past the last, times their number
static const double FIRST_ROWS = 20000;
static const double ROW_GROWTH = 12;    // from the first sweep to the last
static const double FIRST_EVIDENCE = 3; // the least price of a LUT, summed over a sweep's rows
static const double EVIDENCE_GROWTH = 8;
static const double TRIFLING_PRICE = 1e-5; // a lower one is not worth more rows
static const double SAMPLED_SHARE = 0.1;   // of a sweep's rows, at most, for one class
static const double OVERDRAFT = 0.05;      // of the budget, until the rules begin to settle
static const double SETTLED_FILL = 0.995;
static const double SETTLING = 0.9; // of the way through the sweeps

typedef struct {
  const rules_plan *plan;
  const draft *paper;
  rule_class *classes;
  uint32_t *order;
  window view;
  workshop *shop;
  double price; // of a LUT, in cross-entropy a row
  size_t luts;
  double fill; // the share that is used of the nearer limit
} search;

static dendra_status measure(search *self, dendra_error *err) {
  dendra_model *model = self->paper->model;
  TRY(draft_write(self->paper, self->classes, &self->shop->costs, err));
  TRY(model_finish(model, err));
  TRY(dendra_model_luts(model, &self->luts, err));
  self->fill = MAX((double)self->luts / (double)self->plan->luts,
                   (double)model->pair_count / (double)self->plan->pairs);
  return DENDRA_OK;
}

// Only differences between scores count, and nothing else keeps them all from drifting away.
static void calibrate(search *self) {
  int usual = (int)window_calibrate(&self->view);
  for (size_t c = 0; c < self->view.source->classes; c++) self->classes[c].bias -= usual;
  self->view.none -= (float)usual;
}

// The cheaper a LUT is, the more rows it takes to tell a box that earns it from noise.
static size_t rows_for(const search *self, double done) {
  double late = done * done * done;
  double rows = FIRST_ROWS * portable_exp(late * portable_log(ROW_GROWTH));
  double evidence = FIRST_EVIDENCE * portable_exp(late * late * portable_log(EVIDENCE_GROWTH));
  rows = MAX(rows, evidence / MAX(self->price, TRIFLING_PRICE));
  return roundup((size_t)MIN(rows, (double)self->plan->window_rows), BLOCK_ROWS);
}

static dendra_status sweep(search *self, double done, const dendra_monitor *monitor,
                           dendra_error *err) {
  const pool *source = self->view.source;
  workshop *shop = self->shop;
  size_t rows = rows_for(self, done);
  size_t sample_rows = (size_t)MIN(SAMPLED_SHARE * (double)rows, (double)self->plan->sample_rows);
  window_move(&self->view, rows, &shop->random);
  shop->price = (float)(self->price * (double)rows);
  random_shuffle(&shop->random, self->order, source->classes);
  for (size_t i = 0; i < source->classes; i++) {
    // Two classes need only one sum, unless both must also be told from strangers.
    if (source->classes == 2 && !source->has_strangers && self->order[i] == 0) continue;
    TRY(monitor_progress(monitor, done, err));
    window_sample(&self->view, self->order[i], sample_rows, &shop->random, &shop->rows);
    if (!workshop_visit(shop, &self->classes[self->order[i]])) return fail_memory(err);
    window_restore(&self->view);
  }
  calibrate(self);
  return measure(self, err);
}

static void allow_fill(search *self, double fill) {
  double whole = self->fill > 0 ? (double)self->luts / self->fill : (double)self->plan->luts;
  self->shop->spare_luts = (float)((fill - self->fill) * whole);
}

static dendra_status run(search *self, const dendra_monitor *monitor, dendra_error *err) {
  const rules_plan *plan = self->plan;
  self->price = FIRST_PRICE / (double)plan->luts;
  self->shop->growing = true;
  for (unsigned count = 1; count <= plan->sweeps; count++) {
    double done = (double)count / plan->sweeps;
    allow_fill(self, done < SETTLING ? 1 + OVERDRAFT : 1);
    TRY(sweep(self, done, monitor, err));
    double aim = done < SETTLING ? 1 : SETTLED_FILL;
    double step = MAX(MIN(PRICE_GAIN * (self->fill - aim), MOST_PRICE_STEP), -MOST_PRICE_STEP);
    self->price = MAX(self->price * portable_exp(step), plan->least_price);
  }
  self->shop->growing = false;
  for (unsigned count = 1; self->fill > 1; count++) {
    self->price *= 1 + SHRINKING_STEP * count;
    allow_fill(self, 1);
    TRY(sweep(self, 1, monitor, err));
  }
  self->paper->model->softmax_scale = self->view.scale;
  return DENDRA_OK;
}

dendra_status search_run(const rules_plan *plan, const pool *source, const draft *paper,
                         const dendra_train_options *options, rule_class *classes,
                         dendra_error *err) {
  thread_pool *threads;
  TRY(thread_pool_create(MIN(options->threads, DESKS), MAX(plan->window_rows / BLOCK_ROWS, DESKS),
                         &threads, err));
  search self = {.plan = plan,
                 .paper = paper,
                 .classes = classes,
                 .order = calloc(source->classes, sizeof *self.order),
                 .shop = workshop_create(paper->table, plan->sample_rows, threads, ~options->seed)};
  bool allocated = window_create(source, classes, plan->window_rows, threads, &self.view) &&
                   self.order && self.shop;
  for (size_t c = 0; allocated && c < source->classes; c++) self.order[c] = (uint32_t)c;
  dendra_status status = allocated ? run(&self, &options->monitor, err) : fail_memory(err);
  window_release(&self.view);
  workshop_free(self.shop);
  thread_pool_free(threads);
  free(self.order);
  return status;
}
