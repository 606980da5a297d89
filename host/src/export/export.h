// What every export shares. A target (core/, logic/ or c/) says what its rows hold and then writes
// its files into the job, which replaces them in the folder all together.
#pragma once

#include <stdio.h>

#include "model/model.h"

enum { EXPORT_NAME_MAX = 64, EXPORT_FILES_MAX = 16, EXPORT_VALUE_BITS = 16, EXPORT_BITS_MAX = 32 };

typedef struct {
  int64_t least, most;
} integer_range;

typedef struct {
  bool exists;
  int64_t value;
} optional_integer;

// How a column travels: as the integer round((value - offset) * scale).
typedef struct {
  double scale, offset;
  integer_range ordinary;         // its training values, as integers
  optional_integer gap, new_word; // what to send for these
  bool gap_is_reserved;           // that integer stands for no value
} export_column;

// One number of a row: a column's integer, or a feature's code.
typedef struct {
  uint32_t feature;
  unsigned bits;
} row_entry;

typedef struct {
  char name[2 * EXPORT_NAME_MAX];
  FILE *stream;
  char *text;
  size_t size;
} export_file;

typedef struct {
  const dendra_model *model;
  dendra_export_options options; // with the name and the bits filled in
  learn_state *learner;          // of a model that goes on learning, or NULL
  char macro_name[EXPORT_NAME_MAX + 1];

  integer_range range; // of a column's integers
  export_column *columns;
  uint32_t *next_of_column; // by feature: the next that cuts the same column, or 0

  row_entry *entries;
  size_t row_size;
  size_t test_count;
  size_t row_values; // in a test row: row_size, or a window's
  int64_t *test_rows;
  uint32_t *test_answers; // the words of runtime/answer.h

  export_file files[EXPORT_FILES_MAX];
  size_t file_count;
  bool out_of_memory; // while writing a file
} export_job;

typedef dendra_status export_target(export_job *job, dendra_error *err);
export_target export_core, export_logic, export_c;
// A core of codes behind a bus, with C that encodes, learns and keeps the core up to date.
export_target export_firmware;

static inline bool export_takes_codes(const export_job *job) {
  return job->options.input == DENDRA_INPUT_CODES;
}

static inline size_t export_class_count(const export_job *job) {
  return job->model->output == DENDRA_OUTPUT_CLASS ? job->model->class_count : 0;
}

// Visits the features that cut a column.
#define FOR_FEATURES_OF(job, column, f)                                                            \
  for (size_t f = (column), more = 1; more; (f) = (job)->next_of_column[f], more = (f))

void export_release(export_job *job);

// ---- row.c ----

// A row holds every column, or else the codes of these features; NULL means those that are read.
dendra_status export_lay_out_row(export_job *job, const uint16_t *features, size_t count,
                                 dendra_error *err);
// The same, and then the scales and the test rows.
dendra_status export_plan_row(export_job *job, const uint16_t *features, size_t count,
                              dendra_error *err);
// Makes way for another plan.
void export_drop_row(export_job *job);
// The same as export_plan_row, with the features that the model reads.
dendra_status export_plan_usual_row(export_job *job, dendra_error *err);
unsigned export_greatest_code(const model_feature *feature);

// ---- limits.c ----

dendra_status export_check_classes(const dendra_model *model, dendra_error *err);
dendra_status export_check_scores(int64_t least, int64_t most, dendra_error *err);

// ---- scale.c ----

// Fills in the job's columns, or names the one that its integers cannot carry.
dendra_status export_choose_scales(export_job *job, dendra_error *err);

// ---- staircase.c ----

// From `value` up to the next step, dendrites see this code.
typedef struct {
  int64_t value;
  uint8_t code; // the stand-in, if the guard refuses the value and has one
  uint8_t own_code;
  bool refused;
} code_step;

enum { STAIRCASE_STEPS = CODE_MAX + 3 }; // every code, and a gap that splits one of them

// All that a row can tell apart of one feature. The first step is the least input.
typedef struct {
  code_step steps[STAIRCASE_STEPS];
  size_t count;
} staircase;

// The least of a column's integers that reaches a value; one past the range if none does.
int64_t export_first_integer(const export_job *job, size_t column, double value);
// The least integer that has this code of a feature, or a higher one.
int64_t export_code_start(const export_job *job, size_t feature, int code);
// The code of a column's integer, before the guard.
uint8_t export_code(const export_job *job, size_t feature, int64_t integer);
void export_staircase(const export_job *job, size_t feature, staircase *out);
// Drops the steps that change nothing but the code, for a feature that no dendrite reads.
void staircase_keep_guard(staircase *stairs);
// Finds the integers that stand for a column's gaps and new words.
void export_find_specials(export_job *job, size_t column);

// ---- test_rows.c ----

dendra_status export_make_test_rows(export_job *job, dendra_error *err);

// ---- test_windows.c ----

// For a model of recordings: replaces the test rows by windows of samples.
dendra_status export_make_test_windows(export_job *job, dendra_error *err);

// ---- name.c ----

// Checks the export's name, and derives that of its macros.
dendra_status export_take_name(export_job *job, dendra_error *err);

// ---- emit.c ----

// Starts the next file. In its name, and in each format that is written to it, the export's name
// replaces "dendra_model" and "DENDRA_MODEL".
void emit_file(export_job *job, const char *name);
__attribute__((format(printf, 2, 3))) void emit(export_job *job, const char *format, ...);
// The user's text as a string that is safe in C, and in a comment of C or Verilog.
void emit_quoted(export_job *job, const char *text);
// What follows item `index` of `count`, when `line` of them make a line.
char emit_separator(size_t index, size_t count, size_t line);

// ---- names.c, fusesoc.c, header.c ----

void export_write_names(export_job *job);
void export_write_fusesoc(export_job *job);
// The parts that C headers share: names, scales, a number's unit, and the test rows.
void export_write_c_description(export_job *job);
const char *export_c_value_type(const export_job *job);

// ---- folder.c ----

// Replaces the folder's copies of the job's files, all or none. It makes the folder if need be.
dendra_status export_write_folder(const export_job *job, const char *folder, dendra_error *err);
