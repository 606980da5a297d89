#include "train/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compile/design.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"
#include "train/canonical.h"
#include "train/guard.h"

static const double DEFAULT_REJECT = 0.005;

typedef struct {
  const char *name;
  trainer *train;
  dendra_engine engine;
  bool recalls; // every training row, so it takes no rate of rejection
  bool weighs, estimates;
} method;

static const method methods[] = {
    {"vote", train_vote, DENDRA_ENGINE_ARRAY, .weighs = true, .estimates = true},
    {"rules", train_rules, DENDRA_ENGINE_ARRAY, .weighs = true},
    {"lattice", train_lattice, DENDRA_ENGINE_ARRAY, .weighs = true},
    {"elimination", train_elimination, DENDRA_ENGINE_ARRAY, .recalls = true},
    {"merging", train_merging, DENDRA_ENGINE_ARRAY, .recalls = true},
    {"tree", train_tree, .engine = DENDRA_ENGINE_TREE},
    {"tree-polished", train_tree_polished, .engine = DENDRA_ENGINE_TREE},
};
enum { METHOD_COUNT = sizeof methods / sizeof *methods };

dendra_train_options dendra_train_defaults(void) {
  return (dendra_train_options){
      .method = methods[0].name, .reject = DEFAULT_REJECT, .epsilon = -1, .decay = -1, .seed = 1};
}

const char *dendra_method_name(size_t index) {
  return index < METHOD_COUNT ? methods[index].name : NULL;
}

static dendra_status find_method(const char *name, const method **out, dendra_error *err) {
  char names[128] = "";
  for (size_t i = 0; i < METHOD_COUNT; i++) {
    *out = &methods[i];
    if (!name || strcmp(name, methods[i].name) == 0) return DENDRA_OK;
    size_t used = strlen(names);
    text_format(names + used, sizeof names - used, "%s%s", i ? ", " : "", methods[i].name);
  }
  return fail(err, DENDRA_EINVAL, "unknown method \"%s\"; the methods are %s", name, names);
}

static dendra_status check_options(const dendra_train_options *options, dendra_engine engine,
                                   dendra_error *err) {
  if (options->reject != DENDRA_REJECT_OFF && !(options->reject >= 0 && options->reject < 1))
    return fail(err, DENDRA_EINVAL, "the reject rate must be at least 0 and below 1, or off");
  if (options->pairs > DENDRA_MAX_PAIRS)
    return fail(err, DENDRA_ELIMIT, "a model has at most %d pairs", DENDRA_MAX_PAIRS);
  if (options->epsilon < -1) return fail(err, DENDRA_EINVAL, "epsilon cannot be negative");
  if (!isfinite(options->decay)) return fail(err, DENDRA_EINVAL, "the decay must be a number");
  if (options->hop && !options->window) return fail(err, DENDRA_EINVAL, "a hop needs a window");
  if (!options->board) return DENDRA_OK;
  if (options->pairs)
    return fail(err, DENDRA_EINVAL, "give a board or a number of pairs, not both");
  const design *board;
  return design_find(options->board, engine, &board, err);
}

static dendra_status check_task(const dendra_table *table, const method *chosen,
                                const dendra_train_options *options, dendra_error *err) {
  if (table->targets && !chosen->estimates)
    return fail(err, DENDRA_EINVAL, "the method %s learns classes, not numbers; use vote",
                chosen->name);
  if (options->spare && (table->targets || chosen->train != train_vote))
    return fail(err, DENDRA_EINVAL, "only a classifier of the method vote can have spare classes");
  if (table->targets && options->balance)
    return fail(err, DENDRA_EINVAL, "a table of targets has no classes to balance");
  if ((table->weights || options->balance) && !chosen->weighs)
    return fail(err, DENDRA_EINVAL, "the method %s counts every row alike; use vote for weights",
                chosen->name);
  return guard_check_targets(table, err);
}

static bool copy_column(const table_column *column, model_feature *feature) {
  if (!(feature->name = strdup(column->name))) return false;
  if (!column->category_count) return true;
  if (!(feature->categories = calloc(column->category_count, sizeof(char *)))) return false;
  feature->category_count = column->category_count;
  for (size_t i = 0; i < column->category_count; i++)
    if (!(feature->categories[i] = strdup(column->categories[i]))) return false;
  return true;
}

static dendra_status copy_names(const dendra_table *table, dendra_model *model, dendra_error *err) {
  if (table->label_name && !(model->label = strdup(table->label_name))) return fail_memory(err);
  TRY(origin_copy(&table->origin, &model->origin, err));
  for (size_t f = 0; f < model->feature_count; f++)
    if (!copy_column(&table->columns[f], &model->features[f])) return fail_memory(err);
  return DENDRA_OK;
}

// Trainers that size a model aim at the board. The size of the others' follows from the table.
static dendra_status check_fit(const dendra_model *model, const char *board, dendra_error *err) {
  dendra_fit fit;
  TRY(dendra_model_fit(model, board, &fit, err));
  if (fit.passes == 1) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "the %s model of this table needs %zu passes on %s; train it without a board",
              model->method, fit.passes, board);
}

static dendra_status guard_and_train(const dendra_table *table, const method *chosen,
                                     dendra_train_options *options, dendra_model *model,
                                     dendra_error *err) {
  TRY(guard_fit(table, &options->reject, chosen->recalls, &options->monitor, model, err));
  return chosen->train(table, options, model, err);
}

static dendra_status learn(const dendra_table *table, const method *chosen,
                           dendra_train_options *options, dendra_model *model, dendra_error *err) {
  if (!chosen->weighs || table->groups) return guard_and_train(table, chosen, options, model, err);
  canonical_table ordered;
  dendra_status status = canonical_make(table, &ordered, err);
  if (status == DENDRA_OK) status = guard_and_train(&ordered.table, chosen, options, model, err);
  canonical_release(&ordered);
  return status;
}

static dendra_status fill_model(const dendra_table *table, const method *chosen,
                                dendra_train_options *options, dendra_model *model,
                                dendra_error *err) {
  model->engine = chosen->engine;
  TRY(copy_names(table, model, err));
  TRY(learn(table, chosen, options, model, err));
  guard_note_strays(table, model, &options->monitor);
  TRY(model_finish(model, err));
  TRY(train_measure_typical(table, model, err));
  return options->board ? check_fit(model, options->board, err) : DENDRA_OK;
}

dendra_status train_table(const dendra_table *table, dendra_train_options options,
                          dendra_model **out, dendra_error *err) {
  const method *chosen;
  TRY(find_method(options.method, &chosen, err));
  dendra_model *model;
  TRY(model_create(chosen->name, table->rows.columns, &model, err));
  dendra_status status = fill_model(table, chosen, &options, model, err);
  if (status == DENDRA_OK) *out = model;
  else dendra_model_free(model);
  return status;
}

static dendra_status reserve_room(dendra_model **model, size_t spare, dendra_error *err) {
  dendra_status status = learning_reserve(*model, spare, err);
  if (status == DENDRA_OK) status = model_finish(*model, err);
  if (status == DENDRA_OK) return status;
  dendra_model_free(*model);
  *model = NULL;
  return status;
}

dendra_status dendra_train(const dendra_table *table, const dendra_train_options *options,
                           dendra_model **out, dendra_error *err) {
  if (out) *out = NULL;
  if (!table || !out) return fail(err, DENDRA_EINVAL, "training needs a table and a result");
  dendra_train_options checked = options ? *options : dendra_train_defaults();
  const method *chosen;
  TRY(find_method(checked.method, &chosen, err));
  TRY(check_options(&checked, chosen->engine, err));
  TRY(check_task(table, chosen, &checked, err));
  if (chosen->recalls) checked.reject = DEFAULT_REJECT;
  checked.method = chosen->name;
  checked.threads = parallel_threads(checked.threads);

  if (!checked.window) front_hint(table, &checked.monitor);
  TRY(checked.window ? train_front(table, &checked, out, err)
                     : train_table(table, checked, out, err));
  return checked.spare ? reserve_room(out, checked.spare, err) : DENDRA_OK;
}
