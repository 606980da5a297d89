// What every model must satisfy, whoever made it.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistr.h>

#include "model/front.h"
#include "model/model.h"
#include "support/error.h"

static int compare_names(const void *a, const void *b, void *names) {
  char *const *name = names;
  return strcmp(name[*(const uint32_t *)a], name[*(const uint32_t *)b]);
}

// Sorts the names' indices into order, and checks that each name is text and stands once.
static dendra_status check_names(char **names, size_t count, uint32_t *order, const char *what,
                                 dendra_error *err) {
  for (uint32_t i = 0; i < count; i++) {
    order[i] = i;
    if (!names[i] || !*names[i]) return fail(err, DENDRA_EFORMAT, "a %s has no name", what);
    if (u8_check((const uint8_t *)names[i], strlen(names[i])))
      return fail(err, DENDRA_EFORMAT, "the %s \"%s\" is not UTF-8", what, names[i]);
  }
  qsort_r(order, count, sizeof *order, compare_names, names);
  for (size_t i = 1; i < count; i++)
    if (compare_names(&order[i - 1], &order[i], names) == 0)
      return fail(err, DENDRA_EFORMAT, "the %s \"%s\" stands twice", what, names[order[i]]);
  return DENDRA_OK;
}

// Bounds name features and hidden neurons alike, so those share their names; classes do not.
static dendra_status check_model_names(const dendra_model *model, dendra_error *err) {
  char **names = calloc(model_input_count(model), sizeof *names);
  uint32_t *order = calloc(model_input_count(model), sizeof *order);
  dendra_status status = names && order ? DENDRA_OK : fail_memory(err);
  if (!status) {
    for (size_t n = 0; n < model->neuron_count; n++) names[n] = model->neurons[n].name;
    status = check_names(names, model->neuron_count, order, "neuron", err);
  }
  if (!status) {
    size_t count = 0;
    for (size_t f = 0; f < model->feature_count; f++) names[count++] = model->features[f].name;
    for (size_t n = 0; n < model->neuron_count; n++)
      if (model->neurons[n].hidden) names[count++] = model->neurons[n].name;
    status = check_names(names, count, order, "feature", err);
  }
  free(names);
  free(order);
  return status;
}

static dendra_status finish_feature(model_feature *feature, dendra_error *err) {
  if (feature->first_code + feature->cut_count > CODE_MAX)
    return fail(err, DENDRA_EFORMAT, "feature \"%s\": its cuts need more than 8 bits",
                feature->name);
  for (size_t i = 0; i < feature->cut_count; i++)
    if (!isfinite(feature->cuts[i]) || (i && feature->cuts[i] < feature->cuts[i - 1]))
      return fail(err, DENDRA_EFORMAT, "feature \"%s\": cuts[%zu] is not finite and in order",
                  feature->name, i);
  if (feature->stand_in != NO_STAND_IN &&
      (feature->stand_in < feature->lowest || feature->stand_in > feature->highest))
    return fail(err, DENDRA_EFORMAT, "feature \"%s\": its stand-in is no accepted code",
                feature->name);
  feature->least_bound = CODE_MAX;
  feature->greatest_bound = 0;
  if (!feature->category_count) return DENDRA_OK;
  free(feature->categories_by_name);
  feature->categories_by_name = calloc(feature->category_count, sizeof(uint32_t));
  if (!feature->categories_by_name) return fail_memory(err);
  return check_names(feature->categories, feature->category_count, feature->categories_by_name,
                     "category", err);
}

static bool is_code(int bound) { return bound >= 0 && bound <= CODE_MAX; }

static void note_bound(dendra_model *model, size_t input, int bound) {
  if (input >= model->feature_count || !is_code(bound)) return;
  model_feature *feature = &model->features[input];
  feature->least_bound = MIN(feature->least_bound, bound);
  feature->greatest_bound = MAX(feature->greatest_bound, bound);
}

static const char *step_fault(const model_neuron *neuron, const model_dendrite *dendrite,
                              bool is_first) {
  if (!dendrite->weight) return NULL;
  if (neuron->soma != SOMA_VOTE) return "only a voting soma takes a weight";
  if (abs(dendrite->weight) > WEIGHT_MAX) return "the weight is too large";
  if (dendrite->join_max && (is_first || dendrite[-1].weight != dendrite->weight))
    return "it joins no step vote of its weight";
  return NULL;
}

// last_reader holds, by input, one more than the last dendrite that read it.
static dendra_status finish_dendrites(dendra_model *model, size_t n, uint32_t *last_reader,
                                      dendra_error *err) {
  const model_neuron *neuron = &model->neurons[n];
  if (neuron->dendrite_count == 0 && neuron->soma == SOMA_FOLD)
    return fail(err, DENDRA_EFORMAT, "neurons[%zu]: a fold needs at least one dendrite", n);
  for (uint32_t k = 0; k < neuron->dendrite_count; k++) {
    uint32_t index = neuron->first_dendrite + k;
    const model_dendrite *dendrite = &model->dendrites[index];
    const char *fault = step_fault(neuron, dendrite, k == 0);
    if (fault) return fail(err, DENDRA_EFORMAT, "neurons[%zu].dendrites[%u]: %s", n, k, fault);
    model->margin_count += !dendrite->weight;
    model->step_count += dendrite->weight && !dendrite->join_max;
    for (size_t p = 0; p < dendrite->pair_count; p++) {
      model_pair pair = model->pairs[dendrite->first_pair + p];
      size_t source = pair.input - model->feature_count;
      if (pair.input >= model->feature_count && (source >= n || !model->neurons[source].hidden))
        fault = "an input is neither a feature nor an earlier hidden neuron";
      else if (last_reader[pair.input] == index + 1) fault = "an input is bounded twice";
      else if ((!is_code(pair.lo) && pair.lo != NO_LO) || (!is_code(pair.hi) && pair.hi != NO_HI))
        fault = "a bound is not a code";
      if (fault) return fail(err, DENDRA_EFORMAT, "neurons[%zu].dendrites[%u]: %s", n, k, fault);
      last_reader[pair.input] = index + 1;
      model->input_used[pair.input] = true;
      note_bound(model, pair.input, pair.lo);
      note_bound(model, pair.input, pair.hi);
    }
  }
  return DENDRA_OK;
}

static dendra_status finish_tree(dendra_model *model, size_t n, dendra_error *err) {
  const model_neuron *tree = &model->neurons[n];
  if (tree->dendrite_count || tree->hidden || tree->inhibitory || tree->threshold)
    return fail(err, DENDRA_EFORMAT, "neurons[%zu]: a tree has a name and nodes alone", n);
  size_t waiting = 0;
  for (size_t i = 0; i < tree->node_count; i++) {
    const model_node *node = &model->nodes[tree->first_node + i];
    const int32_t operands[] = {node->x, node->y};
    for (size_t side = 0; side < 2; side++) {
      if (operands[side] == NODE_POP && waiting) waiting--;
      else if ((size_t)operands[side] < model->feature_count)
        model->input_used[operands[side]] = true;
      else return fail(err, DENDRA_EFORMAT, "neurons[%zu].nodes[%zu]: an input is absent", n, i);
    }
    if (node->shift > NODE_SHIFT_MAX)
      return fail(err, DENDRA_EFORMAT, "neurons[%zu].nodes[%zu]: the shift is too large", n, i);
    if (++waiting > NODE_STACK)
      return fail(err, DENDRA_ELIMIT, "neurons[%zu]: the tree needs a stack deeper than %d", n,
                  NODE_STACK);
  }
  if (waiting != 1) return fail(err, DENDRA_EFORMAT, "neurons[%zu]: its nodes are not one tree", n);
  return DENDRA_OK;
}

static dendra_status check_output(const dendra_model *model, dendra_error *err) {
  switch (model->output) {
  case DENDRA_OUTPUT_CLASS: return DENDRA_OK;
  case DENDRA_OUTPUT_NUMBER: break;
  }
  bool fits = model->neuron_count == 2 && model->class_count == 2;
  for (size_t n = 0; fits && n < model->neuron_count; n++)
    fits = model->neurons[n].soma == SOMA_VOTE && !model->neurons[n].inhibitory;
  if (!fits) return fail(err, DENDRA_EFORMAT, "a model of a number has two voting somas alone");
  if (!(isfinite(model->estimate_offset) && isfinite(model->estimate_unit)))
    return fail(err, DENDRA_EFORMAT, "the estimate's offset or unit is no number");
  return DENDRA_OK;
}

static dendra_status finish_neurons(dendra_model *model, uint32_t *last_reader, dendra_error *err) {
  model->class_count = model->step_count = model->margin_count = 0;
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    if (labs(neuron->threshold) > THRESHOLD_MAX)
      return fail(err, DENDRA_ELIMIT, "neurons[%zu]: the threshold is past %d", n, THRESHOLD_MAX);
    TRY(model->engine == DENDRA_ENGINE_TREE ? finish_tree(model, n, err)
                                            : finish_dendrites(model, n, last_reader, err));
    if (!neuron->hidden) model->class_neurons[model->class_count++] = (uint16_t)n;
  }
  if (!model->class_count) return fail(err, DENDRA_EFORMAT, "no neuron gives a class");
  TRY(learning_check(model, err));
  return check_output(model, err);
}

dendra_status model_finish(dendra_model *model, dendra_error *err) {
  TRY(check_model_names(model, err));
  TRY(front_check(model, err));
  for (size_t f = 0; f < model->feature_count; f++) TRY(finish_feature(&model->features[f], err));
  for (size_t slot = 0; slot < model->sequence_length; slot++)
    if (model->sequence[slot] >= model->feature_count)
      return fail(err, DENDRA_EFORMAT, "sequence[%zu] is not a feature", slot);
  if (!(isfinite(model->fuzzy_unit) && model->fuzzy_unit >= 0 && isfinite(model->softmax_scale) &&
        model->softmax_scale > 0))
    return fail(err, DENDRA_EFORMAT, "fuzzy_unit or softmax_scale is out of range");

  model->engine = model->node_count ? DENDRA_ENGINE_TREE : DENDRA_ENGINE_ARRAY;
  free(model->class_neurons);
  free(model->input_used);
  model->class_neurons = calloc(model->neuron_count + 1, sizeof *model->class_neurons);
  model->input_used = calloc(model_input_count(model), sizeof *model->input_used);
  uint32_t *last_reader = calloc(model_input_count(model), sizeof *last_reader);
  dendra_status status = model->class_neurons && model->input_used && last_reader
                             ? finish_neurons(model, last_reader, err)
                             : fail_memory(err);
  free(last_reader);
  return status;
}

dendra_status model_check_rows(const dendra_model *model, const dendra_rows *rows,
                               dendra_error *err) {
  if (!rows || (rows->count && !rows->data) || (unsigned)rows->format > DENDRA_CODES)
    return fail(err, DENDRA_EINVAL, "the rows have no data or an unknown format");
  size_t width = rows->format == DENDRA_CODES ? model->feature_count : model->column_count;
  if (rows->count && rows->columns != width)
    return fail(err, DENDRA_EINVAL, "the rows have %zu columns, but the model has %zu features",
                rows->columns, width);
  return DENDRA_OK;
}
