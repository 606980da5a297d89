// What each column of a training table is: numbers, categories, or nothing to learn from.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/draft.h"

// The fewest rows that make a pattern more than chance.
enum { ROWS_COUNTED_FROM_ONE = 8, ROWS_COUNTED_FROM_ANYWHERE = 32, ROWS_OF_UNIQUE_NAMES = 8 };
enum { MANY_CATEGORIES = 256 };

void draft_free_column(draft_column *column) {
  free(column->first_word);
  free(column->first_ambiguous);
  words_free(&column->categories);
}

dendra_status draft_settle_kinds(draft *d, dendra_error *err) {
  for (draft_column *c = d->columns; c < d->columns + d->column_count; c++) {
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

static bool are_all_distinct(const draft *d, size_t column, double *scratch) {
  for (size_t row = 0; row < d->row_count; row++) scratch[row] = *draft_value(d, row, column);
  qsort(scratch, d->row_count, sizeof *scratch, by_value);
  for (size_t row = 1; row < d->row_count; row++)
    if (scratch[row] == scratch[row - 1]) return false;
  return true;
}

static bool holds_row_numbers(const draft *d, size_t column, double *scratch) {
  const draft_column *c = &d->columns[column];
  if (c->holds_words || c->has_fractions || c->missing) return false;
  bool from_one = c->first_value == 0 || c->first_value == 1;
  size_t enough = from_one ? ROWS_COUNTED_FROM_ONE : ROWS_COUNTED_FROM_ANYWHERE;
  if (c->counts_rows && d->row_count >= enough) return true;
  return is_named_like_an_id(c->name) && are_all_distinct(d, column, scratch);
}

static bool holds_unique_names(const draft_column *c) {
  size_t cells = c->words + c->numbers, distinct = c->categories.count;
  if (distinct > MANY_CATEGORIES) return 2 * distinct > cells;
  bool long_enough = cells >= ROWS_OF_UNIQUE_NAMES || is_named_like_an_id(c->name);
  return long_enough && 10 * distinct >= 9 * cells;
}

static const char *reason_to_drop(const draft *d, size_t column, double *scratch) {
  if (d->columns[column].missing == d->row_count) return "it is empty";
  if (holds_row_numbers(d, column, scratch)) return "it numbers the rows";
  return holds_unique_names(&d->columns[column]) ? "its words hardly ever repeat" : NULL;
}

static bool varies(const draft *d, size_t column) {
  double first = NAN;
  for (size_t row = 0; row < d->row_count; row++) {
    double value = *draft_value(d, row, column);
    if (isnan(first)) first = value;
    if (islessgreater(value, first)) return true;
  }
  return false;
}

static void remove_dropped(draft *d, const source *input) {
  size_t kept = 0;
  for (size_t row = 0; row < d->row_count; row++)
    for (size_t i = 0; i < d->column_count; i++)
      if (!d->columns[i].dropped) d->values[kept++] = *draft_value(d, row, i);
  kept = 0;
  for (draft_column *c = d->columns; c < d->columns + d->column_count; c++) {
    if (c->dropped) {
      monitor_note(&input->monitor, "%s: not learning from column '%.60s': %s", input->name,
                   c->name, c->dropped);
      draft_free_column(c);
    } else {
      d->columns[kept++] = *c;
    }
  }
  d->column_count = kept;
}

dendra_status draft_drop_columns(draft *d, const source *input, dendra_error *err) {
  double *scratch = calloc(d->row_count, sizeof *scratch);
  if (!scratch) return fail_memory(err);
  bool any_dropped = false, any_left = false;
  for (size_t i = 0; i < d->column_count; i++) {
    d->columns[i].dropped = reason_to_drop(d, i, scratch);
    if (d->columns[i].dropped) any_dropped = true;
    else any_left = any_left || varies(d, i);
  }
  free(scratch);
  // Where nothing else varies, a column that counts is the measurement.
  if (any_dropped && any_left) remove_dropped(d, input);
  return DENDRA_OK;
}
