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
} sheet_column;

typedef struct {
  sheet_column *columns;
  size_t column_count;
  double *values; // row by row
  uint32_t *labels;
  double *targets, *weights;
  size_t row_count, value_room, label_room, target_room, weight_room;
  word_set classes;
} sheet;

static inline double *sheet_value(const sheet *s, size_t row, size_t column) {
  return &s->values[row * s->column_count + column];
}

// Sets holds_words where it should be, or refuses a stray word among numbers.
dendra_status sheet_settle_kinds(sheet *s, dendra_error *err);
// Removes the columns that hold nothing to learn, with a note for each.
dendra_status sheet_drop_columns(sheet *s, const source *input, dendra_error *err);
// Tells the user what they might not expect: gaps, doubtful categories and classes of one row.
void sheet_note_findings(const sheet *s, const source *input);
void sheet_free_column(sheet_column *column);
