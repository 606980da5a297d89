// A model's lifetime, and what callers may ask of it.
#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/front.h"
#include "support/error.h"
#include "support/grow.h"

static model_feature blank_feature(size_t column) {
  return (model_feature){.column = (uint32_t)column,
                         .highest = CODE_MAX,
                         .stand_in = NO_STAND_IN,
                         .new_word = INFINITY,
                         .span = {1, 0}};
}

dendra_status model_create(const char *method, size_t column_count, dendra_model **out,
                           dendra_error *err) {
  *out = NULL;
  if (column_count == 0) return fail(err, DENDRA_EFORMAT, "a model needs at least one feature");
  if (column_count > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "%zu features; the limit is %d", column_count,
                DENDRA_MAX_FEATURES);
  dendra_model *model = calloc(1, sizeof *model);
  if (!model) return fail_memory(err);
  model->method = strdup(method);
  model->features = calloc(column_count, sizeof *model->features);
  if (!model->method || !model->features) {
    free(model->method);
    free(model->features);
    free(model);
    return fail_memory(err);
  }
  model->owners = 1;
  model->softmax_scale = 1;
  model->column_count = model->feature_count = model->feature_room = column_count;
  for (size_t f = 0; f < column_count; f++) model->features[f] = blank_feature(f);
  *out = model;
  return DENDRA_OK;
}

static dendra_status check_limit(size_t count, size_t limit, const char *what, dendra_error *err) {
  if (count < limit) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT, "more than the limit of %zu %s", limit, what);
}

dendra_status model_add_feature(dendra_model *model, const char *name, size_t column,
                                dendra_error *err) {
  TRY(check_limit(model->feature_count, DENDRA_MAX_FEATURES, "features", err));
  if (!GROW(model->features, model->feature_room, model->feature_count + 1))
    return fail_memory(err);
  model_feature *feature = &model->features[model->feature_count++];
  *feature = blank_feature(column);
  return (feature->name = strdup(name)) ? DENDRA_OK : fail_memory(err);
}

dendra_status model_add_neuron(dendra_model *model, const char *name, model_neuron neuron,
                               dendra_error *err) {
  TRY(check_limit(model->neuron_count, DENDRA_MAX_CLASSES, "classes", err));
  if (!GROW(model->neurons, model->neuron_room, model->neuron_count + 1)) return fail_memory(err);
  neuron.name = strdup(name);
  if (!neuron.name) return fail_memory(err);
  neuron.first_dendrite = (uint32_t)model->dendrite_count;
  neuron.first_node = (uint32_t)model->node_count;
  neuron.dendrite_count = neuron.node_count = 0;
  model->neurons[model->neuron_count++] = neuron;
  return DENDRA_OK;
}

dendra_status model_add_dendrite(dendra_model *model, model_dendrite dendrite, dendra_error *err) {
  TRY(check_limit(model->dendrite_count, DENDRA_MAX_DENDRITES, "dendrites", err));
  if (!GROW(model->dendrites, model->dendrite_room, model->dendrite_count + 1))
    return fail_memory(err);
  dendrite.first_pair = (uint32_t)model->pair_count;
  dendrite.pair_count = 0;
  model->dendrites[model->dendrite_count++] = dendrite;
  model->neurons[model->neuron_count - 1].dendrite_count++;
  return DENDRA_OK;
}

dendra_status model_add_pair(dendra_model *model, model_pair pair, dendra_error *err) {
  TRY(check_limit(model->pair_count, DENDRA_MAX_PAIRS, "pairs", err));
  if (!GROW(model->pairs, model->pair_room, model->pair_count + 1)) return fail_memory(err);
  model->pairs[model->pair_count++] = pair;
  model->dendrites[model->dendrite_count - 1].pair_count++;
  return DENDRA_OK;
}

dendra_status model_add_node(dendra_model *model, model_node node, dendra_error *err) {
  TRY(check_limit(model->node_count, DENDRA_MAX_NODES, "tree nodes", err));
  if (!GROW(model->nodes, model->node_room, model->node_count + 1)) return fail_memory(err);
  model->nodes[model->node_count++] = node;
  model->neurons[model->neuron_count - 1].soma = SOMA_TREE;
  model->neurons[model->neuron_count - 1].node_count++;
  return DENDRA_OK;
}

bool model_is_typed(const dendra_model *model) { return strcmp(model->method, "typed") == 0; }

dendra_model *model_retain(const dendra_model *model) {
  dendra_model *shared = (dendra_model *)model;
  shared->owners++;
  return shared;
}

static void free_feature(model_feature *feature) {
  for (size_t i = 0; i < feature->category_count; i++) free(feature->categories[i]);
  free(feature->categories);
  free(feature->categories_by_name);
  free(feature->cuts);
  free(feature->name);
}

void dendra_model_free(dendra_model *model) {
  if (!model || --model->owners) return;
  for (size_t f = 0; f < model->feature_count; f++) free_feature(&model->features[f]);
  for (size_t n = 0; n < model->neuron_count; n++) free(model->neurons[n].name);
  origin_release(&model->origin);
  front_free(model->front);
  void *arrays[] = {model->method,
                    model->label,
                    model->features,
                    model->neurons,
                    model->dendrites,
                    model->pairs,
                    model->nodes,
                    model->sequence,
                    model->class_neurons,
                    model->input_used,
                    model->learning.profiles,
                    model->learning.widest,
                    model->learning.seats};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  free(model);
}

dendra_model_info dendra_model_get_info(const dendra_model *model) {
  dendra_model_info info = {.engine = model->engine,
                            .method = model->method,
                            .label = model->label,
                            .features = model->column_count,
                            .codes = model->feature_count,
                            .output = model->output,
                            .spare = model->learning.spare,
                            .steps = model->step_count,
                            .margins = model->margin_count,
                            .classes = model->class_count,
                            .hidden_neurons = model->neuron_count - model->class_count,
                            .dendrites = model->dendrite_count,
                            .pairs = model->pair_count,
                            .nodes = model->node_count,
                            .exact_scores = model_has_memberships(model)};
  if (model->front) {
    info.channels = model->front->channel_count;
    info.window = model->front->window;
    info.hop = model->front->hop;
  }
  bool used[DENDRA_MAX_FEATURES];
  memset(used, 0, model->column_count);
  for (size_t f = 0; f < model->feature_count; f++)
    used[model->features[f].column] |= model->input_used[f];
  for (size_t column = 0; column < model->column_count; column++)
    info.used_features += used[column];
  return info;
}

const char *dendra_model_feature_name(const dendra_model *model, size_t feature) {
  return feature < model->column_count ? model->features[feature].name : NULL;
}

double dendra_model_importance(const dendra_model *model, size_t feature) {
  return feature < model->column_count ? model->features[feature].importance : 0;
}

const char *dendra_model_class_name(const dendra_model *model, size_t class_index) {
  if (class_index >= model->class_count) return NULL;
  return model->neurons[model->class_neurons[class_index]].name;
}

const char *dendra_model_category_name(const dendra_model *model, size_t feature, size_t category) {
  if (feature >= model->feature_count || category >= model->features[feature].category_count)
    return NULL;
  return model->features[feature].categories[category];
}

typedef struct {
  const char *word;
  char *const *categories;
} category_search;

static int compare_category(const void *key, const void *index) {
  const category_search *search = key;
  return strcmp(search->word, search->categories[*(const uint32_t *)index]);
}

double dendra_model_category_value(const dendra_model *model, size_t feature, const char *word) {
  if (!dendra_model_category_name(model, feature, 0)) return INFINITY;
  const model_feature *words = &model->features[feature];
  const uint32_t *found =
      bsearch(&(category_search){word, words->categories}, words->categories_by_name,
              words->category_count, sizeof *found, compare_category);
  return found ? (double)*found : words->new_word;
}
