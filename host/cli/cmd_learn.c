// dendra learn: a model and a few examples in, a changed model out.
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "support/file.h"
#include "support/grow.h"

static const char *output, *label, *class_name, *spare, *restore;
static const char **forget;
static int afresh;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the model file to write", "NEW.json"},
    {"label", 0, POPT_ARG_STRING, &label, 0, "the column of the examples' classes", "COLUMN"},
    {"class", 0, POPT_ARG_STRING, &class_name, 0, "every example is of this class", "NAME"},
    {"forget", 0, POPT_ARG_ARGV, &forget, 0, "forget this class first", "NAME"},
    {"afresh", 0, POPT_ARG_NONE, &afresh, 0, "forget every class first", NULL},
    {"spare", 0, POPT_ARG_STRING, &spare, 0,
     "room for this many new classes (default: the model's own)", "N"},
    {"restore", 0, POPT_ARG_STRING, &restore, 0, "begin from the bytes that a device saved",
     "FILE"},
    POPT_TABLEEND};

typedef struct {
  dendra_model *model;
  dendra_pupil *pupil;
  dendra_reader *reader;
  const char **labels; // --class, once for each row of a batch
  size_t label_room, examples, refused;
} lesson;

static dendra_status restore_bytes(dendra_pupil *pupil, dendra_error *err) {
  char *bytes;
  size_t size;
  TRY(file_read(restore, DENDRA_MAX_MODEL_BYTES, &bytes, &size, err));
  dendra_status status = dendra_pupil_restore(pupil, bytes, size, err);
  if (status) error_prefix(err, restore);
  free(bytes);
  return status;
}

static dendra_status teach_batch(lesson *self, const dendra_batch *batch, dendra_error *err) {
  size_t count = batch->rows.count;
  if (class_name && !GROW(self->labels, self->label_room, count)) return fail_memory(err);
  for (size_t row = 0; class_name && row < count; row++) self->labels[row] = class_name;
  const char *const *labels = class_name ? self->labels : batch->labels;
  for (size_t row = 0; row < count; row++) self->examples += labels[row] != NULL;
  return dendra_pupil_teach(self->pupil, &batch->rows, labels, &self->refused, err);
}

static dendra_status teach_file(lesson *self, const char *path, dendra_error *err) {
  dendra_table_options reading = {
      .label = label, .want_labels = !class_name, .monitor = cli_monitor(NULL)};
  TRY(dendra_reader_open(path, self->model, &reading, &self->reader, err));
  dendra_batch batch;
  do {
    TRY(dendra_reader_next(self->reader, &batch, err));
    TRY(teach_batch(self, &batch, err));
  } while (batch.rows.count);
  if (self->refused == self->examples)
    return fail(err, DENDRA_EFORMAT, "%s: %s", path,
                self->examples ? "the guard refuses every example, as it would a faulty sensor's"
                               : "there is no labelled example");
  if (self->refused)
    cli_note("%s: %zu of %zu examples were not learnt, as the guard refuses them", path,
             self->refused, self->examples);
  return DENDRA_OK;
}

static dendra_status learn(lesson *self, const char *const *operands, dendra_error *err) {
  size_t room = cli_integer("--spare", spare, 1, DENDRA_MAX_CLASSES, 0);
  TRY(dendra_model_load(operands[0], &self->model, err));
  dendra_status status = dendra_pupil_create(self->model, room, &self->pupil, err);
  if (status) error_prefix(err, operands[0]);
  TRY(status);
  if (restore) TRY(restore_bytes(self->pupil, err));
  if (afresh) TRY(dendra_pupil_forget(self->pupil, NULL, err));
  for (const char **name = forget; name && *name && !afresh; name++)
    TRY(dendra_pupil_forget(self->pupil, *name, err));
  if (operands[1]) TRY(teach_file(self, operands[1], err));

  dendra_model *learnt;
  TRY(dendra_pupil_model(self->pupil, &learnt, err));
  status = dendra_model_save(learnt, output, err);
  dendra_model_info info = dendra_model_get_info(learnt);
  if (status == DENDRA_OK)
    cli_note("wrote %s (examples %zu, classes %zu, spare %zu)", output,
             self->examples - self->refused, info.classes, info.spare);
  dendra_model_free(learnt);
  return status;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  if (!output) cli_usage_error("name the new model file with -o NEW.json");
  if (!operands[1] && !restore && !forget && !spare) cli_usage_error("give a table of examples");
  if (label && class_name) cli_usage_error("--label and --class both name the classes; give one");
  cli_check_distinct(output, operands[1]);
  cli_check_distinct(output, restore);
  lesson self = {0};
  dendra_status status = learn(&self, operands, err);
  dendra_reader_close(self.reader);
  dendra_pupil_free(self.pupil);
  dendra_model_free(self.model);
  free(self.labels);
  return status;
}

const cli_command learn_command = {.name = "learn",
                                   .usage = "MODEL.json [DATA.csv] -o NEW.json [OPTION...]",
                                   .summary = "Teach a trained model from a few more examples",
                                   .least_operands = 1,
                                   .most_operands = 2,
                                   .options = options,
                                   .run = run};
