// The first pass over a training file: its labels, and what kinds of cell each column holds.
#include "support/error.h"
#include "support/grow.h"
#include "table/sheet.h"

enum { BLOCK_BYTES = 1 << 20 };
// Each class may be spelt in a few ways.
enum { MOST_SPELLINGS = DENDRA_MAX_CLASSES + 256 };

dendra_status tally_text(text_tally *tally, const char *text, const sheet_file *file, size_t line,
                         dendra_error *err) {
  size_t known = tally->texts.count, index;
  if (!GROW(tally->seen, tally->room, known + 1)) return fail_memory(err);
  dendra_status status = words_add(&tally->texts, text, &index, err);
  if (status != DENDRA_OK) return fail(err, status, "line %zu: %s", line, err ? err->message : "");
  if (index == known) tally->seen[index] = (sighting){.file = file, .line = line};
  tally->seen[index].rows++;
  return DENDRA_OK;
}

void tally_release(text_tally *tally) {
  words_free(&tally->texts);
  free(tally->seen);
}

const char *sheet_label_cell(const sheet_file *file, const record *row) {
  return file->label == WORD_ABSENT ? file->named_class.text : record_cell(row, file->label);
}

// ---- The rows ----

// Once a column has proven its decimal mark, the splitter reads its plain numbers.
static void expect_numbers(const sheet_column *c, splitter *split, size_t place) {
  if (!c->holds_words) split->number_marks[place] = cell_plain_mark(c->mark);
}

static dendra_status survey_text(sheet_column *c, const sheet_file *file, splitter *split,
                                 size_t place, dendra_error *err) {
  const char *cell = record_cell(&split->row, place);
  if (c->holds_words || cell_is_missing(cell)) return DENDRA_OK;
  readings as = {NAN, NAN};
  if (words_find(&c->odd_cells.texts, cell) == WORD_ABSENT) as = cell_readings(cell);
  if (isnan(as.point) && isnan(as.comma))
    return tally_text(&c->odd_cells, cell, file, split->row.line, err);
  if (readings_differ(as)) {
    c->doubtful++;
    c->doubtful_marks |= cell_held_mark(cell);
  }
  c->mark |= readings_proof(as);
  expect_numbers(c, split, place);
  census_add_number(&c->seen, isnan(as.point) ? as.comma : as.point, 1);
  return DENDRA_OK;
}

static dendra_status survey_row(sheet *s, const sheet_file *file, splitter *split,
                                dendra_error *err) {
  const record *row = &split->row;
  const char *label = sheet_label_cell(file, row);
  if (!s->options.target && *label)
    TRY(tally_text(&s->classes.spellings, label, file, row->line, err));
  if (s->classes.spellings.texts.count > MOST_SPELLINGS)
    return fail(err, DENDRA_ELIMIT,
                "line %zu: column '%.60s' has more classes than the limit of %d; name the label "
                "with --label, or predict a number with --target",
                row->line, sheet_label_name(s), DENDRA_MAX_CLASSES);
  if (s->options.target ? cell_is_missing(label) : classes_is_gap(&s->classes, label))
    return DENDRA_OK;
  s->row_count++;
  for (size_t i = 0; i < s->column_count; i++) {
    double number = row->entries[file->places[i]].number;
    if (isnan(number)) TRY(survey_text(&s->columns[i], file, split, file->places[i], err));
    else census_add_number(&s->columns[i].seen, number, 1);
  }
  return DENDRA_OK;
}

static dendra_status survey_rows(sheet *s, sheet_file *file, splitter *split, dendra_error *err) {
  source *input = &file->input;
  TRY(layout_start_splitter(&file->shape, split, err));
  for (size_t i = 0; i < s->column_count; i++)
    expect_numbers(&s->columns[i], split, file->places[i]);
  for (;;) {
    TRY(layout_next(&file->shape, split, &input->unread, err));
    if (!split->row.count && input->unread.final) break;
    if (!split->row.count) TRY(source_read(input, BLOCK_BYTES, err));
    else if (split->row.has_content) TRY(survey_row(s, file, split, err));
  }
  layout_note_skipped(input, split->skipped_lines);
  return DENDRA_OK;
}

dendra_status sheet_survey(sheet *s, sheet_file *file, dendra_error *err) {
  file->data_offset = (size_t)(file->input.unread.at - file->input.bytes);
  file->data_line = file->input.unread.line;
  splitter split;
  dendra_status status = survey_rows(s, file, &split, err);
  splitter_free(&split);
  return status;
}

// ---- What was found ----

static dendra_status refuse_word(sheet *s, const sheet_column *c, const char *word,
                                 const char *cause, dendra_error *err) {
  const sighting *first = &c->odd_cells.seen[words_find(&c->odd_cells.texts, word)];
  s->at_fault = first->file;
  if (c->role != ROLE_FEATURE) return cell_refuse(word, first->line, c->name, err);
  return fail(err, DENDRA_EFORMAT,
              "line %zu: '%.60s' in column '%.60s' %s; mend it, read the column as words with "
              "--words '%.60s', or leave it out with --ignore",
              first->line, word, c->name, cause, c->name);
}

static dendra_status settle_kind(sheet *s, sheet_column *c, dendra_error *err) {
  const text_tally *words = &c->odd_cells;
  for (size_t i = 0; i < words->texts.count; i++) {
    census_add_text(&c->seen, words->texts.words[i], words->seen[i].rows);
    if (cell_is_moment(words->texts.words[i])) c->moments += words->seen[i].rows;
  }
  column_kind kind = census_judge(&c->seen);
  if (kind == COLUMN_NUMBERS) return DENDRA_OK;
  if (kind == COLUMN_STRAY_WORD || c->role != ROLE_FEATURE)
    return refuse_word(s, c, c->seen.first_word, "is not a number", err);
  if (kind == COLUMN_DRESSED_NUMBERS)
    return refuse_word(s, c, c->seen.first_dressed, "is a number with something attached", err);
  c->holds_words = true;
  return DENDRA_OK;
}

// A column follows its own numbers, or else the other columns, or else the separator's custom.
static void settle_marks(sheet *s) {
  decimal_mark proven = MARK_UNSEEN, held = MARK_UNSEEN;
  sheet_column *end = s->columns + s->column_count;
  for (const sheet_column *c = s->columns; c < end; c++) {
    if (!c->holds_words) proven |= c->mark;
    if (!c->holds_words) held |= c->doubtful_marks;
  }
  decimal_mark learnt = proven ? proven : held, overall = proven;
  if (learnt == MARK_POINT || learnt == MARK_COMMA) s->decimal_mark = cell_plain_mark(learnt);
  char separator = s->files->shape.first_rows.separator;
  if (separator == ',' && proven == MARK_BOTH) overall = MARK_UNSEEN;
  if (separator == ',' && proven == MARK_COMMA) overall = MARK_EITHER;
  for (sheet_column *c = s->columns; c < end; c++) {
    // Decimals that all have three places would not stand among whole numbers, as thousands do.
    if (separator == ';' && !proven)
      c->mark = c->doubtful < c->seen.numbers ? MARK_BOTH : MARK_EITHER;
    if (c->mark == MARK_UNSEEN) c->mark = overall;
  }
}

dendra_status sheet_settle_kinds(sheet *s, dendra_error *err) {
  for (size_t i = 0; i < s->column_count; i++) TRY(settle_kind(s, &s->columns[i], err));
  settle_marks(s);
  return DENDRA_OK;
}
