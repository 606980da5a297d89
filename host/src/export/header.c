// What the C headers of the core and of the C export both hold. A compiler drops the arrays that a
// program does not use.
#include <inttypes.h>
#include <string.h>

#include "export/export.h"
#include "model/front.h"
#include "support/text.h"

enum { NUMBERS_A_LINE = 8 };

const char *export_c_value_type(const export_job *job) {
  static const char *const types[] = {[DENDRA_INPUT_SIGNED] = "int16_t",
                                      [DENDRA_INPUT_UNSIGNED] = "uint16_t",
                                      [DENDRA_INPUT_CODES] = "uint8_t"};
  return types[job->options.input];
}

static const char *feature_name(const export_job *job, size_t position) {
  return job->model->features[job->entries[position].feature].name;
}

static const char *class_name(const export_job *job, size_t number) {
  return dendra_model_class_name(job->model, number);
}

static const char *channel_name(const export_job *job, size_t channel) {
  return job->model->front->channels[channel].name;
}

static void write_names(export_job *job, const char *array,
                        const char *(*name)(const export_job *, size_t), size_t count) {
  emit(job, "static const char *const dendra_model_%s[] = {\n", array);
  for (size_t i = 0; i < count; i++) {
    emit(job, "  /* %zu */ ", i);
    emit_quoted(job, name(job, i));
    emit(job, ",\n");
  }
  emit(job, "};\n");
}

// A model of recordings is sent channels, and any other one columns.
static size_t sent_count(const export_job *job) {
  return job->model->front ? job->model->front->channel_count : job->row_size;
}

static double scale_of(const export_job *job, size_t i) {
  return job->model->front ? job->model->front->channels[i].scale : job->columns[i].scale;
}

static double offset_of(const export_job *job, size_t i) {
  return job->model->front ? job->model->front->channels[i].offset : job->columns[i].offset;
}

// Each has a point or an exponent, since a large one is no integer to C.
static void write_list(export_job *job, const char *macro,
                       double (*value)(const export_job *, size_t)) {
  emit(job, "#define DENDRA_MODEL_%s {", macro);
  for (size_t i = 0; i < sent_count(job); i++) {
    exact_text number = text_exact(value(job, i));
    emit(job, "%s%s%s,", i % NUMBERS_A_LINE ? " " : " \\\n  ", number.text,
         strpbrk(number.text, ".e") ? "" : ".0");
  }
  emit(job, " }\n");
}

static void write_meaning(export_job *job) {
  const dendra_model *model = job->model;
  switch (model->output) {
  case DENDRA_OUTPUT_CLASS:
    emit(job, "\n// The classes by number.\n");
    write_names(job, "classes", class_name, model->class_count);
    break;
  case DENDRA_OUTPUT_NUMBER:
    emit(job,
         "\n// The model's estimate is offset + unit * score.\n"
         "#define DENDRA_MODEL_ESTIMATE_OFFSET (%s)\n#define DENDRA_MODEL_ESTIMATE_UNIT (%s)\n",
         text_exact(model->estimate_offset).text, text_exact(model->estimate_unit).text);
    break;
  }
}

static void write_test_rows(export_job *job) {
  size_t count = job->test_count * job->row_values;
  emit(job, "\n// Rows to test with, one after another.\n");
  emit(job, "static const %s dendra_model_test_rows[] = {\n", export_c_value_type(job));
  for (size_t i = 0; i < count; i++)
    emit(job, "%s%" PRId64 ",%c", i % job->row_values ? "" : "  ", job->test_rows[i],
         emit_separator(i, count, job->row_values));
  emit(job, "};\n");
}

void export_write_c_description(export_job *job) {
  emit(job, "\n// The features in a row's order.\n");
  write_names(job, "features", feature_name, job->row_size);
  if (job->model->front) {
    emit(job, "\n// The channels in a sample's order.\n");
    write_names(job, "channels", channel_name, sent_count(job));
  }
  if (!export_takes_codes(job)) {
    emit(job, "\n// Send each value as round((value - offset) * scale), clamped to its type. These "
              "initialise\n"
              "// arrays of your own. names.json says what to send for a word or a gap.\n");
    write_list(job, "SCALES", scale_of);
    write_list(job, "OFFSETS", offset_of);
  }
  write_meaning(job);
  write_test_rows(job);
}
