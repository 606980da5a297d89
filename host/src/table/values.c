// The second pass over a training table's files, which takes each labelled row's values.
#include <stdlib.h>

#include "support/error.h"
#include "table/sheet.h"

enum { ROWS_BETWEEN_CANCEL_CHECKS = 1 << 12 };

typedef struct {
  sheet *table;
  const sheet_file *file;
  splitter split;
  char *recording; // of the last row
  bool follows_on; // the last row of this file was taken
} pass;

static dendra_status take_word(pass *p, sheet_column *c, const char *cell, double *value,
                               dendra_error *err) {
  size_t index = words_find(&c->categories, cell);
  if (index == WORD_ABSENT) {
    const char *key = spelling_key(cell, &p->table->word);
    if (c->gaps_are_words ? !*key : cell_is_missing(key)) return DENDRA_OK;
    dendra_status status = words_add(&c->categories, key, &index, err);
    if (status != DENDRA_OK)
      return fail(err, status, "line %zu: %s", p->split.row.line, err ? err->message : "");
  }
  *value = (double)index;
  return DENDRA_OK;
}

static dendra_status take_cell(pass *p, sheet_column *c, size_t place, double *value,
                               dendra_error *err) {
  const record *row = &p->split.row;
  *value = row->entries[place].number;
  if (!isnan(*value)) return DENDRA_OK;
  const char *cell = record_cell(row, place);
  if (c->holds_words) TRY(take_word(p, c, cell, value, err));
  else if (cell_read(cell, c->mark, value) == CELL_AMBIGUOUS)
    return cell_refuse(cell, row->line, c->name, err);
  c->missing += isnan(*value) != 0;
  if (c->role == ROLE_FEATURE) return DENDRA_OK;
  if (!isfinite(*value)) return cell_refuse(cell, row->line, c->name, err);
  if (c->role == ROLE_WEIGHT && *value < 0)
    return fail(err, DENDRA_EFORMAT, "line %zu: the weight %.60s in column '%.60s' is below 0",
                row->line, cell, c->name);
  return DENDRA_OK;
}

static dendra_status take_group(pass *p, dendra_error *err) {
  sheet *s = p->table;
  size_t column = p->file->recording, row = s->row_count;
  const char *recording = column == WORD_ABSENT ? "" : record_cell(&p->split.row, column);
  bool same = p->recording && !strcmp(p->recording, recording);
  s->groups[row] = row ? s->groups[row - 1] + !(same && p->follows_on) : 0;
  if (same) return DENDRA_OK;
  free(p->recording);
  return (p->recording = strdup(recording)) ? DENDRA_OK : fail_memory(err);
}

// A row's class is 0 in a table of targets.
static uint32_t find_class(const pass *p) {
  const sheet_classes *classes = &p->table->classes;
  const char *label = sheet_label_cell(p->file, &p->split.row);
  if (p->table->options.target) return cell_is_missing(label) ? NO_CLASS : 0;
  return *label ? classes->class_of[words_find(&classes->spellings.texts, label)] : NO_CLASS;
}

static dendra_status take_row(pass *p, dendra_error *err) {
  sheet *s = p->table;
  uint32_t class_index = p->split.row.has_content ? find_class(p) : NO_CLASS;
  if (class_index != NO_CLASS) {
    TRY(take_group(p, err));
    for (size_t i = 0; i < s->column_count; i++)
      TRY(take_cell(p, &s->columns[i], p->file->places[i], sheet_value(s, s->row_count, i), err));
    s->labels[s->row_count++] = class_index;
  }
  p->follows_on = class_index != NO_CLASS;
  s->unlabelled += p->split.row.has_content && !p->follows_on;
  return DENDRA_OK;
}

static dendra_status take_file(pass *p, dendra_error *err) {
  const sheet *s = p->table;
  const sheet_file *file = p->file;
  TRY(layout_start_splitter(&file->shape, &p->split, err));
  for (size_t i = 0; i < s->column_count; i++)
    if (s->columns[i].role == ROLE_FEATURE && !s->columns[i].holds_words)
      p->split.number_marks[file->places[i]] =
          cell_plain_mark(s->columns[i].mark ? s->columns[i].mark : MARK_POINT);
  cursor text = {file->input.bytes + file->data_offset, file->input.unread.end, true,
                 file->data_line};
  for (size_t rows = 0;; rows++) {
    if (rows % ROWS_BETWEEN_CANCEL_CHECKS == 0) TRY(monitor_progress(&file->input.monitor, 0, err));
    TRY(layout_next(&file->shape, &p->split, &text, err));
    if (!p->split.row.count) return DENDRA_OK;
    TRY(take_row(p, err));
  }
}

// The survey has counted every row that may have a label.
dendra_status sheet_take_values(sheet *s, dendra_error *err) {
  s->values = calloc(s->row_count + 1, s->column_count * sizeof *s->values);
  s->labels = calloc(s->row_count + 1, sizeof *s->labels);
  s->groups = calloc(s->row_count + 1, sizeof *s->groups);
  if (!s->values || !s->labels || !s->groups) return fail_memory(err);
  s->row_count = 0;
  for (size_t i = 0; i < s->file_count; i++) {
    pass p = {.table = s, .file = s->at_fault = &s->files[i]};
    dendra_status status = take_file(&p, err);
    splitter_free(&p.split);
    free(p.recording);
    TRY(status);
  }
  s->at_fault = s->files;
  if (s->row_count) return DENDRA_OK;
  if (!s->unlabelled) return fail(err, DENDRA_EFORMAT, "there are no rows below the header");
  return fail(err, DENDRA_EFORMAT, "no row has a %s in column '%.60s'",
              s->options.target ? "number" : "label", sheet_label_name(s));
}
