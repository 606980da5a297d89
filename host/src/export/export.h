// A model, made ready for the embeddable core: what dendra_model_export writes into its files.
#pragma once

#include <stdio.h>

#include "compile/engine.h"

// From `value` up to the next step, a feature has this code.
typedef struct {
  int32_t value;
  uint8_t code;
} code_step;

// All that the core's input can tell apart of one feature. The first step is the least input.
typedef struct {
  code_step steps[CODE_MAX + 1];
  size_t count;
} staircase;

enum { EXPORT_VECTORS = 32 };

// The three arrays come from malloc.
typedef struct {
  const dendra_model *model;
  dendra_input input;
  engine_shape shape;
  engine_plan plan;     // must have one pass
  size_t encoder_words; // the core's ENCODER; 0 for rows of codes
  uint8_t *image;
  size_t image_size;
  size_t row_size, answer_size;
  int32_t *rows;    // EXPORT_VECTORS of them
  uint8_t *answers; // and the core's answers to them
} export_job;

// The model's feature at a position of the core's row.
static inline size_t export_row_feature(const export_job *job, size_t position) {
  return job->input == DENDRA_INPUT_CODES ? job->plan.passes->inputs[position] : position;
}

// ---- shape.c ----

// Sets the job's shape and plan. What the options leave open is the least that holds the model.
dendra_status export_compile(export_job *job, const dendra_export_options *options,
                             dendra_error *err);

// ---- encoder_table.c ----

typedef struct {
  int32_t least, most;
} input_range;

input_range export_input_range(dendra_input input);
void export_staircase(const model_feature *feature, dendra_input input, staircase *out);
// Writes the table that heads an image, and returns its length in words.
size_t export_encoder_table(const export_job *job, FILE *image);

// ---- vectors.c ----

dendra_status export_make_vectors(export_job *job, dendra_error *err);

// ---- files.c ----

typedef struct {
  const char *name;
  bool (*write)(const export_job *job, FILE *file); // false when memory runs out
} export_file;

enum { EXPORT_FILES = 6 };
extern const export_file export_files[EXPORT_FILES];

// ---- folder.c ----

// Replaces the folder's copies of export_files, all or none. It makes the folder if need be.
dendra_status export_write_folder(const export_job *job, const char *folder, dendra_error *err);
