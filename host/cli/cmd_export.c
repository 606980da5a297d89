// dendra export: a model as a memory image for the embeddable core.
#include <limits.h>
#include <string.h>

#include "cli.h"

static const char *output, *board, *cells, *lanes, *depth, *features, *classes, *input;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the folder to write into", "FOLDER"},
    {"input", 0, POPT_ARG_STRING, &input, 0,
     "what rows hold: signed (default) or unsigned 16-bit integers, or codes", "KIND"},
    {"cells", 0, POPT_ARG_STRING, &cells, 0, "pairs a clock in each lane (default: 8)", "N"},
    {"lanes", 0, POPT_ARG_STRING, &lanes, 0, "rows computed at once (default: 1; trees: 4)", "N"},
    {"depth", 0, POPT_ARG_STRING, &depth, 0, "the core's DEPTH (default: to suit)", "N"},
    {"features", 0, POPT_ARG_STRING, &features, 0, "the core's FEATURES (default: to suit)", "N"},
    {"classes", 0, POPT_ARG_STRING, &classes, 0, "the core's CLASSES (default: to suit)", "N"},
    {"board", 0, POPT_ARG_STRING, &board, 0,
     "use this board's shape, not the smallest that holds the model", "NAME"},
    POPT_TABLEEND};

static const char *input_name(size_t index) {
  static const char *const names[] = {[DENDRA_INPUT_SIGNED] = "signed",
                                      [DENDRA_INPUT_UNSIGNED] = "unsigned",
                                      [DENDRA_INPUT_CODES] = "codes"};
  return index < sizeof names / sizeof *names ? names[index] : NULL;
}

static dendra_export_options read_options(void) {
  if (!output) cli_usage_error("name the folder with -o FOLDER");
  cli_check_choice("--board", board, dendra_board_name);
  cli_check_choice("--input", input, input_name);
  dendra_export_options export = {.board = board,
                                  .cells = cli_integer("--cells", cells, 1, UINT_MAX, 0),
                                  .lanes = cli_integer("--lanes", lanes, 1, UINT_MAX, 0),
                                  .depth = cli_integer("--depth", depth, 1, UINT_MAX, 0),
                                  .features = cli_integer("--features", features, 1, UINT_MAX, 0),
                                  .classes = cli_integer("--classes", classes, 1, UINT_MAX, 0),
                                  .monitor = cli_monitor(NULL)};
  for (size_t kind = 0; input && input_name(kind); kind++)
    if (!strcmp(input, input_name(kind))) export.input = (dendra_input)kind;
  return export;
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_export_options export = read_options();
  dendra_model *model;
  TRY(dendra_model_load(operands[0], &model, err));
  dendra_status status = dendra_model_export(model, output, &export, err);
  dendra_model_free(model);
  if (status == DENDRA_EINVAL) cli_usage_error("%s", err->message);
  if (status == DENDRA_ELIMIT) error_prefix(err, operands[0]);
  if (status == DENDRA_OK) cli_note("wrote %s; dendra_model.vh has the core's parameters", output);
  return status;
}

const cli_command export_command = {.name = "export",
                                    .usage = "MODEL.json -o FOLDER [OPTION...]",
                                    .summary = "Write a model for the core in your own FPGA design",
                                    .least_operands = 1,
                                    .most_operands = 1,
                                    .options = options,
                                    .run = run};
