// Reads a training table. One pass takes the labels and numbers; a second, over the kept text,
// takes the columns that turned out to hold words.
#include <math.h>

#include "support/error.h"
#include "support/grow.h"
#include "table/sheet.h"
#include "table/table.h"

enum { BLOCK_BYTES = 1 << 20, FEW_CLASSES = 20 };

typedef struct {
  dendra_table_options options;
  source input;
  layout shape;
  splitter split;
  word_buffer word;
  sheet table;
  size_t label, weight; // columns; the label may be a target, and the weight WORD_ABSENT
  size_t unlabelled;
} reading;

// ---- Which columns ----

// A name that no column has may be a list.
static dendra_status mark_ignored(name_list columns, const char *names, bool *ignored,
                                  dendra_error *err) {
  size_t column;
  dendra_status status = names_find(columns, names, &column, err);
  if (status == DENDRA_OK) ignored[column] = true;
  if (status == DENDRA_OK || !strchr(names, ',')) return status;
  char *list = strdup(names), *rest = list;
  status = list ? DENDRA_OK : fail_memory(err);
  while (rest && status == DENDRA_OK)
    status = mark_ignored(columns, strsep(&rest, ","), ignored, err);
  free(list);
  return status;
}

static dendra_status choose_label(reading *r, const bool *ignored, dendra_error *err) {
  if (r->options.label) TRY(names_find(layout_names(&r->shape), r->options.label, &r->label, err));
  else
    for (r->label = r->shape.width - 1; r->label && ignored[r->label];) r->label--;
  size_t again;
  return names_find(layout_names(&r->shape), r->shape.names[r->label], &again, err);
}

static dendra_status list_features(reading *r, bool *ignored, dendra_error *err) {
  sheet *s = &r->table;
  for (size_t i = 0; i < r->options.ignore_count; i++)
    TRY(mark_ignored(layout_names(&r->shape), r->options.ignore[i], ignored, err));
  r->weight = WORD_ABSENT;
  if (r->options.weight) {
    TRY(names_find(layout_names(&r->shape), r->options.weight, &r->weight, err));
    ignored[r->weight] = true;
  }
  TRY(choose_label(r, ignored, err));
  for (size_t i = r->shape.has_index; i < r->shape.width; i++)
    if (i != r->label && !ignored[i])
      s->columns[s->column_count++] =
          (sheet_column){.name = r->shape.names[i], .position = i, .counts_rows = true};
  if (!s->column_count)
    return fail(err, DENDRA_EFORMAT, "training needs a column of features beside the label '%.60s'",
                r->shape.names[r->label]);
  if (s->column_count > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "%zu features are past the limit of %d", s->column_count,
                DENDRA_MAX_FEATURES);
  return DENDRA_OK;
}

static dendra_status choose_columns(reading *r, dendra_error *err) {
  const char *label = r->options.label;
  name_list expected = {&label, label && !cell_is_number(label)};
  TRY(layout_settle(&r->shape, &r->input, expected, false, err));
  r->shape.width = r->shape.filled_width;
  r->table.columns = calloc(r->shape.width, sizeof *r->table.columns);
  bool *ignored = calloc(r->shape.width, sizeof *ignored);
  dendra_status status =
      r->table.columns && ignored ? list_features(r, ignored, err) : fail_memory(err);
  free(ignored);
  return status;
}

// ---- The rows ----

static dendra_status add_word(reading *r, word_set *set, const char *cell, size_t *index,
                              dendra_error *err) {
  dendra_status status = words_add(set, spelling_tidy(cell, &r->word), index, err);
  if (status != DENDRA_OK && err) error_write(err, "line %zu: %s", r->split.row.line, err->message);
  return status;
}

static dendra_status keep_first(const reading *r, const char *cell, char **first, size_t *line,
                                dendra_error *err) {
  if (*first) return DENDRA_OK;
  *line = r->split.row.line;
  *first = strdup(cell);
  return *first ? DENDRA_OK : fail_memory(err);
}

static dendra_status take_text(const reading *r, sheet_column *c, double *value,
                               dendra_error *err) {
  const char *cell = record_cell(&r->split.row, c->position);
  cell_kind kind = cell_read(cell, r->shape.marks[c->position], value);
  c->missing += kind == CELL_MISSING;
  if (kind == CELL_AMBIGUOUS) {
    c->numbers++;
    return keep_first(r, cell, &c->first_ambiguous, &c->first_ambiguous_line, err);
  }
  if (kind != CELL_WORD) return DENDRA_OK;
  c->words++;
  c->words_differ |= c->first_word && strcmp(c->first_word, cell) != 0;
  return keep_first(r, cell, &c->first_word, &c->first_word_line, err);
}

static dendra_status take_number(const reading *r, sheet_column *c, double *value,
                                 dendra_error *err) {
  *value = r->split.row.entries[c->position].number;
  if (isnan(*value)) TRY(take_text(r, c, value, err));
  if (isnan(*value)) return DENDRA_OK;
  c->numbers++;
  double first_value = *value - (double)(r->table.row_count + r->unlabelled);
  if (!r->table.row_count) c->first_value = first_value;
  c->counts_rows &= first_value == c->first_value;
  c->has_fractions = c->has_fractions || isless(floor(*value), *value);
  return DENDRA_OK;
}

static dendra_status take_amount(reading *r, size_t column, double *value, dendra_error *err) {
  const char *cell = record_cell(&r->split.row, column);
  if (cell_read(cell, r->shape.marks[column], value) == CELL_NUMBER) return DENDRA_OK;
  return cell_refuse(cell, r->split.row.line, r->shape.names[column], err);
}

static dendra_status take_row(reading *r, dendra_error *err) {
  sheet *s = &r->table;
  size_t label = 0;
  if (!GROW(s->targets, s->target_room, s->row_count + 1) ||
      !GROW(s->weights, s->weight_room, s->row_count + 1))
    return fail_memory(err);
  if (r->options.weight) TRY(take_amount(r, r->weight, &s->weights[s->row_count], err));
  if (r->options.target) TRY(take_amount(r, r->label, &s->targets[s->row_count], err));
  else TRY(add_word(r, &s->classes, record_cell(&r->split.row, r->label), &label, err));
  if (s->classes.count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT,
                "line %zu: column '%.60s' has more classes than the limit of %d; is it the label?",
                r->split.row.line, r->shape.names[r->label], DENDRA_MAX_CLASSES);
  if (!GROW(s->labels, s->label_room, s->row_count + 1) ||
      !GROW(s->values, s->value_room, (s->row_count + 1) * s->column_count))
    return fail_memory(err);
  for (size_t i = 0; i < s->column_count; i++)
    TRY(take_number(r, &s->columns[i], sheet_value(s, s->row_count, i), err));
  s->labels[s->row_count++] = (uint32_t)label;
  return DENDRA_OK;
}

static bool has_label(const reading *r) {
  return !cell_is_missing(record_cell(&r->split.row, r->label));
}

static dendra_status take_numbers(reading *r, dendra_error *err) {
  for (size_t i = 0; i < r->table.column_count; i++)
    layout_expect_numbers(&r->shape, r->table.columns[i].position);
  for (;;) {
    TRY(layout_next(&r->shape, &r->split, &r->input.unread, err));
    if (!r->split.row.count && r->input.unread.final) break;
    if (!r->split.row.count) TRY(source_read(&r->input, BLOCK_BYTES, err));
    else if (has_label(r)) TRY(take_row(r, err));
    else r->unlabelled += r->split.row.has_content;
  }
  if (r->table.row_count) return DENDRA_OK;
  if (!r->unlabelled) return fail(err, DENDRA_EFORMAT, "there are no rows below the header");
  return fail(err, DENDRA_EFORMAT, "no row has a label in column '%.60s'",
              r->shape.names[r->label]);
}

static dendra_status take_row_words(reading *r, size_t row, dendra_error *err) {
  for (size_t i = 0, index; i < r->table.column_count; i++) {
    sheet_column *c = &r->table.columns[i];
    const char *cell = record_cell(&r->split.row, c->position);
    if (!c->holds_words || cell_is_missing(cell)) continue;
    TRY(add_word(r, &c->categories, cell_truth(cell) ? cell_truth(cell) : cell, &index, err));
    *sheet_value(&r->table, row, i) = (double)index;
  }
  return DENDRA_OK;
}

static dendra_status take_words(reading *r, cursor text, dendra_error *err) {
  r->split.marked_columns = 0; // a number among words is a word
  bool any = false;
  for (size_t i = 0; i < r->table.column_count; i++) any |= r->table.columns[i].holds_words;
  for (size_t row = 0; any && row < r->table.row_count;) {
    TRY(monitor_progress(&r->input.monitor, 0, err));
    TRY(layout_next(&r->shape, &r->split, &text, err));
    if (has_label(r)) TRY(take_row_words(r, row++, err));
  }
  return DENDRA_OK;
}

// ---- The table ----

// Guards against a table whose label is elsewhere, or that has none.
static dendra_status check_classes(const reading *r, dendra_error *err) {
  const word_set *classes = &r->table.classes;
  size_t fractions = 0;
  for (size_t i = 0; i < classes->count; i++) {
    double value;
    cell_read(classes->words[i], r->shape.marks[r->label], &value);
    fractions += isless(floor(value), value);
  }
  if (r->options.label || fractions <= FEW_CLASSES) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT,
              "the last column, '%.60s', holds %zu different measurements, not classes; name the "
              "label column, or add one",
              r->shape.names[r->label], classes->count);
}

static void note_findings(const reading *r) {
  if (!r->shape.has_header)
    source_note(&r->input, "no header, so the columns are column1, column2 and so on");
  sheet_note_findings(&r->table, &r->input);
  if (r->unlabelled) source_note(&r->input, "rows skipped for having no label: %zu", r->unlabelled);
}

static dendra_status wrap_sheet(sheet *s, dendra_table **out, dendra_error *err) {
  const char **names = calloc(s->column_count, sizeof *names);
  if (!names) return fail_memory(err);
  for (size_t i = 0; i < s->column_count; i++) names[i] = s->columns[i].name;
  dendra_rows rows = {s->values, DENDRA_DOUBLES, s->row_count, s->column_count, 0, 0};
  dendra_status status =
      !s->classes.count
          ? dendra_table_wrap_targets(&rows, names, s->targets, out, err)
          : dendra_table_wrap(&rows, names, s->labels, (const char **)s->classes.words,
                              s->classes.count, out, err);
  free(names);
  return status == DENDRA_EINVAL ? DENDRA_EFORMAT : status;
}

static dendra_status hand_over(reading *r, dendra_table **out, dendra_error *err) {
  sheet *s = &r->table;
  TRY(wrap_sheet(s, out, err));
  dendra_table *table = *out;
  table->values = s->values;
  s->values = NULL;
  for (size_t i = 0; i < s->column_count; i++) {
    table->columns[i].category_count = s->columns[i].categories.count;
    table->columns[i].categories = words_take(&s->columns[i].categories);
  }
  TRY(words_check(r->shape.names[r->label], err));
  table->label_name = strdup(r->shape.names[r->label]);
  return table->label_name ? DENDRA_OK : fail_memory(err);
}

static dendra_status read_table(reading *r, const char *path, dendra_table **out,
                                dendra_error *err) {
  TRY(source_open(&r->input, path, r->options.monitor, err));
  r->input.keeps_all = true;
  TRY(choose_columns(r, err));
  layout_start_splitter(&r->shape, &r->split);
  size_t data_offset = (size_t)(r->input.unread.at - r->input.bytes);
  size_t data_line = r->input.unread.line;
  TRY(take_numbers(r, err));
  TRY(sheet_settle_kinds(&r->table, err));
  TRY(check_classes(r, err));
  cursor again = {r->input.bytes + data_offset, r->input.unread.end, true, data_line};
  TRY(take_words(r, again, err));
  TRY(sheet_drop_columns(&r->table, &r->input, err));
  note_findings(r);
  TRY(hand_over(r, out, err));
  if (r->options.weight) TRY(dendra_table_set_weights(*out, r->table.weights, err));
  if (!r->options.target) TRY(table_order_classes(*out, err));
  return dendra_table_order_categories(*out, err);
}

dendra_status dendra_table_read(const char *path, const dendra_table_options *options,
                                dendra_table **out, dendra_error *err) {
  reading r = {.options = options ? *options : (dendra_table_options){0}};
  *out = NULL;
  if (r.options.target) r.options.label = r.options.target;
  dendra_status status = source_blame(&r.input, read_table(&r, path, out, err), err);
  if (status != DENDRA_OK) {
    dendra_table_free(*out);
    *out = NULL;
  }
  for (size_t i = 0; i < r.table.column_count; i++) sheet_free_column(&r.table.columns[i]);
  free(r.table.columns);
  free(r.table.values);
  free(r.table.labels);
  free(r.table.targets);
  free(r.table.weights);
  words_free(&r.table.classes);
  free(r.word.text);
  splitter_free(&r.split);
  layout_free(&r.shape);
  source_close(&r.input);
  return status;
}
