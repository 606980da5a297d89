#include "train/rules/teacher.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/rules/sheet.h"

static dendra_rows as_values(const uint8_t *codes, size_t rows, size_t features, float *values) {
  size_t stride = sheet_stride(features);
  for (size_t row = 0; row < rows; row++)
    for (size_t f = 0; f < features; f++) values[row * features + f] = codes[row * stride + f];
  return (dendra_rows){.data = values, .format = DENDRA_FLOATS, .count = rows, .columns = features};
}

static size_t pairs_for(const dendra_rows *rows, size_t classes) {
  enum { WIDTH = 8, ROWS_A_DENDRITE = 2, LEAST = 128, MOST = 4096, EACH_CLASS = 8 };
  size_t dendrites = MIN(MAX(rows->count / ROWS_A_DENDRITE, LEAST), MOST);
  return MAX(dendrites, EACH_CLASS * classes) * MIN(rows->columns, WIDTH);
}

static dendra_status train_model(const dendra_table *table, const dendra_rows *rows,
                                 const dendra_train_options *options, dendra_model **out,
                                 dendra_error *err) {
  dendra_train_options large = dendra_train_defaults();
  large.method = "vote";
  large.pairs = pairs_for(rows, table->class_count);
  large.reject = DENDRA_REJECT_OFF;
  large.seed = options->seed;
  large.threads = options->threads;
  large.balance = options->balance;
  large.monitor = options->monitor;
  dendra_table *wrapped;
  TRY(dendra_table_wrap(rows, NULL, table->labels, (const char *const *)table->class_names,
                        table->class_count, &wrapped, err));
  dendra_status status =
      table->weights ? dendra_table_set_weights(wrapped, table->weights, err) : DENDRA_OK;
  wrapped->groups = table->groups; // only lent
  if (status == DENDRA_OK) status = dendra_train(wrapped, &large, out, err);
  wrapped->groups = NULL;
  dendra_table_free(wrapped);
  return status;
}

dendra_status teacher_train(const dendra_table *table, const grid *coded,
                            const dendra_train_options *options, teacher *out, dendra_error *err) {
  size_t features = coded->feature_count, classes = table->class_count;
  *out = (teacher){.features = features,
                   .classes = classes,
                   .values = calloc(MAX(coded->rows, LESSON_ROWS) * features, sizeof *out->values),
                   .answers = calloc(LESSON_ROWS, sizeof *out->answers),
                   .scores = calloc(LESSON_ROWS * classes, sizeof *out->scores),
                   .probabilities = calloc(LESSON_ROWS * classes, sizeof *out->probabilities)};
  if (!out->values || !out->answers || !out->scores || !out->probabilities) return fail_memory(err);
  if (classes == 1) {
    for (size_t row = 0; row < LESSON_ROWS; row++) out->probabilities[row] = 1;
    return DENDRA_OK;
  }
  dendra_rows rows = as_values(coded->codes, coded->rows, features, out->values);
  TRY(train_model(table, &rows, options, &out->model, err));
  dendra_device_options threads = {.threads = options->threads};
  TRY(dendra_device_open("cpu", &threads, &out->device, err));
  return dendra_device_load(out->device, out->model, err);
}

dendra_status teacher_ask(teacher *self, const uint8_t *codes, dendra_error *err) {
  if (!self->model) return DENDRA_OK;
  dendra_rows rows = as_values(codes, LESSON_ROWS, self->features, self->values);
  TRY(dendra_classify(self->device, &rows, self->answers, self->scores, err));
  dendra_probabilities(self->model, self->scores, LESSON_ROWS, self->probabilities);
  return DENDRA_OK;
}

void teacher_release(teacher *self) {
  dendra_device_close(self->device);
  dendra_model_free(self->model);
  free(self->values);
  free(self->answers);
  free(self->scores);
  free(self->probabilities);
}
