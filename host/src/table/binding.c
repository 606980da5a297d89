#include "table/binding.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/table.h"

const char *binding_class(const binding *b, const char *label) {
  size_t index = words_find(&b->classes, label);
  if (index != WORD_ABSENT) return b->classes.words[index];
  const char *truth = cell_truth(label);
  for (size_t i = 0; truth && i < b->classes.count; i++)
    if (cell_truth(b->classes.words[i]) == truth) return b->classes.words[i];
  double value, class_value;
  if (cell_read(label, MARK_POINT, &value) != CELL_NUMBER) return NULL;
  for (size_t i = 0; i < b->classes.count; i++) {
    cell_read(b->classes.words[i], MARK_POINT, &class_value);
    if (class_value == value) return b->classes.words[i];
  }
  return NULL;
}

static dendra_status list_names(binding *b, dendra_error *err) {
  dendra_model_info info = dendra_model_get_info(b->model);
  b->feature_count = info.features;
  b->names = calloc(info.features + 1, sizeof *b->names);
  b->columns = calloc(info.features + 1, sizeof *b->columns);
  b->holds_words = calloc(info.features, sizeof *b->holds_words);
  if (!b->names || !b->columns || !b->holds_words) return fail_memory(err);
  for (size_t i = 0; i < info.features; i++) {
    b->names[i] = dendra_model_feature_name(b->model, i);
    b->holds_words[i] = dendra_model_category_name(b->model, i, 0);
  }
  b->names[info.features] = info.label ? info.label : "class";
  for (size_t i = 0, index; i < info.classes; i++)
    TRY(words_add(&b->classes, dendra_model_class_name(b->model, i), &index, err));
  return DENDRA_OK;
}

// What the first rows hold in one column.
typedef struct {
  size_t classes, other_numbers, other_words;
} census;

static census take_census(const binding *b, size_t column) {
  const sample *s = &b->shape.first_rows;
  census seen = {0};
  for (size_t i = b->shape.first_data; i < s->count; i++) {
    const char *cell = column < s->rows[i].count ? s->rows[i].cells[column] : "";
    if (cell_is_missing(cell)) continue;
    if (binding_class(b, cell)) seen.classes++;
    else if (cell_is_number(cell)) seen.other_numbers++;
    else seen.other_words++;
  }
  return seen;
}

static bool may_be_label(const binding *b, size_t column) {
  census seen = take_census(b, column);
  return seen.classes > seen.other_numbers || !seen.other_numbers;
}

// A model that was trained without a header knows its features only by position.
static bool has_default_names(const binding *b) {
  for (size_t i = 0; i < b->feature_count; i++)
    if (!table_is_default_name(b->names[i])) return false;
  return true;
}

// The features stand in the model's order, perhaps with the label after or before them.
static dendra_status bind_by_position(binding *b, dendra_error *err) {
  size_t features = b->feature_count, first = b->shape.has_index, label = WORD_ABSENT;
  size_t filled = b->shape.filled_width - first, width = b->shape.width - first;
  bool spare = filled == features + 1;
  if (spare && may_be_label(b, first + features)) label = first + features;
  else if (spare && may_be_label(b, first)) label = first++;
  else if (filled > features || width < features)
    return fail(err, DENDRA_EFORMAT,
                "line %zu: no header names the columns, and it is not clear which of the %zu are "
                "the model's %zu features ('%.60s' is the first)",
                b->shape.top_line, filled, features, b->names[0]);
  for (size_t i = 0; i < features; i++) b->columns[i] = first + i;
  b->columns[features] = label;
  // A cell further right would put these positions in doubt.
  b->shape.width = b->shape.has_index + features + spare;
  return DENDRA_OK;
}

static dendra_status bind_features(binding *b, const source *input, dendra_error *err) {
  name_list columns = layout_names(&b->shape);
  size_t features = b->feature_count, unmatched = 0;
  // The label is matched too, so that no feature takes its column by a loose match.
  bool label_is_apart = true;
  for (size_t i = 0; i < features; i++)
    label_is_apart &= strcmp(b->names[i], b->names[features]) != 0;
  b->columns[features] = WORD_ABSENT;
  TRY(names_match(columns, (name_list){b->names, features + label_is_apart}, b->columns, err));
  if (b->shape.has_index && b->columns[0] == 0) b->columns[0] = WORD_ABSENT;
  while (unmatched < features && b->columns[unmatched] < columns.count) unmatched++;
  if (unmatched == features) return DENDRA_OK;
  if (b->shape.has_header && !has_default_names(b))
    return names_refuse(columns, b->names[unmatched], b->columns[unmatched], err);
  TRY(bind_by_position(b, err));
  source_note(input, "%s, so the features are taken in order",
              b->shape.has_header ? "the model has no column names" : "no header");
  return DENDRA_OK;
}

static bool is_feature(const binding *b, size_t column) {
  for (size_t i = 0; i < b->feature_count; i++)
    if (b->columns[i] == column) return true;
  return false;
}

// Under another name, the last column is the label if it holds the model's classes.
static dendra_status bind_label(binding *b, const dendra_table_options *options,
                                dendra_error *err) {
  name_list columns = layout_names(&b->shape);
  size_t *label = &b->columns[b->feature_count], last = columns.count - 1;
  if (options->label) return names_find(columns, options->label, label, err);
  if (*label == WORD_ABSENT && !is_feature(b, last) && take_census(b, last).classes) *label = last;
  if (*label < columns.count || (*label == WORD_ABSENT && options->labels_optional))
    return DENDRA_OK;
  return names_refuse(columns, b->names[b->feature_count], *label, err);
}

dendra_status binding_settle(binding *b, source *input, const dendra_model *model,
                             const dendra_table_options *options, dendra_error *err) {
  b->model = model;
  TRY(list_names(b, err));
  TRY(layout_settle(&b->shape, input, (name_list){b->names, b->feature_count}, true, err));
  TRY(bind_features(b, input, err));
  size_t *label = &b->columns[b->feature_count];
  if (options->want_labels) TRY(bind_label(b, options, err));
  else *label = WORD_ABSENT;
  for (size_t i = 0; i < b->feature_count; i++)
    if (!b->holds_words[i] && b->columns[i] != *label)
      layout_expect_numbers(&b->shape, b->columns[i]);
  return DENDRA_OK;
}

void binding_free(binding *b) {
  layout_free(&b->shape);
  words_free(&b->classes);
  free(b->names);
  free(b->columns);
  free(b->holds_words);
}
