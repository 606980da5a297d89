// dendra calibrate: a model and new ordinary rows in, the model with new thresholds out.
#include "cli.h"

static const char *output, *reject;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the model file to write", "NEW.json"},
    {"reject", 0, POPT_ARG_STRING, &reject, 0,
     "the share of such rows that may be rejected (default: 0.005)", "RATE"},
    POPT_TABLEEND};

static dendra_status run(const char *const *operands, dendra_error *err) {
  if (!output) cli_usage_error("name the new model file with -o NEW.json");
  double rate = cli_real("--reject", reject, 0, CLI_MOST_REJECT, dendra_train_defaults().reject);
  cli_check_distinct(output, operands[1]);
  dendra_table_options table = {
      .want_labels = true, .labels_optional = true, .monitor = cli_monitor(NULL)};
  dendra_model *model, *calibrated = NULL;
  dendra_reader *reader;
  TRY(dendra_model_load(operands[0], &model, err));
  dendra_status status = dendra_reader_open(operands[1], model, &table, &reader, err);
  if (!status) status = dendra_calibrate(model, reader, rate, &table.monitor, &calibrated, err);
  if (!status) status = dendra_model_save(calibrated, output, err);
  if (!status) cli_note("wrote %s", output);
  dendra_model_free(calibrated);
  dendra_reader_close(reader);
  dendra_model_free(model);
  return status;
}

const cli_command calibrate_command = {.name = "calibrate",
                                       .usage = "MODEL.json DATA.csv -o NEW.json [OPTION...]",
                                       .summary = "Set a model's threshold from new ordinary rows",
                                       .least_operands = 2,
                                       .most_operands = 2,
                                       .options = options,
                                       .run = run};
