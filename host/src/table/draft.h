// A training table while it is read: every column that was asked for, and what was found in it.
#pragma once

#include "table/layout.h"

typedef struct {
  const char *name;
  size_t position; // in the file
  size_t numbers, words, missing;
  bool has_fractions, words_differ;
  bool counts_rows; // each value is one more than the last
  double first_value;
  char *first_word, *first_ambiguous;
  size_t first_word_line, first_ambiguous_line;
  bool holds_words;
  word_set categories;
  const char *dropped; // the reason
} draft_column;

typedef struct {
  draft_column *columns;
  size_t column_count;
  double *values; // row by row
  uint32_t *labels;
  size_t row_count, value_room, label_room;
  word_set classes;
} draft;

static inline double *draft_value(const draft *d, size_t row, size_t column) {
  return &d->values[row * d->column_count + column];
}

// columns.c
// Sets holds_words where it should be, or refuses a stray word among numbers.
dendra_status draft_settle_kinds(draft *d, dendra_error *err);
// Removes the columns that hold nothing to learn, with a note for each.
dendra_status draft_drop_columns(draft *d, const source *input, dendra_error *err);
void draft_free_column(draft_column *column);

// order.c: renumbers classes and categories, so that neither depends on the order of the rows.
dendra_status draft_order_words(draft *d, dendra_error *err);
