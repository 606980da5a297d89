// What a compiled model's file holds beyond a typed one: maps to codes, scales and tree nodes.
#include <math.h>

#include "format/json/front.h"
#include "format/json/learning.h"
#include "format/json/network.h"
#include "format/json/origin.h"
#include "format/typed/steps.h"
#include "model/model.h"
#include "support/error.h"

static uint8_t parse_code(field code) { return (uint8_t)field_integer(code, 0, CODE_MAX, 0); }

static void require_length(field list, size_t length) {
  if (json_array_size(list.value) != length) field_fail(&list, "must be a list of %zu", length);
}

static void parse_two_codes(field codes, uint8_t *first, uint8_t *second) {
  require_length(codes, 2);
  *first = parse_code(field_item(&codes, 0));
  *second = parse_code(field_item(&codes, 1));
}

static void parse_feature(const field *feature, model_feature *out) {
  out->first_code = parse_code(field_member(feature, "first_code"));
  out->missing_code = parse_code(field_member(feature, "missing_code"));
  parse_two_codes(field_member(feature, "accepts"), &out->lowest, &out->highest);
  out->stand_in =
      (int16_t)field_integer(field_member(feature, "stand_in"), 0, CODE_MAX, NO_STAND_IN);
  out->new_word = field_number(field_member(feature, "new_word"), INFINITY);
  out->importance = field_number(field_member(feature, "importance"), 0);
  out->whole = field_flag(field_member(feature, "whole"));
  field span = field_member(feature, "span");
  if (span.value) require_length(span, 2);
  out->span.low = field_number(field_item(&span, 0), out->span.low);
  out->span.high = field_number(field_item(&span, 1), out->span.high);

  field cuts = field_member(feature, "cuts");
  size_t count = field_length(cuts, CODE_MAX);
  out->cuts = field_allocate(feature, count, sizeof *out->cuts);
  for (size_t i = 0; out->cuts && i < count; i++)
    out->cuts[out->cut_count++] = field_number(field_item(&cuts, i), 0);

  field levels = field_member(feature, "levels");
  out->level_count = levels.value ? (uint8_t)field_length(levels, LEVELS_MAX) : 0;
  for (size_t i = 0; i < out->level_count; i++) out->levels[i] = parse_code(field_item(&levels, i));

  field words = field_member(feature, "categories");
  if (!words.value) return;
  count = field_length(words, UINT32_MAX);
  out->categories = field_allocate(feature, count, sizeof *out->categories);
  for (size_t i = 0; out->categories && i < count; i++)
    out->categories[out->category_count++] = field_copy(field_item(&words, i));
}

static void parse_sequence(field slots, dendra_model *model) {
  if (!slots.value) return;
  size_t count = field_length(slots, DENDRA_MAX_PAIRS);
  model->sequence = field_allocate(&slots, count, sizeof *model->sequence);
  for (size_t i = 0; model->sequence && i < count; i++)
    model->sequence[model->sequence_length++] =
        (uint16_t)field_integer(field_item(&slots, i), 0, (long)model->feature_count - 1, 0);
}

static int32_t parse_operand(const parsed_network *parsed, field operand) {
  if (json_is_null(operand.value)) return NODE_POP;
  return (int32_t)network_input(parsed, &operand, field_text(operand));
}

static model_node parse_node(const parsed_network *parsed, field node) {
  field_keys(&node, KEYS("x", "y", "k", "shift"), NULL);
  model_node out = {.x = parse_operand(parsed, field_member(&node, "x"))};
  out.y = parse_operand(parsed, field_member(&node, "y"));
  out.shift = (uint8_t)field_integer(field_member(&node, "shift"), 0, NODE_SHIFT_MAX, 0);
  field k = field_member(&node, "k");
  require_length(k, NODE_COEFFICIENTS);
  for (size_t i = 0; i < NODE_COEFFICIENTS; i++)
    out.k[i] = (int16_t)field_integer(field_item(&k, i), INT16_MIN, INT16_MAX, 0);
  return out;
}

static dendra_status add_dendrite(dendra_model *model, const dendra_dendrite *dendrite,
                                  model_dendrite coded, dendra_error *err) {
  TRY(model_add_dendrite(model, coded, err));
  for (size_t p = 0; p < dendrite->bound_count; p++) {
    dendra_bound bound = dendrite->bounds[p];
    model_pair pair = {(uint16_t)bound.input, (int16_t)fmax(bound.lo, NO_LO),
                       (int16_t)fmin(bound.hi, NO_HI)};
    TRY(model_add_pair(model, pair, err));
  }
  return DENDRA_OK;
}

static dendra_status add_neuron(dendra_model *model, const parsed_network *parsed, field place) {
  dendra_error *err = place.report->err;
  const dendra_neuron *neuron = &parsed->neurons[place.index];
  model_neuron soma = {.threshold = (int32_t)neuron->threshold,
                       .inhibitory = neuron->inhibitory,
                       .soma = neuron->votes ? SOMA_VOTE : SOMA_FOLD,
                       .strict = neuron->strict,
                       .hidden = neuron->hidden};
  if (soma.hidden) parse_two_codes(field_member(&place, "codes"), &soma.off_code, &soma.on_code);
  TRY(model_add_neuron(model, neuron->name, soma, err));
  TRY(steps_check(neuron, place.index, err));
  step_reader steps = {.neuron = neuron};
  for (size_t k = 0; k < neuron->dendrite_count; k++)
    TRY(add_dendrite(model, &neuron->dendrites[k], steps_next(&steps, 1), err));

  field nodes = field_member(&place, "nodes");
  size_t count = nodes.value ? field_length(nodes, DENDRA_MAX_NODES) : 0;
  for (size_t i = 0; i < count; i++)
    TRY(model_add_node(model, parse_node(parsed, field_item(&nodes, i)), err));
  return place.report->status;
}

static void parse_estimate(field estimate, dendra_model *model) {
  if (!estimate.value) return;
  field_keys(&estimate, KEYS("offset", "unit"), NULL);
  model->output = DENDRA_OUTPUT_NUMBER;
  model->estimate_offset = field_number(field_member(&estimate, "offset"), 0);
  model->estimate_unit = field_number(field_member(&estimate, "unit"), 1);
}

// The features that name no column are the columns, and come first.
static size_t count_columns(const field *features) {
  size_t count = 0;
  while (json_is_object(json_array_get(features->value, count)) &&
         !json_object_get(json_array_get(features->value, count), "column"))
    count++;
  return count;
}

static dendra_status add_feature(dendra_model *model, const parsed_network *parsed, field place) {
  field name = field_member(&place, "name"), column = field_member(&place, "column");
  if (place.index < model->column_count) {
    model->features[place.index].name = field_copy(name);
  } else {
    size_t source = network_input(parsed, &column, field_text(column));
    if (source >= model->column_count) field_fail(&column, "must name a column of the table");
    TRY(place.report->status);
    TRY(model_add_feature(model, field_text(name), source, place.report->err));
  }
  parse_feature(&place, &model->features[place.index]);
  return place.report->status;
}

static dendra_status fill_model(const field *document, const parsed_network *parsed,
                                dendra_model *model) {
  field label = field_member(document, "label");
  if (label.value) model->label = field_copy(label);
  model->fuzzy_unit = field_number(field_member(document, "fuzzy_unit"), 0);
  model->softmax_scale = field_number(field_member(document, "softmax_scale"), 1);
  model->linear_probabilities = field_flag(field_member(document, "linear_probabilities"));
  origin_parse(field_member(document, "table"), &model->origin);
  front_parse(field_member(document, "front"), &model->front);
  parse_estimate(field_member(document, "estimate"), model);

  field features = field_member(document, "features"), neurons = field_member(document, "neurons");
  for (size_t f = 0; f < parsed->network.feature_count; f++)
    TRY(add_feature(model, parsed, field_item(&features, f)));
  learning_parse(field_member(document, "learning"), model);
  parse_sequence(field_member(document, "sequence"), model);
  TRY(document->report->status);
  for (size_t n = 0; n < parsed->network.neuron_count; n++)
    TRY(add_neuron(model, parsed, field_item(&neurons, n)));
  return model_finish(model, document->report->err);
}

dendra_status compiled_parse(const field *document, const parsed_network *parsed,
                             dendra_model **out) {
  dendra_model *model;
  field features = field_member(document, "features");
  TRY(model_create(field_text(field_member(document, "method")), count_columns(&features), &model,
                   document->report->err));
  dendra_status status = fill_model(document, parsed, model);
  if (status) dendra_model_free(model);
  else *out = model;
  return status;
}
