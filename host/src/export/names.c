// names.json: what a row holds, and what an answer means.
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "export/export.h"
#include "format/json/build.h"
#include "format/json/front.h"

static json_t *number(double value) {
  bool whole = value == floor(value) && fabs(value) < 1e15;
  return whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *with_optional(json_t *object, const char *key, optional_integer integer) {
  return integer.exists ? object_with(object, key, json_integer(integer.value)) : object;
}

static json_t *with_scale(json_t *object, double scale, double offset) {
  if (scale == 1 && offset == 0) return object;
  return object_with(object_with(object, "scale", number(scale)), "offset", number(offset));
}

static json_t *words_json(const model_feature *feature) {
  json_t *words = json_array();
  for (size_t c = 0; c < feature->category_count; c++)
    words = list_with(words, json_string(feature->categories[c]));
  return words;
}

static json_t *entry_json(const export_job *job, row_entry entry) {
  const model_feature *feature = &job->model->features[entry.feature];
  json_t *json = json_pack("{ss si}", "name", feature->name, "bits", (int)entry.bits);
  if (export_takes_codes(job)) return object_with(json, "code", json_integer(entry.feature));
  const export_column *column = &job->columns[entry.feature];
  json = with_scale(json, column->scale, column->offset);
  if (feature->category_count) json = object_with(json, "categories", words_json(feature));
  return with_optional(with_optional(json, "new_word", column->new_word), "gap", column->gap);
}

static json_t *with_answer(json_t *names, const dendra_model *model) {
  switch (model->output) {
  case DENDRA_OUTPUT_NUMBER:
    return object_with(names, "estimate",
                       json_pack("{ss* so so}", "name", model->label, "offset",
                                 number(model->estimate_offset), "unit",
                                 number(model->estimate_unit)));
  case DENDRA_OUTPUT_CLASS: break;
  }
  json_t *classes = json_array();
  for (size_t c = 0; c < model->class_count; c++)
    classes = list_with(
        classes, json_pack("{si ss}", "number", (int)c, "name", dendra_model_class_name(model, c)));
  return object_with(names, "classes", classes);
}

void export_write_names(export_job *job) {
  static const char *const inputs[] = {[DENDRA_INPUT_SIGNED] = "signed",
                                       [DENDRA_INPUT_UNSIGNED] = "unsigned",
                                       [DENDRA_INPUT_CODES] = "codes"};
  json_t *row = json_array();
  for (size_t i = 0; i < job->row_size; i++) row = list_with(row, entry_json(job, job->entries[i]));
  json_t *names = json_pack("{ss so}", "input", inputs[job->options.input], "row", row);
  if (job->model->front) names = object_with(names, "front", front_json(job->model->front));
  names = with_answer(names, job->model);
  char *text = names ? json_dumps(names, JSON_INDENT(2)) : NULL;
  job->out_of_memory |= !text;
  emit_file(job, "names.json");
  if (text) emit(job, "%s\n", text);
  free(text);
  json_decref(names);
}
