// dendra eval: how well a model answers a table that has the right answers.
#include "eval.h"

static int as_json;
static const char *label, *target;

static struct poptOption options[] = {
    {"label", 0, POPT_ARG_STRING, &label, 0, "the true class (default: as in training)", "COLUMN"},
    {"target", 0, POPT_ARG_STRING, &target, 0, "the true number (default: as in training)",
     "COLUMN"},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "print JSON", NULL},
    CLI_SMOOTH_OPTIONS,
    CLI_DEVICE_OPTIONS,
    POPT_TABLEEND};

static dendra_status evaluate(const cli_job *job, dendra_error *err) {
  dendra_smoother smoother = cli_smoother(job);
  switch (job->info.output) {
  case DENDRA_OUTPUT_CLASS:
    if (target) cli_usage_error("this model predicts classes, so give --label, not --target");
    return eval_classes(job, smoother, as_json, err);
  case DENDRA_OUTPUT_NUMBER:
    if (label) cli_usage_error("this model predicts a number, so give --target, not --label");
    return eval_numbers(job, as_json, err);
  }
  return DENDRA_OK;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_table_options table = {.label = label, .target = target, .want_labels = true};
  return cli_run_job(operands, table, evaluate, err);
}

const cli_command eval_command = {
    .name = "eval",
    .usage = "MODEL.json DATA.csv [OPTION...]",
    .summary = "Measure errors and rejects on a table with the right answers",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .run = run};
