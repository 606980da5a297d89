// Bell's rule for callers who have one row at a time.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/bell/bell.h"

enum { CODES = CODE_MAX + 1 };

struct dendra_learner {
  char **feature_names, **class_names;
  forest trees;
  bell rule;
};

static dendra_status copy_names(const char *const *names, size_t count, char ***out,
                                dendra_error *err) {
  if (!(*out = calloc(count, sizeof **out))) return fail_memory(err);
  for (size_t i = 0; i < count; i++) {
    if (!names[i]) return fail(err, DENDRA_EINVAL, "a learner's names cannot be NULL");
    if (!((*out)[i] = strdup(names[i]))) return fail_memory(err);
  }
  return DENDRA_OK;
}

static void free_names(char **names, size_t count) {
  for (size_t i = 0; names && i < count; i++) free(names[i]);
  free(names);
}

// The codes share the range from 0 to 1 equally.
static bool describe_feature(const char *name, model_feature *feature) {
  feature->name = strdup(name);
  feature->cuts = malloc(CODE_MAX * sizeof *feature->cuts);
  if (!feature->name || !feature->cuts) return false;
  feature->cut_count = CODE_MAX;
  feature->missing_code = CODES / 2;
  for (int cut = 0; cut < CODE_MAX; cut++) feature->cuts[cut] = (cut + 1.0) / CODES;
  return true;
}

// The caller frees *out even after a failure.
static dendra_status start_model(const dendra_learner *self, dendra_model **out,
                                 dendra_error *err) {
  TRY(model_create("tree", self->trees.feature_count, out, err));
  (*out)->engine = DENDRA_ENGINE_TREE;
  for (size_t f = 0; f < self->trees.feature_count; f++)
    if (!describe_feature(self->feature_names[f], &(*out)->features[f])) return fail_memory(err);
  return DENDRA_OK;
}

static dendra_status finish_model(const dendra_learner *self, dendra_model *model,
                                  dendra_error *err) {
  bell_store(&self->rule);
  TRY(forest_to_model(&self->trees, self->class_names, model, err));
  return model_finish(model, err);
}

static dendra_status balance_trees(forest *trees, random_source *random, dendra_error *err) {
  TRY(forest_balance(trees, forest_usual_leaves(trees, DENDRA_MAX_NODES), err));
  uint32_t *features = calloc(trees->feature_count, sizeof *features);
  if (!features) return fail_memory(err);
  for (size_t f = 0; f < trees->feature_count; f++) features[f] = f;
  for (size_t tree = 0; tree < trees->tree_count; tree++)
    forest_fill_leaves(trees, tree, features, trees->feature_count, random);
  free(features);
  return DENDRA_OK;
}

// A trial model shows now, not after the learning, that the names will do.
static dendra_status start(dendra_learner *self, const dendra_learner_options *options,
                           dendra_model **trial, dendra_error *err) {
  random_source random = {options->seed};
  TRY(copy_names(options->feature_names, options->feature_count, &self->feature_names, err));
  TRY(copy_names(options->class_names, options->class_count, &self->class_names, err));
  TRY(start_model(self, trial, err));
  if (options->shape) TRY(forest_parse(&self->trees, options->shape, *trial, err));
  else TRY(balance_trees(&self->trees, &random, err));
  TRY(bell_start(&self->rule, &self->trees, 1, &random, err));
  return finish_model(self, *trial, err);
}

dendra_status dendra_learner_create(const dendra_learner_options *options, dendra_learner **out,
                                    dendra_error *err) {
  if (out) *out = NULL;
  if (!out || !options || !options->feature_names || !options->feature_count ||
      !options->class_names || !options->class_count)
    return fail(err, DENDRA_EINVAL, "a learner needs features, classes and a result");
  if (options->feature_count > DENDRA_MAX_FEATURES || options->class_count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT, "a learner has at most %d features and %d classes",
                DENDRA_MAX_FEATURES, DENDRA_MAX_CLASSES);
  dendra_learner *self = calloc(1, sizeof *self);
  if (!self) return fail_memory(err);
  self->trees.feature_count = options->feature_count;
  self->trees.tree_count = options->class_count;

  dendra_model *trial = NULL;
  dendra_status status = start(self, options, &trial, err);
  dendra_model_free(trial);
  if (status == DENDRA_OK) *out = self;
  else dendra_learner_free(self);
  return status;
}

static bell_group read_row(const dendra_learner *self, const double *row) {
  float *slots = bell_slots(&self->rule, 0);
  for (size_t f = 0; f < self->trees.feature_count; f++)
    slots[f] = isnan(row[f]) ? 0 : (float)(MAX(MIN(row[f], 1), 0) - 0.5);
  return (bell_group){.end = self->trees.tree_count, .slots = slots};
}

void dendra_learner_predict(dendra_learner *learner, const double *row, double *outputs) {
  bell_group all = read_row(learner, row);
  SIMD_PICK(bell_forward)(&learner->rule, all);
  for (size_t tree = 0; tree < all.end; tree++)
    outputs[tree] = bell_output(&learner->rule, tree, all.slots);
}

dendra_status dendra_learner_learn(dendra_learner *learner, const double *row, size_t label,
                                   double rate, dendra_error *err) {
  if (!learner || !row) return fail(err, DENDRA_EINVAL, "learning needs a learner and a row");
  if (label >= learner->trees.tree_count)
    return fail(err, DENDRA_EINVAL, "the label %zu is past the learner's %zu classes", label,
                learner->trees.tree_count);
  if (!(rate > 0 && rate <= 1))
    return fail(err, DENDRA_EINVAL, "the rate must be above 0 and at most 1");
  SIMD_PICK(bell_learn)(&learner->rule, read_row(learner, row), label, (float)rate);
  return DENDRA_OK;
}

dendra_status dendra_learner_model(const dendra_learner *learner, dendra_model **out,
                                   dendra_error *err) {
  if (out) *out = NULL;
  if (!learner || !out) return fail(err, DENDRA_EINVAL, "a model needs a learner and a result");
  dendra_model *model = NULL;
  dendra_status status = start_model(learner, &model, err);
  if (status == DENDRA_OK) status = finish_model(learner, model, err);
  if (status == DENDRA_OK) *out = model;
  else dendra_model_free(model);
  return status;
}

void dendra_learner_free(dendra_learner *learner) {
  if (!learner) return;
  free_names(learner->feature_names, learner->trees.feature_count);
  free_names(learner->class_names, learner->trees.tree_count);
  bell_release(&learner->rule);
  free(learner->trees.nodes);
  free(learner);
}
