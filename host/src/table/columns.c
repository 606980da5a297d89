// The columns of a training table that hold nothing to learn, or that new rows will not have.
#include <stdlib.h>

#include "support/error.h"
#include "support/order.h"
#include "table/sheet.h"

// The fewest rows that make a pattern more than chance.
enum { ROWS_OF_UNIQUE_NAMES = 8, ROWS_OF_A_COPY = 12, COPY_ROWS_A_CLASS = 3 };
enum { COPY_GAPS_ONE_IN = 10, ROWS_OF_A_RUN = 4 };

static const char copy_reason[] = "it is a copy of what is to be predicted";

// ID counts only as a word of its own, and NO is a gas.
static bool is_named_like_an_id(const char *name) {
  static const char *const names[] = {"index", "row", "no", "no_", "", "unnamed:_0", NULL};
  if (names_count_parts(name, (const char *[]){"id", NULL}).ends_among) return true;
  return strcmp(name, "NO") != 0 && names_among(name, names);
}

void sort_numbers(double *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, by_double);
}

static bool holds_ids(const sheet *s, size_t column, double *scratch) {
  const sheet_column *c = &s->columns[column];
  if (c->seen.has_fractions || c->missing || !is_named_like_an_id(c->name)) return false;
  for (size_t row = 0; row < s->row_count; row++) scratch[row] = *sheet_value(s, row, column);
  sort_numbers(scratch, s->row_count);
  for (size_t row = 1; row < s->row_count; row++)
    if (scratch[row] == scratch[row - 1]) return false;
  return true;
}

// The share of rows whose word stands alone is about the share of later rows whose word is new.
static bool holds_tags(const sheet *s, size_t column, double *rows_by_word) {
  const sheet_column *c = &s->columns[column];
  size_t distinct = c->categories.count, cells = s->row_count - c->missing, lone = 0;
  bool long_enough = cells >= ROWS_OF_UNIQUE_NAMES || is_named_like_an_id(c->name);
  if (distinct <= CENSUS_FEW) return long_enough && 10 * distinct >= 9 * cells;
  for (size_t i = 0; i < distinct; i++) rows_by_word[i] = 0;
  for (size_t row = 0; row < s->row_count; row++)
    if (!isnan(*sheet_value(s, row, column))) rows_by_word[(size_t)*sheet_value(s, row, column)]++;
  for (size_t i = 0; i < distinct; i++) lone += rows_by_word[i] == 1;
  return 3 * lone > cells;
}

static bool is_named_like_a_run(const char *name) {
  static const char *const runs[] = {"run",     "session",     "trial",   "take",    "batch",
                                     "rec",     "file",        "subject", "episode", "experiment",
                                     "capture", "participant", NULL};
  static const char *const fillers[] = {"id", "no", "nr", "number", "name", "test", "csv", NULL};
  name_parts named = names_count_parts(name, runs);
  return named.among && named.among + names_count_parts(name, fillers).among == named.parts;
}

// run0, run1 and so on, or numbers under such a name, each in a block of rows. A later file has
// new ones, for which every row would be rejected.
static bool names_runs(const sheet *s, size_t column) {
  const sheet_column *c = &s->columns[column];
  bool named = is_named_like_a_run(c->name);
  if (!c->holds_words && (!named || c->seen.has_fractions)) return false;
  for (size_t i = 0; i < c->categories.count; i++) {
    const char *word = c->categories.words[i];
    if (!strpbrk(word, "0123456789") || !(named || is_named_like_a_run(word))) return false;
  }
  size_t blocks = 1;
  for (size_t row = 1; row < s->row_count; row++)
    blocks += *sheet_value(s, row, column) != *sheet_value(s, row - 1, column);
  return blocks * ROWS_OF_A_RUN <= s->row_count;
}

// Each class has one value, but for a few gaps, and no two have the same.
static bool copies_label(const sheet *s, size_t column, double *by_class) {
  size_t classes = s->classes.count;
  if (classes < 2 || s->row_count < COPY_ROWS_A_CLASS * classes) return false;
  if (s->columns[column].missing * COPY_GAPS_ONE_IN > s->row_count) return false;
  for (size_t i = 0; i < classes; i++) by_class[i] = NAN;
  for (size_t row = 0; row < s->row_count; row++) {
    double value = *sheet_value(s, row, column), *first = &by_class[s->labels[row]];
    if (isnan(*first)) *first = value;
    if (value != *first && !isnan(value)) return false;
  }
  for (size_t i = 0; i < classes; i++)
    if (isnan(by_class[i])) return false;
  sort_numbers(by_class, classes);
  for (size_t i = 1; i < classes; i++)
    if (by_class[i] == by_class[i - 1]) return false;
  return true;
}

static bool copies_target(const sheet *s, size_t column) {
  for (size_t row = 0; row < s->row_count; row++)
    if (*sheet_value(s, row, column) != *sheet_value(s, row, s->target)) return false;
  return true;
}

static const char *reason_to_drop(const sheet *s, size_t column, double *scratch) {
  const sheet_column *c = &s->columns[column];
  size_t cells = s->row_count - c->missing;
  if (!cells) return "it is empty";
  if (c->holds_words && 10 * c->moments >= 9 * cells) return "it holds dates or times";
  if (c->holds_words && holds_tags(s, column, scratch)) return "its words hardly ever repeat";
  if (!c->holds_words && holds_ids(s, column, scratch)) return "it identifies the rows";
  if (names_runs(s, column)) return "it names the run that each row is from";
  if (s->options.samples || s->row_count < ROWS_OF_A_COPY) return NULL;
  return (s->options.target ? copies_target(s, column) : copies_label(s, column, scratch))
             ? copy_reason
             : NULL;
}

// A gap counts as a value, since a tick box holds nothing else.
static bool varies(const sheet *s, size_t column) {
  if (s->columns[column].missing) return s->columns[column].missing < s->row_count;
  for (size_t row = 1; row < s->row_count; row++)
    if (*sheet_value(s, row, column) != *sheet_value(s, 0, column)) return true;
  return false;
}

static bool any_feature_varies(const sheet *s) {
  for (size_t i = 0; i < s->column_count; i++)
    if (is_learnt(&s->columns[i]) && varies(s, i)) return true;
  return false;
}

void sheet_note_unused(const sheet *s, const char *name, const char *reason) {
  sheet_note(s, "not learning from column '%.60s': %s; --keep '%.60s' learns from it", name, reason,
             name);
}

dendra_status sheet_note_alike(const sheet *s, const char *column, char *const *words, size_t count,
                               dendra_error *err) {
  const char *alike[2];
  TRY(names_find_alike((name_list){(const char *const *)words, count}, alike, err));
  if (*alike)
    sheet_note(s, "'%.60s' and '%.60s' in column '%.60s' are read as different words", alike[0],
               alike[1], column);
  return DENDRA_OK;
}

static void note_column(const sheet *s, const sheet_column *c) {
  if (c->dropped) sheet_note_unused(s, c->name, c->dropped);
  else if (c->is_sorted)
    sheet_note(s,
               "learning from column '%.60s', though the rows are in its order; if it is a clock, "
               "give --ignore '%.60s'",
               c->name, c->name);
  else if (c->seen.first_word &&
           (c->categories.count > CENSUS_FEW || c->seen.numbers || c->seen.dressed))
    sheet_note(
        s, "column '%.60s' is read as %zu words, such as '%.60s'; --ignore '%.60s' leaves it out",
        c->name, c->categories.count, c->seen.first_word, c->name);
}

// A table must keep something to learn from. A column that settles the class where no other tells
// anything is the measurement, unless it is named like a label.
static void restore_measurements(sheet *s) {
  bool any_copy = false;
  for (size_t i = 0; i < s->column_count; i++) any_copy |= s->columns[i].dropped == copy_reason;
  bool needed = any_copy && !sheet_others_tell(s, WORD_ABSENT);
  for (sheet_column *c = s->columns; needed && c < s->columns + s->column_count; c++)
    if (c->dropped == copy_reason && !names_a_label(c->name)) c->dropped = NULL;
  if (any_feature_varies(s)) return;
  for (size_t i = 0; i < s->column_count; i++) s->columns[i].dropped = NULL;
}

// Clocks come last, since they are judged against the features that are left.
dendra_status sheet_drop_columns(sheet *s, dendra_error *err) {
  double *scratch = calloc(s->row_count, sizeof *scratch);
  if (!scratch) return fail_memory(err);
  sheet_column *columns = s->columns;
  for (size_t i = 0; i < s->column_count; i++)
    if (is_learnt(&columns[i]) && !columns[i].kept)
      columns[i].dropped = reason_to_drop(s, i, scratch);
  for (size_t i = 0; i < s->column_count; i++)
    if (is_learnt(&columns[i]) && !columns[i].kept && !columns[i].holds_words)
      sheet_drop_clock(s, i, scratch);
  free(scratch);
  restore_measurements(s);
  for (const sheet_column *c = columns; c < columns + s->column_count; c++) {
    note_column(s, c);
    if (!c->dropped)
      TRY(sheet_note_alike(s, c->name, c->categories.words, c->categories.count, err));
  }
  return DENDRA_OK;
}
