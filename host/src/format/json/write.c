// Writes a model in its compiled form, one feature, dendrite or node a line.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/json/build.h"
#include "format/json/front.h"
#include "format/json/learning.h"
#include "format/json/network.h"
#include "format/json/origin.h"
#include "model/model.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"

typedef struct {
  FILE *out;
  bool failed;
} writer;

static void put(writer *to, const char *before, json_t *value, size_t flags) {
  fputs(before, to->out);
  if (json_dumpf(value, to->out, flags) != 0) to->failed = true;
  json_decref(value);
}

static void put_unless_empty(writer *to, const char *before, json_t *object) {
  if (!object || json_object_size(object)) put(to, before, object, JSON_COMPACT);
  else json_decref(object);
}

static const char *input_name(const dendra_model *model, size_t input) {
  return input < model->feature_count ? model->features[input].name
                                      : model->neurons[input - model->feature_count].name;
}

static json_t *feature_json(const dendra_model *model, size_t f) {
  const model_feature *feature = &model->features[f];
  json_t *out = json_pack("{ss si si s[ii]}", "name", feature->name, "first_code",
                          feature->first_code, "missing_code", feature->missing_code, "accepts",
                          feature->lowest, feature->highest);
  if (feature->stand_in != NO_STAND_IN)
    out = object_with(out, "stand_in", json_integer(feature->stand_in));
  if (f >= model->column_count)
    out = object_with(out, "column", json_string(input_name(model, feature->column)));
  if (feature->whole) out = object_with(out, "whole", json_true());
  if (feature->category_count) {
    json_t *words = json_array();
    for (size_t i = 0; i < feature->category_count; i++)
      words = list_with(words, json_string(feature->categories[i]));
    out = object_with(out, "categories", words);
  }
  if (feature->level_count) {
    json_t *levels = json_array();
    for (size_t i = 0; i < feature->level_count; i++)
      levels = list_with(levels, json_integer(feature->levels[i]));
    out = object_with(out, "levels", levels);
  }
  return out;
}

// Jansson would give every number 17 digits, where most need three or four.
static void put_numbers(writer *to, const char *key, const double *numbers, size_t count) {
  fprintf(to->out, ",\"%s\":[", key);
  for (size_t i = 0; i < count; i++)
    fprintf(to->out, "%s%s", i ? "," : "", text_exact(numbers[i]).text);
  fputs("]", to->out);
}

static void put_number(writer *to, const char *key, double number) {
  fprintf(to->out, ",\"%s\":%s", key, text_exact(number).text);
}

static void put_feature(writer *to, const dendra_model *model, size_t f) {
  const model_feature *feature = &model->features[f];
  put(to, f ? ",\n  {" : "\n  {", feature_json(model, f), JSON_COMPACT | JSON_EMBED);
  if (isfinite(feature->new_word)) put_number(to, "new_word", feature->new_word);
  if (feature->importance > 0) put_number(to, "importance", feature->importance);
  if (feature->span.low <= feature->span.high)
    put_numbers(to, "span", (double[]){feature->span.low, feature->span.high}, 2);
  put_numbers(to, "cuts", feature->cuts, feature->cut_count);
  fputs("}", to->out);
}

static json_t *face_json(int bound, int unused) {
  return bound == unused ? json_null() : json_integer(bound);
}

static json_t *dendrite_json(const dendra_model *model, const model_dendrite *dendrite) {
  json_t *bounds = json_object();
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = model->pairs[dendrite->first_pair + p];
    bounds = object_with(bounds, input_name(model, pair.input),
                         json_pack("[oo]", face_json(pair.lo, NO_LO), face_json(pair.hi, NO_HI)));
  }
  return json_pack("{so so* ss* so*}", "bounds", bounds, "response",
                   dendrite->inhibitory ? json_integer(-1) : NULL, "join",
                   dendrite->join_max ? "max" : NULL, "weight",
                   dendrite->weight && !dendrite->join_max ? json_integer(dendrite->weight) : NULL);
}

static json_t *node_json(const dendra_model *model, const model_node *node) {
  const int16_t *k = node->k;
  return json_pack("{ss? ss? s[iiiiii] si}", "x",
                   node->x == NODE_POP ? NULL : input_name(model, (size_t)node->x), "y",
                   node->y == NODE_POP ? NULL : input_name(model, (size_t)node->y), "k", k[0], k[1],
                   k[2], k[3], k[4], k[5], "shift", node->shift);
}

static json_t *soma_json(const model_neuron *neuron) {
  json_t *out = json_pack("{ss ss* ss*}", "name", neuron->name, "soma",
                          neuron->soma == SOMA_VOTE ? "vote" : NULL, "limiter",
                          neuron->strict ? "strict" : NULL);
  if (neuron->inhibitory) out = object_with(out, "response", json_integer(-1));
  if (neuron->threshold) out = object_with(out, "threshold", json_integer(neuron->threshold));
  if (!neuron->hidden) return out;
  out = object_with(out, "hidden", json_true());
  return object_with(out, "codes", json_pack("[ii]", neuron->off_code, neuron->on_code));
}

static void put_neuron(writer *to, const dendra_model *model, size_t n) {
  const model_neuron *neuron = &model->neurons[n];
  put(to, n ? ",\n  {" : "\n  {", soma_json(neuron), JSON_EMBED);
  fputs(neuron->node_count ? ", \"nodes\": [" : ", \"dendrites\": [", to->out);
  for (size_t i = 0; i < neuron->node_count + neuron->dendrite_count; i++) {
    json_t *part = neuron->node_count
                       ? node_json(model, &model->nodes[neuron->first_node + i])
                       : dendrite_json(model, &model->dendrites[neuron->first_dendrite + i]);
    put(to, i ? ",\n   " : "\n   ", part, JSON_COMPACT);
  }
  fputs("]}", to->out);
}

static void put_front(writer *to, const model_front *front) {
  put(to, ",\n \"front\": {", front_json(front), JSON_EMBED);
  fputs(", \"features\": [", to->out);
  for (size_t f = 0; f < front->feature_count; f++)
    put(to, f ? ",\n  " : "\n  ", front_feature_json(front, &front->features[f]), JSON_COMPACT);
  fputs("]}", to->out);
}

static void put_model(writer *to, const dendra_model *model) {
  put(to, "{",
      json_pack("{si ss ss* sf sf so*}", "dendra", FORMAT_VERSION, "method", model->method, "label",
                model->label, "fuzzy_unit", model->fuzzy_unit, "softmax_scale",
                model->softmax_scale, "linear_probabilities",
                model->linear_probabilities ? json_true() : NULL),
      JSON_EMBED);
  if (model->output == DENDRA_OUTPUT_NUMBER)
    put(to, ",\n \"estimate\": ",
        json_pack("{sf sf}", "offset", model->estimate_offset, "unit", model->estimate_unit), 0);
  put_unless_empty(to, ",\n \"table\": ", origin_json(&model->origin));
  if (model->front) put_front(to, model->front);
  fputs(",\n \"features\": [", to->out);
  for (size_t f = 0; f < model->feature_count; f++) put_feature(to, model, f);
  fputs("],\n \"neurons\": [", to->out);
  for (size_t n = 0; n < model->neuron_count; n++) put_neuron(to, model, n);
  fputs("]", to->out);
  if (model->sequence_length) {
    json_t *slots = json_array();
    for (size_t i = 0; i < model->sequence_length; i++)
      slots = list_with(slots, json_integer(model->sequence[i]));
    put(to, ",\n \"sequence\": ", slots, JSON_COMPACT);
  }
  put_unless_empty(to, ",\n \"learning\": ", learning_json(model));
  fputs("}\n", to->out);
}

dendra_status dendra_model_print(const dendra_model *model, char **text, dendra_error *err) {
  *text = NULL;
  size_t size;
  writer to = {.out = open_memstream(text, &size)};
  if (!to.out) return fail_memory(err);
  put_model(&to, model);
  to.failed |= ferror(to.out) != 0;
  to.failed |= fclose(to.out) != 0;
  if (!to.failed && size <= DENDRA_MAX_MODEL_BYTES) return DENDRA_OK;
  free(*text);
  *text = NULL;
  if (to.failed) return fail_memory(err);
  return fail(err, DENDRA_ELIMIT, "the model takes %zu bytes; the limit is %d", size,
              DENDRA_MAX_MODEL_BYTES);
}

dendra_status dendra_model_save(const dendra_model *model, const char *path, dendra_error *err) {
  char *text;
  TRY(dendra_model_print(model, &text, err));
  dendra_status status = file_replace(path, text, strlen(text), err);
  free(text);
  return status;
}
