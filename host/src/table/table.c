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

size_t table_default_place(const char *name) {
  size_t length = strlen(default_prefix);
  if (strncmp(name, default_prefix, length) != 0) return 0;
  size_t place = strtoul(name + length, NULL, 10);
  return strcmp(name, table_default_name(place - 1).text) == 0 ? place : 0;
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

static dendra_status check_sizes(const dendra_rows *rows, dendra_error *err) {
  if (rows->format != DENDRA_DOUBLES && rows->format != DENDRA_FLOATS)
    return fail(err, DENDRA_EINVAL, "a table holds doubles or floats");
  if (!rows->data || !rows->count || !rows->columns)
    return fail(err, DENDRA_EINVAL, "a table needs at least one row and one feature");
  if (rows->columns > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "%zu features are past the limit of %d", rows->columns,
                DENDRA_MAX_FEATURES);
  return DENDRA_OK;
}

static dendra_status copy_labels(dendra_table *table, const uint32_t *labels,
                                 const char *const *class_names, size_t class_count,
                                 dendra_error *err) {
  if (class_count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT, "%zu classes are past the limit of %d", class_count,
                DENDRA_MAX_CLASSES);
  TRY(copy_names(class_names, class_count, "class", &table->class_names, err));
  table->class_count = class_count;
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

static dendra_status copy_targets(dendra_table *table, const double *targets, dendra_error *err) {
  table->targets = calloc(table->rows.count, sizeof *targets);
  if (!table->targets) return fail_memory(err);
  for (size_t row = 0; row < table->rows.count; row++) {
    if (!isfinite(targets[row]))
      return fail(err, DENDRA_EINVAL, "row %zu has the target %g, which is not a finite number",
                  row, targets[row]);
    table->targets[row] = targets[row];
  }
  return DENDRA_OK;
}

static dendra_status start_table(const dendra_rows *rows, const char *const *feature_names,
                                 dendra_table **out, dendra_error *err) {
  TRY(check_sizes(rows, err));
  if (!(*out = calloc(1, sizeof **out))) return fail_memory(err);
  (*out)->rows = rows_slice(rows, 0, rows->count);
  return name_columns(*out, feature_names, err);
}

dendra_status table_unless_failed(dendra_status status, dendra_table **table) {
  if (status == DENDRA_OK) return status;
  dendra_table_free(*table);
  *table = NULL;
  return status;
}

dendra_status dendra_table_wrap(const dendra_rows *rows, const char *const *feature_names,
                                const uint32_t *labels, const char *const *class_names,
                                size_t class_count, dendra_table **out, dendra_error *err) {
  *out = NULL;
  if (!rows || !labels || !class_names || !class_count)
    return fail(err, DENDRA_EINVAL, "a table needs rows, labels and class names");
  dendra_status status = start_table(rows, feature_names, out, err);
  if (status == DENDRA_OK) status = copy_labels(*out, labels, class_names, class_count, err);
  return table_unless_failed(status, out);
}

dendra_status dendra_table_wrap_targets(const dendra_rows *rows, const char *const *feature_names,
                                        const double *targets, dendra_table **out,
                                        dendra_error *err) {
  *out = NULL;
  if (!rows || !targets) return fail(err, DENDRA_EINVAL, "a table needs rows and targets");
  dendra_status status = start_table(rows, feature_names, out, err);
  if (status == DENDRA_OK) status = copy_targets(*out, targets, err);
  return table_unless_failed(status, out);
}

bool table_own_values(dendra_table *table) {
  if (table->values) return true;
  dendra_rows borrowed = table->rows;
  double *next = table->values = calloc(borrowed.count, borrowed.columns * sizeof *next);
  if (!next) return false;
  for (size_t row = 0; row < borrowed.count; row++)
    for (size_t column = 0; column < borrowed.columns; column++)
      *next++ = rows_value(&borrowed, row, column);
  dendra_rows packed = {table->values, DENDRA_DOUBLES, borrowed.count, borrowed.columns, 0, 0};
  table->rows = rows_slice(&packed, 0, packed.count);
  return true;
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
  free(table->targets);
  free(table->weights);
  free(table->groups);
  origin_release(&table->origin);
  free(table->label_name);
  free(table->values);
  free(table);
}
