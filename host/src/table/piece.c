#include "table/piece.h"

#include "support/error.h"
#include "support/grow.h"

// The splitter reads plain numbers itself.
static void expect_numbers(piece *p, const binding *b) {
  char *marks = p->split.number_marks;
  for (const bound_feature *f = b->features; f < b->features + b->feature_count; f++)
    if (!f->words.count) marks[f->column] = convention_plain_mark(&p->marks);
}

static double word_value(piece *p, const binding *b, size_t feature) {
  const bound_feature *f = &b->features[feature];
  const char *cell = record_cell(&p->split.row, f->column);
  size_t size = p->split.row.entries[f->column].size,
         index = words_find_padded(&f->words, cell, size);
  if (index != WORD_ABSENT) return (double)(uint32_t)index;
  bool is_new = false;
  double value = size ? spelling_value(b->model, feature, cell, &p->word, &is_new) : NAN;
  p->odd.new_words += is_new;
  p->odd.missing += isnan(value) && !is_new;
  return value;
}

// ---- Numbers that are not plain ----

static dendra_status learn_mark(piece *p, const binding *b, const char *cell, readings as,
                                const char *name) {
  decimal_mark before = p->marks.proven;
  if (!convention_learn(&p->marks, as))
    return fail(&p->why, DENDRA_EFORMAT,
                "line %zu: '%.60s' in column '%.60s' has a decimal %s, but an earlier number was "
                "read with the other mark; write the numbers as in the training table",
                p->split.row.line, cell, name, isnan(as.point) ? "comma" : "point");
  if (p->marks.proven != before) expect_numbers(p, b);
  return DENDRA_OK;
}

// The rest of its own row may settle a cell with two meanings.
static dendra_status learn_from_row(piece *p, const binding *b) {
  for (size_t i = 0; i < b->feature_count && !p->marks.proven; i++) {
    size_t column = b->features[i].column;
    if (b->features[i].words.count || !isnan(p->split.row.entries[column].number)) continue;
    const char *cell = record_cell(&p->split.row, column);
    TRY(learn_mark(p, b, cell, cell_readings(cell), b->names[i]));
  }
  return DENDRA_OK;
}

static dendra_status read_number(piece *p, const binding *b, const char *cell, const char *name,
                                 dendra_span span, double *value) {
  *value = NAN;
  if (cell_is_missing(cell)) return DENDRA_OK;
  readings as = cell_readings(cell);
  if (readings_differ(as)) {
    TRY(learn_from_row(p, b));
    *value = convention_choose(&p->marks, cell, as, span);
  } else {
    TRY(learn_mark(p, b, cell, as, name));
    *value = isnan(as.point) ? as.comma : as.point;
  }
  const char *truth = cell_truth(cell); // a model from Python has learnt it as 0 or 1
  if (truth) *value = *truth == 'T';
  return isnan(*value) ? cell_refuse(cell, p->split.row.line, name, &p->why) : DENDRA_OK;
}

static dendra_status take_number(piece *p, const binding *b, size_t feature, double *value) {
  const bound_feature *f = &b->features[feature];
  const char *cell = record_cell(&p->split.row, f->column);
  TRY(read_number(p, b, cell, b->names[feature], f->span, value));
  p->odd.missing += isnan(*value) != 0;
  return DENDRA_OK;
}

// ---- Beside the features ----

static dendra_status keep_text(piece *p, const char *text, const char **kept) {
  size_t index;
  TRY(words_add(&p->texts, text, &index, &p->why));
  *kept = p->texts.words[index];
  return DENDRA_OK;
}

static dendra_status take_label(piece *p, const binding *b) {
  if (!GROW(p->labels, p->label_room, p->rows + 1)) return fail_memory(&p->why);
  const char **label = &p->labels[p->rows];
  if ((*label = b->file_class)) return DENDRA_OK;
  const char *cell = record_cell(&p->split.row, b->label);
  if ((*label = binding_class(b, cell)) || cell_is_missing(cell)) return DENDRA_OK;
  return keep_text(p, spelling_tidy(cell, &p->word), label);
}

static dendra_status take_target(piece *p, const binding *b) {
  if (!GROW(p->targets, p->target_room, p->rows + 1)) return fail_memory(&p->why);
  const char *cell = record_cell(&p->split.row, b->label), *name = b->shape.names[b->label];
  TRY(read_number(p, b, cell, name, b->target_span, &p->targets[p->rows]));
  return isinf(p->targets[p->rows]) ? cell_refuse(cell, p->split.row.line, name, &p->why)
                                    : DENDRA_OK;
}

// A row that names no recording, as one of bare separators, gets the empty name.
static dendra_status take_recording(piece *p, const binding *b) {
  if (!GROW(p->recordings, p->recording_room, p->rows + 1)) return fail_memory(&p->why);
  return keep_text(p, record_cell(&p->split.row, b->recording), &p->recordings[p->rows]);
}

// ---- Rows ----

static dendra_status take_row(piece *p, const binding *b) {
  size_t features = b->feature_count;
  if (!GROW(p->values, p->value_room, (p->rows + 1) * features)) return fail_memory(&p->why);
  double *values = p->values + p->rows * features;
  for (size_t i = 0; i < features; i++) {
    values[i] = p->split.row.entries[b->features[i].column].number;
    if (b->features[i].words.count) values[i] = word_value(p, b, i);
    else if (isnan(values[i])) TRY(take_number(p, b, i, &values[i]));
  }
  if (b->wants_labels) TRY(b->has_classes ? take_label(p, b) : take_target(p, b));
  if (b->recording != WORD_ABSENT) TRY(take_recording(p, b));
  p->rows++;
  return DENDRA_OK;
}

// A row that fails leaves no trace, since it will be parsed again to open a round.
static dendra_status take_rows(piece *p, const binding *b) {
  for (cursor next = p->text;; p->text = next) {
    TRY(layout_next(&b->shape, &p->split, &next, &p->why));
    if (!p->split.row.count) {
      p->text = next;
      return DENDRA_OK;
    }
    convention before = p->marks;
    dendra_status status = take_row(p, b);
    if (status != DENDRA_OK) p->marks = before;
    TRY(status);
  }
}

void piece_parse(piece *p, const binding *b) {
  p->rows = p->split.skipped_lines = 0;
  p->odd = (oddities){0};
  words_free(&p->texts);
  expect_numbers(p, b);
  p->status = take_rows(p, b);
  p->odd.skipped_lines = p->split.skipped_lines;
}

void piece_free(piece *p) {
  splitter_free(&p->split);
  words_free(&p->texts);
  free(p->word.text);
  free(p->values);
  free(p->targets);
  free(p->labels);
  free(p->recordings);
}
