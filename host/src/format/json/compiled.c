// What a compiled model's file holds beyond a typed one: maps to codes, scales and tree nodes.
#include <math.h>
#include <string.h>

#include "format/json/network.h"
#include "model/model.h"
#include "support/error.h"

static char *copy_text(field text) {
  const char *original = field_text(text);
  size_t length = strlen(original);
  char *copy = field_allocate(&text, length + 1, 1);
  return copy ? memcpy(copy, original, length + 1) : NULL;
}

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
  out->name = copy_text(field_member(feature, "name"));
  out->first_code = parse_code(field_member(feature, "first_code"));
  out->missing_code = parse_code(field_member(feature, "missing_code"));
  parse_two_codes(field_member(feature, "accepts"), &out->lowest, &out->highest);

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
    out->categories[out->category_count++] = copy_text(field_item(&words, i));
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
                                  dendra_error *err) {
  TRY(model_add_dendrite(
      model, (model_dendrite){.inhibitory = dendrite->inhibitory, .join_max = dendrite->join_max},
      err));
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
  for (size_t k = 0; k < neuron->dendrite_count; k++)
    TRY(add_dendrite(model, &neuron->dendrites[k], err));

  field nodes = field_member(&place, "nodes");
  size_t count = nodes.value ? field_length(nodes, DENDRA_MAX_NODES) : 0;
  for (size_t i = 0; i < count; i++)
    TRY(model_add_node(model, parse_node(parsed, field_item(&nodes, i)), err));
  return place.report->status;
}

static dendra_status fill_model(const field *document, const parsed_network *parsed,
                                dendra_model *model) {
  field label = field_member(document, "label");
  if (label.value) model->label = copy_text(label);
  model->fuzzy_unit = field_number(field_member(document, "fuzzy_unit"), 0);
  model->softmax_scale = field_number(field_member(document, "softmax_scale"), 1);
  parse_sequence(field_member(document, "sequence"), model);

  field features = field_member(document, "features"), neurons = field_member(document, "neurons");
  for (size_t f = 0; f < model->feature_count; f++) {
    field feature = field_item(&features, f);
    parse_feature(&feature, &model->features[f]);
  }
  TRY(document->report->status);
  for (size_t n = 0; n < parsed->network.neuron_count; n++)
    TRY(add_neuron(model, parsed, field_item(&neurons, n)));
  return model_finish(model, document->report->err);
}

dendra_status compiled_parse(const field *document, const parsed_network *parsed,
                             dendra_model **out) {
  dendra_model *model;
  TRY(model_create(field_text(field_member(document, "method")), parsed->network.feature_count,
                   &model, document->report->err));
  dendra_status status = fill_model(document, parsed, model);
  if (status) dendra_model_free(model);
  else *out = model;
  return status;
}
