#include "table/binding.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/model.h"
#include "support/error.h"

enum { TARGET_SPREAD = 30 };

// ---- What the model needs ----

const char *binding_class(const binding *b, const char *label) {
  size_t index = words_find(&b->spellings, label);
  if (index != WORD_ABSENT) return b->spelt_classes[index];
  word_buffer buffer = {0};
  index = words_find(&b->spellings, spelling_key(label, &buffer));
  free(buffer.text);
  return index == WORD_ABSENT ? NULL : b->spelt_classes[index];
}

// The model's own spellings come first, in case two of them have one key.
static dendra_status list_classes(binding *b, size_t classes, dendra_error *err) {
  b->spelt_classes = calloc(2 * classes, sizeof *b->spelt_classes);
  if (!b->spelt_classes) return fail_memory(err);
  word_buffer buffer = {0};
  dendra_status status = DENDRA_OK;
  for (size_t i = 0, index; i < 2 * classes && status == DENDRA_OK; i++) {
    const char *name = dendra_model_class_name(b->model, i < classes ? i : i - classes);
    status =
        words_add(&b->spellings, i < classes ? name : spelling_key(name, &buffer), &index, err);
    if (status == DENDRA_OK && !b->spelt_classes[index]) b->spelt_classes[index] = name;
  }
  free(buffer.text);
  return status;
}

static dendra_status list_needs(binding *b, dendra_error *err) {
  dendra_model_info info = dendra_model_get_info(b->model);
  b->names = calloc(info.features + 1, sizeof *b->names);
  b->features = calloc(info.features, sizeof *b->features);
  if (!b->names || !b->features) return fail_memory(err);
  b->feature_count = info.features;
  for (size_t i = 0; i < info.features; i++) {
    b->names[i] = dendra_model_feature_name(b->model, i);
    b->features[i].span = dendra_model_feature_span(b->model, i);
    const char *word;
    for (size_t n = 0, index; (word = dendra_model_category_name(b->model, i, n)); n++)
      TRY(words_add(&b->features[i].words, word, &index, err));
  }
  b->has_classes = info.output == DENDRA_OUTPUT_CLASS;
  b->names[info.features] = info.label ? info.label : b->has_classes ? "class" : "target";
  double middle = b->model->estimate_offset; // a target read with the wrong mark is 1,000 times off
  b->target_span = (dendra_span){MIN(middle / TARGET_SPREAD, middle * TARGET_SPREAD),
                                 MAX(middle / TARGET_SPREAD, middle * TARGET_SPREAD)};
  return b->has_classes ? list_classes(b, info.classes, err) : DENDRA_OK;
}

// ---- Features ----

static dendra_status bind_by_names(binding *b, dendra_error *err) {
  name_list columns = layout_names(&b->shape);
  size_t features = b->feature_count, *found = calloc(features + 1, sizeof *found);
  if (!found) return fail_memory(err);
  // The label is matched too, so that no feature takes its column by a loose match.
  bool label_is_apart = true;
  for (size_t i = 0; i < features; i++)
    label_is_apart &= strcmp(b->names[i], b->names[features]) != 0;
  found[features] = WORD_ABSENT;
  dendra_status status =
      names_match(columns, (name_list){b->names, features + label_is_apart}, found, err);
  if (b->shape.has_index && found[0] == 0 && binding_lacks_names(b)) found[0] = WORD_ABSENT;
  for (size_t i = 0; i < features && status == DENDRA_OK; i++) {
    b->features[i].column = found[i];
    if (found[i] >= columns.count) status = names_refuse(columns, b->names[i], found[i], err);
  }
  b->label = found[features];
  free(found);
  return status;
}

static dendra_status bind_features(binding *b, source *input, dendra_error *err) {
  layout *shape = &b->shape;
  if (shape->top.exists) {
    dendra_status status = bind_by_names(b, err);
    if (status != DENDRA_EFORMAT) return status;
    bool doubts;
    TRY(binding_doubts_header(b, &doubts, err));
    if (doubts) TRY(layout_drop_header(shape, input, err));
    else if (!binding_lacks_names(b)) return status;
  }
  TRY(binding_by_places(b, err));
  if (shape->top.exists)
    source_note(input,
                "line %zu is a header, but the model has no column names, so the features are "
                "taken in order",
                shape->top_line);
  else
    source_note(input, "no header, so the features are taken in order, from column %zu",
                b->features->column + 1);
  return DENDRA_OK;
}

// ---- The label and the recording ----

// Under another name, the last column is the label if it holds the model's classes.
static bool last_column_has_classes(const binding *b) {
  const sample *s = &b->shape.first_rows;
  size_t last = b->shape.width - 1;
  for (size_t i = 0; i < b->feature_count; i++)
    if (b->features[i].column == last) return false;
  for (size_t row = b->shape.first_data; row < s->count; row++)
    if (binding_class(b, sample_cell(s, row, last))) return true;
  return false;
}

static dendra_status bind_label(binding *b, const source *input,
                                const dendra_table_options *options, dendra_error *err) {
  name_list columns = layout_names(&b->shape);
  const char *given = options->target ? options->target : options->label;
  b->wants_labels = true;
  if (given) return names_find(columns, given, &b->label, err);
  if (b->label == WORD_ABSENT && last_column_has_classes(b)) b->label = columns.count - 1;
  if (b->label < columns.count) return DENDRA_OK;
  if (b->label == WORD_ABSENT) {
    b->file_class = binding_class(b, names_file_class(input->name).text);
    if (b->file_class)
      source_note(input, "no label column, so every row is '%.60s'", b->file_class);
    b->wants_labels = b->file_class;
    if (b->file_class || options->labels_optional) return DENDRA_OK;
  }
  return names_refuse(columns, b->names[b->feature_count], b->label, err);
}

static dendra_status bind_recording(binding *b, const dendra_table_options *options,
                                    dendra_error *err) {
  name_list columns = layout_names(&b->shape);
  if (options->recording) return names_find(columns, options->recording, &b->recording, err);
  const char *name = b->model->origin.recording;
  if (!name && options->samples) name = "recording";
  if (!name) return DENDRA_OK;
  if (b->shape.top.exists || b->recording == WORD_ABSENT)
    TRY(names_match(columns, (name_list){&name, 1}, &b->recording, err));
  return b->recording == NAME_REPEATED ? names_refuse(columns, name, b->recording, err) : DENDRA_OK;
}

dendra_status binding_settle(binding *b, source *input, const dendra_model *model,
                             const dendra_table_options *options, dendra_error *err) {
  b->model = model;
  b->label = b->recording = WORD_ABSENT;
  TRY(list_needs(b, err));
  TRY(layout_settle(&b->shape, input, (name_list){b->names, b->feature_count}, true, err));
  TRY(bind_features(b, input, err));
  if (options->want_labels) TRY(bind_label(b, input, options, err));
  else b->label = WORD_ABSENT;
  return bind_recording(b, options, err);
}

void binding_free(binding *b) {
  layout_free(&b->shape);
  for (size_t i = 0; i < b->feature_count; i++) words_free(&b->features[i].words);
  words_free(&b->spellings);
  free(b->spelt_classes);
  free(b->features);
  free(b->names);
}
