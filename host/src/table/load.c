// Reads a training table from one file or several.
#include <stdlib.h>

#include "support/error.h"
#include "table/sheet.h"
#include "table/table.h"

// ---- The files ----

static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) : 0;
}

// Where files in several folders are all called the same, or only numbered, a folder is a class.
static bool folders_are_classes(const char *const *paths, size_t count) {
  bool alike = true, numbered = true, one_folder = true;
  for (size_t i = 0; i < count; i++) {
    file_class name = names_file_class(paths[i]);
    size_t length = folder_length(paths[i]);
    if (!length) return false;
    alike &= !strcmp(name.text, names_file_class(paths[0]).text);
    numbered &= cell_is_number(name.text);
    one_folder &= length == folder_length(paths[0]) && !strncmp(paths[i], paths[0], length);
  }
  return !one_folder && (alike || numbered);
}

static dendra_status name_classes(sheet *s, const char *const *paths, dendra_error *err) {
  bool by_folder = folders_are_classes(paths, s->file_count);
  for (size_t i = 0; i < s->file_count; i++) {
    char *path = strndup(paths[i], by_folder ? folder_length(paths[i]) : strlen(paths[i]));
    if (!path) return fail_memory(err);
    s->files[i].named_class = names_file_class(path);
    free(path);
  }
  return DENDRA_OK;
}

// The header is the row that has the label's name or, in a later file, the first file's names.
static name_list expected_names(const sheet *s, const sheet_file *file) {
  const char *const *label = s->options.target ? &s->options.target : &s->options.label;
  if (file > s->files && s->files->shape.top.exists) return layout_names(&s->files->shape);
  return (name_list){label, *label && !cell_is_number(*label)};
}

static dendra_status survey_file(sheet *s, sheet_file *file, const char *path, dendra_error *err) {
  s->at_fault = file;
  file->label = file->recording = WORD_ABSENT;
  TRY(source_open(&file->input, path, s->options.monitor, err));
  file->input.keeps_all = true;
  TRY(layout_settle(&file->shape, &file->input, expected_names(s, file), false, err));
  file->shape.width = file->shape.filled_width;
  TRY(file == s->files ? sheet_choose_columns(s, err) : sheet_find_columns(s, file, err));
  sample_free(&file->shape.first_rows);
  if (file->label == WORD_ABSENT && !strcmp(path, "-"))
    return fail(err, DENDRA_EFORMAT, "there is no label column, and no file name to name a class");
  return sheet_survey(s, file, err);
}

// ---- The table ----

static double *copy_column(const sheet *s, size_t column) {
  double *copy = calloc(s->row_count, sizeof *copy);
  for (size_t row = 0; copy && row < s->row_count; row++) copy[row] = *sheet_value(s, row, column);
  return copy;
}

// Leaves only the features in s->values.
static dendra_status wrap_features(sheet *s, const double *targets, dendra_table **out,
                                   dendra_error *err) {
  const char **names = calloc(s->column_count, sizeof *names);
  if (!names) return fail_memory(err);
  dendra_rows rows = {.data = s->values, .format = DENDRA_DOUBLES, .count = s->row_count};
  for (size_t i = 0; i < s->column_count; i++)
    if (is_learnt(&s->columns[i])) names[rows.columns++] = s->columns[i].name;
  for (size_t row = 0, kept = 0; rows.columns < s->column_count && row < s->row_count; row++)
    for (size_t i = 0; i < s->column_count; i++)
      if (is_learnt(&s->columns[i])) s->values[kept++] = *sheet_value(s, row, i);
  dendra_status status =
      targets ? dendra_table_wrap_targets(&rows, names, targets, out, err)
              : dendra_table_wrap(&rows, names, s->labels, (const char **)s->classes.names,
                                  s->classes.count, out, err);
  free(names);
  return status;
}

static dendra_status record_origin(const sheet *s, dendra_table *table, dendra_error *err) {
  const sheet_file *first = s->files;
  const char *label = sheet_label_name(s);
  char *places = table->origin.places = calloc(first->shape.width + 1, 1);
  if (!places) return fail_memory(err);
  memset(places, PLACE_UNUSED, first->shape.width);
  for (const sheet_column *c = s->columns; c < s->columns + s->column_count; c++)
    if (is_learnt(c)) places[c->place] = PLACE_FEATURE;
  if (s->label_name) places[first->label] = PLACE_LABEL;
  if (s->recording_name) {
    places[first->recording] = PLACE_RECORDING;
    TRY(words_check(s->recording_name, err));
    if (!(table->origin.recording = strdup(s->recording_name))) return fail_memory(err);
  }
  table->origin.decimal_mark = s->decimal_mark;
  TRY(words_check(label, err));
  return (table->label_name = strdup(label)) ? DENDRA_OK : fail_memory(err);
}

static dendra_status fill_table(sheet *s, dendra_table *table, const double *weights,
                                dendra_error *err) {
  table->values = s->values;
  s->values = NULL;
  table_column *column = table->columns;
  for (sheet_column *c = s->columns; c < s->columns + s->column_count; c++) {
    if (!is_learnt(c)) continue;
    column->category_count = c->categories.count;
    column++->categories = words_take(&c->categories);
  }
  table->named_recordings = s->recording_name;
  if (s->recording_name || (s->options.samples && s->groups[s->row_count - 1])) {
    table->groups = s->groups;
    s->groups = NULL;
  }
  TRY(record_origin(s, table, err));
  if (weights) TRY(dendra_table_set_weights(table, weights, err));
  if (table->labels) TRY(table_order_classes(table, err));
  return dendra_table_order_categories(table, err);
}

static dendra_status hand_over(sheet *s, dendra_table **out, dendra_error *err) {
  double *targets = s->options.target ? copy_column(s, s->target) : NULL;
  double *weights = s->options.weight ? copy_column(s, s->weight) : NULL;
  bool copied = !targets == !s->options.target && !weights == !s->options.weight;
  dendra_status status = copied ? wrap_features(s, targets, out, err) : fail_memory(err);
  if (status == DENDRA_OK) status = fill_table(s, *out, weights, err);
  free(targets);
  free(weights);
  return status == DENDRA_EINVAL ? DENDRA_EFORMAT : status;
}

static void note_findings(const sheet *s) {
  size_t missing = 0;
  for (size_t i = 0; i < s->column_count; i++)
    if (is_learnt(&s->columns[i])) missing += s->columns[i].missing;
  if (!s->files->shape.top.exists)
    sheet_note(s, "no header, so the columns are column1, column2 and so on");
  if (missing) sheet_note(s, "missing values: %zu", missing);
  if (s->unlabelled)
    sheet_note(s, "rows skipped for having no %s: %zu", s->options.target ? "target" : "label",
               s->unlabelled);
}

static dendra_status read_table(sheet *s, const char *const *paths, size_t *opened,
                                dendra_table **out, dendra_error *err) {
  TRY(name_classes(s, paths, err));
  while (*opened < s->file_count) {
    size_t next = (*opened)++;
    TRY(survey_file(s, &s->files[next], paths[next], err));
  }
  s->at_fault = s->files;
  TRY(sheet_settle_kinds(s, err));
  TRY(sheet_settle_classes(s, err));
  TRY(sheet_take_values(s, err));
  TRY(sheet_drop_columns(s, err));
  note_findings(s);
  return hand_over(s, out, err);
}

static void release_sheet(sheet *s, size_t opened) {
  for (sheet_column *c = s->columns; c && c < s->columns + s->column_count; c++) {
    tally_release(&c->odd_cells);
    words_free(&c->categories);
  }
  for (sheet_file *file = s->files; file < s->files + opened; file++) {
    free(file->places);
    layout_free(&file->shape);
    source_close(&file->input);
  }
  for (size_t i = 0; i < s->classes.count; i++) free(s->classes.names[i]);
  tally_release(&s->classes.spellings);
  free(s->classes.names);
  free(s->classes.class_of);
  free(s->columns);
  free(s->files);
  free(s->values);
  free(s->labels);
  free(s->groups);
  free(s->word.text);
}

dendra_status dendra_table_read_files(const char *const *paths, size_t count,
                                      const dendra_table_options *options, dendra_table **out,
                                      dendra_error *err) {
  sheet s = {.options = options ? *options : (dendra_table_options){0}, .file_count = count};
  *out = NULL;
  bool has_paths = paths && count;
  for (size_t i = 0; has_paths && i < count; i++) has_paths = paths[i];
  if (!has_paths) return fail(err, DENDRA_EINVAL, "a table needs a path");
  if (s.options.label && s.options.target)
    return fail(err, DENDRA_EINVAL, "give a label or a target, not both");
  if (!(s.at_fault = s.files = calloc(count, sizeof *s.files))) return fail_memory(err);
  size_t opened = 0;
  dendra_status status = read_table(&s, paths, &opened, out, err);
  source_blame(&s.at_fault->input, status, err);
  release_sheet(&s, opened);
  return table_unless_failed(status, out);
}

dendra_status dendra_table_read(const char *path, const dendra_table_options *options,
                                dendra_table **out, dendra_error *err) {
  return dendra_table_read_files(&path, 1, options, out, err);
}
