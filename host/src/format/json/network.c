#include "format/json/network.h"

#include <math.h>

#include "model/model.h"
#include "support/error.h"

static void name_input(parsed_network *parsed, const field *place, const char *name, size_t input) {
  if (json_object_get(parsed->inputs, name))
    field_fail(place, "\"%s\" already names a feature or a hidden neuron", name);
  else if (json_object_set_new(parsed->inputs, name, json_integer((json_int_t)input)))
    place->report->status = fail_memory(place->report->err);
}

size_t network_input(const parsed_network *parsed, const field *place, const char *name) {
  json_t *input = json_object_get(parsed->inputs, name);
  if (!input) field_fail(place, "\"%s\" is neither a feature nor an earlier hidden neuron", name);
  return (size_t)json_integer_value(input);
}

static dendra_feature parse_feature(const field *feature, bool compiled) {
  if (!compiled && !json_is_object(feature->value))
    return (dendra_feature){field_text(*feature), 1};
  field_keys(feature, KEYS("name"),
             compiled
                 ? KEYS("cuts", "first_code", "missing_code", "accepts", "levels", "categories",
                        "column", "stand_in", "new_word", "span", "importance", "whole")
                 : KEYS("alpha"));
  field alpha = field_member(feature, "alpha");
  dendra_feature parsed = {field_text(field_member(feature, "name")), field_number(alpha, 1)};
  if (parsed.alpha <= 0) field_fail(&alpha, "must be above 0");
  return parsed;
}

static double parse_face(field face, double unused, bool compiled) {
  if (json_is_null(face.value)) return unused;
  if (!json_is_number(face.value)) field_fail(&face, "a bound must be a number, or null for none");
  return compiled ? (double)field_integer(face, 0, CODE_MAX, 0) : field_number(face, 0);
}

static bool parse_inhibitory(const field *owner) {
  field response = field_member(owner, "response");
  double sign = field_number(response, 1);
  if (fabs(sign) != 1) field_fail(&response, "must be 1 or -1");
  return sign < 0;
}

static dendra_dendrite parse_dendrite(const parsed_network *parsed, const field *dendrite,
                                      bool compiled) {
  field_keys(dendrite, KEYS("bounds", "response", "join", "weight"), NULL);
  field by_name = field_member(dendrite, "bounds");
  if (!json_is_object(by_name.value))
    field_fail(&by_name, "must be an object such as {\"x\": [0, 1]}");
  dendra_dendrite out = {.inhibitory = parse_inhibitory(dendrite),
                         .join_max = field_choice(field_member(dendrite, "join"), "min", "max")};
  field weight = field_member(dendrite, "weight");
  out.weight = compiled ? (double)field_integer(weight, -WEIGHT_MAX, WEIGHT_MAX, 0)
                        : field_number(weight, 0);
  if (weight.value && out.weight == 0) field_fail(&weight, "must not be 0");
  dendra_bound *bounds = field_allocate(dendrite, json_object_size(by_name.value), sizeof *bounds);
  if (!(out.bounds = bounds)) return out;
  field pair = {.report = by_name.report, .parent = &by_name};
  json_object_foreach (by_name.value, pair.key, pair.value) {
    dendra_bound *bound = &bounds[out.bound_count++];
    bound->input = network_input(parsed, &by_name, pair.key);
    if (json_array_size(pair.value) != 2) field_fail(&pair, "must be [lo, hi]");
    bound->lo = parse_face(field_item(&pair, 0), -INFINITY, compiled);
    bound->hi = parse_face(field_item(&pair, 1), INFINITY, compiled);
  }
  return out;
}

static dendra_neuron parse_neuron(const parsed_network *parsed, const field *neuron,
                                  bool compiled) {
  field_keys(neuron,
             KEYS("name", "dendrites", "response", "soma", "threshold", "limiter", "hidden"),
             compiled ? KEYS("codes", "nodes") : NULL);
  dendra_neuron out = {.name = field_text(field_member(neuron, "name"))};
  out.inhibitory = parse_inhibitory(neuron);
  out.votes = field_choice(field_member(neuron, "soma"), "fold", "vote");
  out.strict = field_choice(field_member(neuron, "limiter"), "hard", "strict");
  out.hidden = field_flag(field_member(neuron, "hidden"));
  field threshold = field_member(neuron, "threshold");
  out.threshold = compiled ? (double)field_integer(threshold, -THRESHOLD_MAX, THRESHOLD_MAX, 0)
                           : field_number(threshold, 0);

  field list = field_member(neuron, "dendrites");
  if (!list.value && field_member(neuron, "nodes").value) return out;
  size_t count = field_length(list, DENDRA_MAX_DENDRITES);
  dendra_dendrite *dendrites = field_allocate(neuron, count, sizeof *dendrites);
  for (out.dendrites = dendrites; dendrites && out.dendrite_count < count; out.dendrite_count++) {
    field dendrite = field_item(&list, out.dendrite_count);
    dendrites[out.dendrite_count] = parse_dendrite(parsed, &dendrite, compiled);
  }
  return out;
}

void network_parse(const field *document, bool compiled, parsed_network *out) {
  field_keys(document, KEYS("dendra", "features", "neurons"),
             compiled ? KEYS("method", "label", "fuzzy_unit", "softmax_scale", "sequence", "table",
                             "estimate", "linear_probabilities", "learning", "front")
                      : NULL);
  field features = field_member(document, "features"), neurons = field_member(document, "neurons");
  size_t feature_count = field_length(features, DENDRA_MAX_FEATURES);
  size_t neuron_count = field_length(neurons, DENDRA_MAX_CLASSES);
  *out = (parsed_network){.inputs = json_object()};
  out->network.features = out->features =
      field_allocate(document, feature_count, sizeof *out->features);
  out->network.neurons = out->neurons =
      field_allocate(document, neuron_count, sizeof *out->neurons);
  if (!out->features || !out->neurons) return;
  out->network.feature_count = feature_count;
  out->network.neuron_count = neuron_count;

  for (size_t f = 0; f < feature_count; f++) {
    field feature = field_item(&features, f);
    out->features[f] = parse_feature(&feature, compiled);
    name_input(out, &feature, out->features[f].name, f);
  }
  for (size_t n = 0; n < neuron_count; n++) {
    field neuron = field_item(&neurons, n);
    out->neurons[n] = parse_neuron(out, &neuron, compiled);
    if (out->neurons[n].hidden) name_input(out, &neuron, out->neurons[n].name, feature_count + n);
  }
}

void network_release(parsed_network *parsed) {
  for (size_t n = 0; n < parsed->network.neuron_count; n++) {
    const dendra_neuron *neuron = &parsed->neurons[n];
    for (size_t k = 0; k < neuron->dendrite_count; k++) free((void *)neuron->dendrites[k].bounds);
    free((void *)neuron->dendrites);
  }
  free(parsed->features);
  free(parsed->neurons);
  json_decref(parsed->inputs);
}
