// The rules trainer: step votes under a budget of four-input LUTs, taught by a larger model.
#include <stdlib.h>

#include "support/error.h"
#include "train/rules/finish.h"
#include "train/rules/search.h"

// The progress at which each of the first two stages ends.
static const double TAUGHT = 0.2;
static const double POOLED = 0.3;

typedef struct {
  const dendra_train_options *options;
  double from, to;
} stage;

static int report_stage(void *user, double done) {
  const stage *self = user;
  const dendra_monitor *whole = &self->options->monitor;
  return whole->progress &&
         whole->progress(whole->user, self->from + done * (self->to - self->from));
}

// The caller's options, but for a monitor that sees one stage as all of the work.
static dendra_train_options options_for(stage *self) {
  dendra_train_options options = *self->options;
  options.monitor = (dendra_monitor){.progress = report_stage, .user = self};
  return options;
}

typedef struct {
  double *weights;
  grid table;
  draft paper;
  teacher tutor;
  variants maker;
  pool source;
  rule_class *classes;
} training;

// The weights add up to 1: in all, or in each class to balance them.
static void weigh_rows(const dendra_table *table, bool balance, double *weights) {
  double class_weights[DENDRA_MAX_CLASSES] = {0};
  for (size_t row = 0; row < table->rows.count; row++) {
    weights[row] = table->weights ? table->weights[row] : 1;
    class_weights[balance ? table->labels[row] : 0] += weights[row];
  }
  for (size_t row = 0; row < table->rows.count; row++)
    weights[row] /= class_weights[balance ? table->labels[row] : 0];
}

static dendra_status make_pool(training *self, const dendra_table *table, const rules_plan *plan,
                               const dendra_train_options *options, dendra_error *err) {
  stage teaching = {options, 0, TAUGHT}, pooling = {options, TAUGHT, POOLED};
  dendra_train_options part = options_for(&teaching);
  TRY(teacher_train(table, &self->table, &part, &self->tutor, err));
  part = options_for(&pooling);
  TRY(variants_create(&self->table, table->labels, self->weights, &part, &self->maker, err));
  return pool_create(plan, &self->maker, &self->tutor, &part.monitor, &self->source, err);
}

static dendra_status train(training *self, const dendra_table *table,
                           const dendra_train_options *options, dendra_model *model,
                           dendra_error *err) {
  weigh_rows(table, options->balance, self->weights);
  TRY(scaling_fit(table, SCALING_BLENDED, model, err));
  TRY(grid_create(table, self->weights, model, &self->table, err));
  TRY(draft_create(table, &self->table, model, &self->paper, err));
  rules_plan plan = rules_plan_for(table, &self->table, options);
  TRY(make_pool(self, table, &plan, options, err));

  stage searching = {options, POOLED, 1};
  dendra_train_options part = options_for(&searching);
  TRY(search_run(&plan, &self->source, &self->paper, &part, self->classes, err));
  finish_thresholds(&self->source, self->classes, plan.reject, model);
  finish_importances(&self->source, &self->table, self->classes, model);
  return DENDRA_OK;
}

dendra_status train_rules(const dendra_table *table, const dendra_train_options *options,
                          dendra_model *model, dendra_error *err) {
  TRY(rules_check(table, options, err));
  double *weights = calloc(table->rows.count, sizeof *weights);
  training self = {.weights = weights, .classes = calloc(table->class_count, sizeof *self.classes)};
  dendra_status status =
      self.weights && self.classes ? train(&self, table, options, model, err) : fail_memory(err);
  for (size_t c = 0; self.classes && c < table->class_count; c++) free(self.classes[c].terms);
  free(self.classes);
  pool_release(&self.source);
  variants_release(&self.maker);
  teacher_release(&self.tutor);
  draft_release(&self.paper);
  grid_release(&self.table);
  free(weights);
  return status;
}
