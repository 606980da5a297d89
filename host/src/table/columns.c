// What each column of a training table is: numbers, categories, or nothing to learn from.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/sheet.h"

// The fewest rows that make a pattern more than chance.
enum { ROWS_COUNTED_FROM_ONE = 8, ROWS_COUNTED_FROM_ANYWHERE = 32, ROWS_OF_UNIQUE_NAMES = 8 };
enum { FEW_CATEGORIES = 20, MANY_CATEGORIES = 256 };

void sheet_free_column(sheet_column *column) {
  free(column->first_word);
  free(column->first_ambiguous);
  words_free(&column->categories);
}

dendra_status sheet_settle_kinds(sheet *s, dendra_error *err) {
  for (sheet_column *c = s->columns; c < s->columns + s->column_count; c++) {
    bool placeholder_among_measurements = c->has_fractions && !c->words_differ;
    c->holds_words = c->words > c->numbers && !placeholder_among_measurements;
    if (c->holds_words) continue;
    if (c->first_word) return cell_refuse(c->first_word, c->first_word_line, c->name, err);
    if (c->first_ambiguous)
      return cell_refuse(c->first_ambiguous, c->first_ambiguous_line, c->name, err);
  }
  return DENDRA_OK;
}

static bool is_named_like_an_id(const char *name) {
  static const char *const names[] = {"id", "index", "row", "no", "", "unnamed:_0", NULL};
  static const char *const endings[] = {"_id", " id", ".id", "Id", "ID"};
  size_t length = strlen(name);
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    if (length >= strlen(endings[i]) && !strcmp(name + length - strlen(endings[i]), endings[i]))
      return true;
  return names_among(name, names);
}

static int by_value(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static bool are_all_distinct(const sheet *s, size_t column, double *scratch) {
  for (size_t row = 0; row < s->row_count; row++) scratch[row] = *sheet_value(s, row, column);
  qsort(scratch, s->row_count, sizeof *scratch, by_value);
  for (size_t row = 1; row < s->row_count; row++)
    if (scratch[row] == scratch[row - 1]) return false;
  return true;
}

static bool holds_row_numbers(const sheet *s, size_t column, double *scratch) {
  const sheet_column *c = &s->columns[column];
  if (c->holds_words || c->has_fractions || c->missing) return false;
  bool from_one = c->first_value == 0 || c->first_value == 1;
  size_t enough = from_one ? ROWS_COUNTED_FROM_ONE : ROWS_COUNTED_FROM_ANYWHERE;
  if (c->counts_rows && s->row_count >= enough) return true;
  return is_named_like_an_id(c->name) && are_all_distinct(s, column, scratch);
}

static bool holds_unique_names(const sheet_column *c) {
  size_t cells = c->words + c->numbers, distinct = c->categories.count;
  if (distinct > MANY_CATEGORIES) return 2 * distinct > cells;
  bool long_enough = cells >= ROWS_OF_UNIQUE_NAMES || is_named_like_an_id(c->name);
  return long_enough && 10 * distinct >= 9 * cells;
}

static const char *reason_to_drop(const sheet *s, size_t column, double *scratch) {
  if (s->columns[column].missing == s->row_count) return "it is empty";
  if (holds_row_numbers(s, column, scratch)) return "it numbers the rows";
  return holds_unique_names(&s->columns[column]) ? "its words hardly ever repeat" : NULL;
}

static bool varies(const sheet *s, size_t column) {
  double first = NAN;
  for (size_t row = 0; row < s->row_count; row++) {
    double value = *sheet_value(s, row, column);
    if (isnan(first)) first = value;
    if (islessgreater(value, first)) return true;
  }
  return false;
}

static void remove_dropped(sheet *s, const source *input) {
  size_t kept = 0;
  for (size_t row = 0; row < s->row_count; row++)
    for (size_t i = 0; i < s->column_count; i++)
      if (!s->columns[i].dropped) s->values[kept++] = *sheet_value(s, row, i);
  kept = 0;
  for (sheet_column *c = s->columns; c < s->columns + s->column_count; c++) {
    if (c->dropped) {
      source_note(input, "not learning from column '%.60s': %s", c->name, c->dropped);
      sheet_free_column(c);
    } else {
      s->columns[kept++] = *c;
    }
  }
  s->column_count = kept;
}

dendra_status sheet_drop_columns(sheet *s, const source *input, dendra_error *err) {
  double *scratch = calloc(s->row_count, sizeof *scratch);
  if (!scratch) return fail_memory(err);
  bool any_dropped = false, any_left = false;
  for (size_t i = 0; i < s->column_count; i++) {
    s->columns[i].dropped = reason_to_drop(s, i, scratch);
    if (s->columns[i].dropped) any_dropped = true;
    else any_left = any_left || varies(s, i);
  }
  free(scratch);
  // Where nothing else varies, a column that counts is the measurement.
  if (any_dropped && any_left) remove_dropped(s, input);
  return DENDRA_OK;
}

// Such a class is most often a slip of the keyboard.
static void note_lone_classes(const sheet *s, const source *input) {
  size_t rows[DENDRA_MAX_CLASSES] = {0}, lone = 0;
  const char *example = NULL;
  for (size_t row = 0; row < s->row_count; row++) rows[s->labels[row]]++;
  for (size_t i = 0; i < s->classes.count; i++) {
    if (rows[i] == 1 && !lone++) example = s->classes.words[i];
  }
  if (lone) source_note(input, "classes with only one row: %zu, such as '%.60s'", lone, example);
}

void sheet_note_findings(const sheet *s, const source *input) {
  size_t missing = 0;
  for (const sheet_column *c = s->columns; c < s->columns + s->column_count; c++) {
    missing += c->missing;
    if (c->holds_words && (c->categories.count > FEW_CATEGORIES || c->numbers))
      source_note(input, "column '%.60s' is read as %zu categories, such as '%.60s'", c->name,
                  c->categories.count, c->first_word);
  }
  if (missing) source_note(input, "missing values: %zu", missing);
  note_lone_classes(s, input);
}
