// The training table in memory.
#include "table/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/rows.h"
#include "table/words.h"

static const char default_prefix[] = "column";

table_name table_default_name(size_t column) {
  table_name name;
  snprintf(name.text, sizeof name.text, "%s%zu", default_prefix, column + 1);
  return name;
}

bool table_is_default_name(const char *name) {
  size_t length = strlen(default_prefix);
  if (strncmp(name, default_prefix, length) != 0) return false;
  return !strcmp(name, table_default_name(strtoul(name + length, NULL, 10) - 1).text);
}

static void free_words(char **words, size_t count) {
  for (size_t i = 0; words && i < count; i++) free(words[i]);
  free(words);
}

// Copies names that must all differ; `kind` says in a message what they name.
static dendra_status copy_names(const char *const *names, size_t count, const char *kind,
                                char ***out, dendra_error *err) {
  word_set set = {0};
  dendra_status status = DENDRA_OK;
  for (size_t i = 0; i < count && status == DENDRA_OK; i++) {
    size_t index;
    table_name unnamed = table_default_name(i);
    const char *name = names ? names[i] : unnamed.text;
    if (!name || !*name) status = fail(err, DENDRA_EINVAL, "%s %zu has no name", kind, i + 1);
    else status = words_add(&set, name, &index, err);
    if (status == DENDRA_OK && index != i)
      status = fail(err, DENDRA_EINVAL, "the %s name '%s' is used twice", kind, name);
  }
  if (status == DENDRA_OK) *out = words_take(&set);
  words_free(&set);
  return status;
}

static dendra_status check_sizes(const dendra_rows *rows, size_t class_count, dendra_error *err) {
  if (rows->format != DENDRA_DOUBLES && rows->format != DENDRA_FLOATS)
    return fail(err, DENDRA_EINVAL, "a table holds doubles or floats");
  if (!rows->data || !rows->count || !rows->columns || !class_count)
    return fail(err, DENDRA_EINVAL, "a table needs at least one row, one feature and one class");
  if (rows->columns > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "%zu features are past the limit of %d", rows->columns,
                DENDRA_MAX_FEATURES);
  if (class_count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT, "%zu classes are past the limit of %d", class_count,
                DENDRA_MAX_CLASSES);
  return DENDRA_OK;
}

static dendra_status copy_labels(dendra_table *table, const uint32_t *labels, dendra_error *err) {
  bool seen[DENDRA_MAX_CLASSES] = {0};
  table->labels = reallocarray(NULL, table->rows.count, sizeof *labels);
  if (!table->labels) return fail_memory(err);
  for (size_t row = 0; row < table->rows.count; row++) {
    if (labels[row] >= table->class_count)
      return fail(err, DENDRA_EINVAL, "row %zu has label %u, but there are %zu classes", row,
                  labels[row], table->class_count);
    table->labels[row] = labels[row];
    seen[labels[row]] = true;
  }
  for (size_t i = 0; i < table->class_count; i++)
    if (!seen[i]) return fail(err, DENDRA_EINVAL, "class '%s' has no row", table->class_names[i]);
  return DENDRA_OK;
}

static dendra_status name_columns(dendra_table *table, const char *const *feature_names,
                                  dendra_error *err) {
  table->columns = calloc(table->rows.columns, sizeof *table->columns);
  if (!table->columns) return fail_memory(err);
  char **names;
  TRY(copy_names(feature_names, table->rows.columns, "feature", &names, err));
  for (size_t i = 0; i < table->rows.columns; i++) table->columns[i].name = names[i];
  free(names);
  return DENDRA_OK;
}

dendra_status dendra_table_wrap(const dendra_rows *rows, const char *const *feature_names,
                                const uint32_t *labels, const char *const *class_names,
                                size_t class_count, dendra_table **out, dendra_error *err) {
  *out = NULL;
  if (!rows || !labels || !class_names)
    return fail(err, DENDRA_EINVAL, "a table needs rows, labels and class names");
  TRY(check_sizes(rows, class_count, err));
  dendra_table *table = calloc(1, sizeof *table);
  if (!table) return fail_memory(err);
  table->rows = rows_slice(rows, 0, rows->count);
  table->class_count = class_count;
  dendra_status status = name_columns(table, feature_names, err);
  if (status == DENDRA_OK)
    status = copy_names(class_names, class_count, "class", &table->class_names, err);
  if (status == DENDRA_OK) status = copy_labels(table, labels, err);
  if (status == DENDRA_OK) *out = table;
  else dendra_table_free(table);
  return status;
}

dendra_status dendra_table_set_categories(dendra_table *table, size_t column,
                                          const char *const *words, size_t count,
                                          dendra_error *err) {
  if (column >= table->rows.columns || !words || !count)
    return fail(err, DENDRA_EINVAL, "categories need a column of the table and at least one word");
  table_column *target = &table->columns[column];
  for (size_t row = 0; row < table->rows.count; row++) {
    double value = rows_value(&table->rows, row, column);
    if (!isnan(value) && (value < 0 || value >= (double)count || value != floor(value)))
      return fail(err, DENDRA_EINVAL, "row %zu of '%s' holds %g, which indexes none of %zu words",
                  row, target->name, value, count);
  }
  char **copy;
  TRY(copy_names(words, count, "category", &copy, err));
  free_words(target->categories, target->category_count);
  target->categories = copy;
  target->category_count = count;
  return DENDRA_OK;
}

dendra_rows dendra_table_rows(const dendra_table *table) { return table->rows; }

void dendra_table_free(dendra_table *table) {
  if (!table) return;
  for (size_t i = 0; table->columns && i < table->rows.columns; i++) {
    free(table->columns[i].name);
    free_words(table->columns[i].categories, table->columns[i].category_count);
  }
  free_words(table->class_names, table->class_count);
  free(table->columns);
  free(table->labels);
  free(table->label_name);
  free(table->values);
  free(table);
}
