#include "train/import/import.h"

#include <math.h>
#include <string.h>

#include "support/error.h"
#include "train/guard.h"
#include "train/import/levels.h"
#include "train/import/splits.h"
#include "train/import/votes.h"

static dendra_status name_columns(const import_forest *forest, dendra_model *model,
                                  dendra_error *err) {
  for (size_t column = 0; column < model->column_count; column++)
    if (!(model->features[column].name = strdup(forest->column_names[column])))
      return fail_memory(err);
  return DENDRA_OK;
}

static dendra_status cut_columns(walk *trees, const dendra_table *ordinary,
                                 const dendra_monitor *monitor, dendra_model *model,
                                 dendra_error *err) {
  if (!ordinary) return splits_place(trees, false, model, err);
  if (ordinary->rows.columns != model->column_count)
    return fail(err, DENDRA_EINVAL, "the rows have %zu columns, but the trees have %zu features",
                ordinary->rows.columns, model->column_count);
  double rate = dendra_train_defaults().reject;
  TRY(guard_fit(ordinary, &rate, false, monitor, model, err));
  return splits_place(trees, true, model, err);
}

static void share_gains(const walk *trees, dendra_model *model) {
  double total = 0;
  for (size_t i = 0; i < trees->starts[trees->forest->tree_count]; i++) {
    const import_node *split = trees->nodes[i].source;
    if (walk_is_leaf(&trees->nodes[i]) || !(isfinite(split->gain) && split->gain > 0)) continue;
    model->features[split->column].importance += split->gain;
    total += split->gain;
  }
  for (size_t column = 0; total > 0 && column < model->column_count; column++)
    model->features[column].importance /= total;
}

static dendra_status add_soma(dendra_model *model, const char *name, dendra_error *err) {
  return model_add_neuron(model, name, (model_neuron){.soma = SOMA_VOTE}, err);
}

// Weights have signs, so the second soma has nothing to do.
static dendra_status add_number(const walk *trees, double unit, dendra_model *model,
                                dendra_error *err) {
  int64_t constant;
  TRY(add_soma(model, "up", err));
  TRY(votes_add(trees, 0, unit, model, &constant, err));
  model->output = DENDRA_OUTPUT_NUMBER;
  model->estimate_unit = unit * trees->forest->scale;
  model->estimate_offset =
      (levels_sum(trees, 0, unit).offset + (double)constant) * model->estimate_unit;
  return add_soma(model, "down", err);
}

// All scores are lifted alike, until one class is sure to fire on every row.
static dendra_status add_classes(const walk *trees, double unit, dendra_model *model,
                                 dendra_error *err) {
  int32_t least_best = INT32_MIN;
  for (size_t c = 0; c < trees->outputs; c++) {
    int64_t constant;
    TRY(add_soma(model, trees->forest->class_names[c], err));
    TRY(votes_add(trees, c, unit, model, &constant, err));
    level_sum sum = levels_sum(trees, c, unit);
    model->neurons[c].threshold = (int32_t) - (lrint(sum.offset) + constant);
    least_best = runtime_max(least_best, (int32_t)(rint(sum.offset) + sum.least));
  }
  for (size_t c = 0; c < trees->outputs; c++) model->neurons[c].threshold += least_best;
  model->softmax_scale = unit * trees->forest->scale;
  model->linear_probabilities = trees->forest->meaning == IMPORT_SHARES;
  return DENDRA_OK;
}

static dendra_status add_outputs(const walk *trees, dendra_model *model, dendra_error *err) {
  double unit = levels_unit(trees);
  dendra_status status = trees->forest->meaning == IMPORT_NUMBER
                             ? add_number(trees, unit, model, err)
                             : add_classes(trees, unit, model, err);
  if (status == DENDRA_ELIMIT) error_prefix(err, "the trees are too many or too deep");
  return status;
}

dendra_status import_trees(const import_forest *forest, const dendra_table *ordinary,
                           const dendra_monitor *monitor, dendra_model **out, dendra_error *err) {
  TRY(model_create("imported", forest->column_count, out, err));
  walk trees;
  dendra_status status = walk_make(forest, &trees, err);
  if (!status) status = name_columns(forest, *out, err);
  if (!status) status = cut_columns(&trees, ordinary, monitor, *out, err);
  if (!status) status = add_outputs(&trees, *out, err);
  if (!status) {
    share_gains(&trees, *out);
    status = model_finish(*out, err);
  }
  walk_release(&trees);
  if (!status) return DENDRA_OK;
  dendra_model_free(*out);
  *out = NULL;
  return status;
}
