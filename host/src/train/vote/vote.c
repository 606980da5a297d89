// The vote and lattice trainers. Two learners make a model's votes: gradient descent its margin
// votes (train/gradient), and boosted trees its step votes (train/boost). This folder lets rows
// that neither has seen make every choice between them:
//
//   validation    divides the table into folds, and runs a job on each
//   step_search   finds the best boosting, and when to stop it
//   density       makes the step votes of a table of one class instead
//   search        tries recipes and sizes of the margin net, with and without those steps
//   blend, merit  weigh the two kinds, fit the temperature, and set loss against size
//   threshold     places the score below which a row is rejected
//   somas         builds the neurons
//   importance    measures each column's share in the finished model
//
// The winner is then trained again on all rows. A lattice has one recipe and no steps.
#include <sys/param.h>

#include "support/error.h"
#include "train/vote/importance.h"
#include "train/vote/somas.h"

static const double REFIT_SHARE = 0.95; // of the progress that is left

typedef struct {
  validation folds;
  choice chosen;
  step_votes steps;
} training;

// The first fold becomes the whole table. A long table's net has seen nearly all of it already.
static dendra_status refit_margins(training *self, const job *work, dendra_error *err) {
  validation *folds = &self->folds;
  fold *whole = folds->folds;
  const descent_plan *plan = &self->chosen.best.plan;
  dendrite_net *net = &self->chosen.best.net;
  if (folds->spares_rows) {
    TRY(fold_keep_all(whole, work->threads, err));
    return descent_resume(plan, whole, work->threads, work->monitor, net, err);
  }
  fold_release(whole);
  TRY(fold_create(&folds->table, 1, 1, plan->seed, work->threads, whole, err));
  net_release(net);
  return descent_run(plan, whole, work->threads, work->monitor, net, NULL, err);
}

static dendra_status refit(const job *work, dendra_error *err) {
  training *self = work->context;
  TRY(refit_margins(self, work, err));
  if (!(self->chosen.best.mix.step_weight > 0)) return DENDRA_OK;
  return step_refit(&self->chosen.steps, self->folds.folds, self->folds.model, work->monitor,
                    &self->steps, err);
}

static dendra_status train(training *self, const dendra_table *table,
                           const dendra_train_options *options, bool votes, dendra_model *model,
                           dendra_error *err) {
  TRY(scaling_fit(table, SCALING_BLENDED, model, err));
  TRY(validation_create(table, model, options, &self->folds, err));
  TRY(search_choose(&self->folds, votes, &self->chosen, err));
  TRY(validation_run(&self->folds, 1, REFIT_SHARE, refit, self, err));
  TRY(somas_build(&self->folds, &self->chosen, &self->steps, table->class_names, model, err));
  TRY(importance_measure(table, model, err));
  return monitor_progress(&options->monitor, 1, err);
}

static dendra_status train_soma(const dendra_table *table, const dendra_train_options *options,
                                bool votes, dendra_model *model, dendra_error *err) {
  training self = {0};
  dendra_status status = train(&self, table, options, votes, model, err);
  step_votes_release(&self.steps);
  choice_release(&self.chosen);
  validation_release(&self.folds);
  return status;
}

dendra_status train_vote(const dendra_table *table, const dendra_train_options *options,
                         dendra_model *model, dendra_error *err) {
  return train_soma(table, options, true, model, err);
}

dendra_status train_lattice(const dendra_table *table, const dendra_train_options *options,
                            dendra_model *model, dendra_error *err) {
  return train_soma(table, options, false, model, err);
}
