// A training table while it is read. Its files stay in memory and are passed over twice: a survey
// finds what each column holds, and then the values are taken.
#pragma once

#include "table/census.h"
#include "table/layout.h"

typedef struct {
  source input;
  layout shape;
  size_t *places;          // by column of the sheet
  size_t label, recording; // columns of the file, or WORD_ABSENT
  size_t data_offset, data_line;
  file_class named_class; // of every row, if it has no label column
} sheet_file;

// Where a text was first seen, and in how many rows.
typedef struct {
  const sheet_file *file;
  size_t line, rows;
} sighting;

// Distinct texts. All zero is empty.
typedef struct {
  word_set texts;
  sighting *seen;
  size_t room;
} text_tally;

typedef enum { ROLE_FEATURE, ROLE_TARGET, ROLE_WEIGHT } column_role;

typedef struct {
  const char *name;
  size_t place; // in the first file
  column_role role;
  bool kept, holds_words; // both may be the user's choice
  bool gaps_are_words;

  // From the survey.
  text_tally odd_cells; // the words
  census seen;
  decimal_mark mark, doubtful_marks; // the second is of cells with two meanings
  size_t doubtful, moments;          // rows

  // From the values.
  word_set categories;
  size_t missing;
  bool is_sorted;      // it runs like a clock, but is taken for a real feature
  const char *dropped; // the reason
} sheet_column;

typedef struct {
  text_tally spellings; // as the files have them
  uint32_t *class_of;   // by spelling, or NO_CLASS
  char **names;
  size_t count;
  bool gaps_are_words;
} sheet_classes;

#define NO_CLASS UINT32_MAX

typedef struct {
  dendra_table_options options;
  sheet_file *files;
  size_t file_count;
  const sheet_file *at_fault; // the file that a failure is put down to

  sheet_column *columns; // a target or a weight is among them
  size_t column_count, target, weight;
  const char *label_name, *recording_name; // NULL where there is no such column
  bool label_was_given;
  sheet_classes classes;
  char decimal_mark;

  double *values; // row by row
  uint32_t *labels;
  uint32_t *groups; // a new one at each file, recording or skipped row
  size_t row_count, unlabelled;
  word_buffer word;
} sheet;

static inline double *sheet_value(const sheet *s, size_t row, size_t column) {
  return &s->values[row * s->column_count + column];
}

static inline bool is_learnt(const sheet_column *c) {
  return c->role == ROLE_FEATURE && !c->dropped;
}

static inline const char *sheet_label_name(const sheet *s) {
  return s->label_name ? s->label_name : "class";
}

// Notes about the table as a whole go under the first file's name.
#define sheet_note(s, ...) source_note(&(s)->files->input, __VA_ARGS__)

// ---- roles.c ----

// Picks the label and lists the columns, from the first file and the options.
dendra_status sheet_choose_columns(sheet *s, dendra_error *err);
// Finds those columns in a later file.
dendra_status sheet_find_columns(const sheet *s, sheet_file *file, dendra_error *err);

// ---- survey.c ----

dendra_status tally_text(text_tally *tally, const char *text, const sheet_file *file, size_t line,
                         dendra_error *err);
void tally_release(text_tally *tally);
// Reads the rest of the file.
dendra_status sheet_survey(sheet *s, sheet_file *file, dendra_error *err);
// Decides which columns hold words, and the others' decimal marks, or refuses a column.
dendra_status sheet_settle_kinds(sheet *s, dendra_error *err);
// The row's label or target as it is written.
const char *sheet_label_cell(const sheet_file *file, const record *row);

// ---- classes.c ----

// Whether this label can only mean that the row has none.
bool classes_is_gap(const sheet_classes *classes, const char *label);
dendra_status sheet_settle_classes(sheet *s, dendra_error *err);

// ---- values.c ----

dendra_status sheet_take_values(sheet *s, dendra_error *err);

// ---- columns.c, clock.c and telling.c ----

// Marks the features that hold nothing to learn, with a note for each.
dendra_status sheet_drop_columns(sheet *s, dendra_error *err);
void sheet_note_unused(const sheet *s, const char *name, const char *reason);
// Points out two words that may be one, spelt in two ways.
dendra_status sheet_note_alike(const sheet *s, const char *column, char *const *words, size_t count,
                               dendra_error *err);
// Drops a column of numbers that is no more than the order of the rows.
void sheet_drop_clock(sheet *s, size_t column, double *scratch);

typedef enum { TELLS_NOTHING, TELLS_SOME, TELLS_MOST } telling;
// What this column says of the label, and the most that any other feature does.
telling sheet_column_tells(const sheet *s, size_t column);
telling sheet_others_tell(const sheet *s, size_t column);
void sort_numbers(double *numbers, size_t count);
