// dendra export: a model as an image for the embeddable core, as logic, or as C.
#include <limits.h>
#include <string.h>

#include "cli.h"

enum { MOST_ENCODER_WORDS = 256 * DENDRA_MAX_FEATURES };

static const char *output, *board, *cells, *lanes, *depth, *features, *classes, *input;
static const char *target, *name, *bits, *stages, *encoder, *bus, *spare;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the folder to write into", "FOLDER"},
    {"as", 0, POPT_ARG_STRING, &target, 0,
     "core (default), logic that takes a row every clock, or c", "KIND"},
    {"name", 0, POPT_ARG_STRING, &name, 0,
     "of the files, modules and functions (default: dendra_model)", "NAME"},
    {"bus", 0, POPT_ARG_STRING, &bus, 0, "put the core behind wishbone or axi-lite registers",
     "KIND"},
    {"spare", 0, POPT_ARG_STRING, &spare, 0, "room to learn this many classes on the device", "N"},
    {"input", 0, POPT_ARG_STRING, &input, 0,
     "what rows hold: signed (default) or unsigned integers, or codes", "KIND"},
    {"bits", 0, POPT_ARG_STRING, &bits, 0, "logic: the width of each integer (default: 16)", "N"},
    {"stages", 0, POPT_ARG_STRING, &stages, 0,
     "logic: clocks from a row to its answer (default: to suit)", "N"},
    {"cells", 0, POPT_ARG_STRING, &cells, 0, "pairs a clock in each lane (default: 8)", "N"},
    {"lanes", 0, POPT_ARG_STRING, &lanes, 0, "rows computed at once (default: 1; trees: 4)", "N"},
    {"depth", 0, POPT_ARG_STRING, &depth, 0, "the core's DEPTH (default: to suit)", "N"},
    {"features", 0, POPT_ARG_STRING, &features, 0, "the core's FEATURES (default: to suit)", "N"},
    {"classes", 0, POPT_ARG_STRING, &classes, 0, "the core's CLASSES (default: to suit)", "N"},
    {"encoder", 0, POPT_ARG_STRING, &encoder, 0, "the core's ENCODER (default: to suit)", "N"},
    {"board", 0, POPT_ARG_STRING, &board, 0,
     "use this board's shape, not the smallest that holds the model", "NAME"},
    POPT_TABLEEND};

static const char *input_name(size_t index) {
  static const char *const names[] = {[DENDRA_INPUT_SIGNED] = "signed",
                                      [DENDRA_INPUT_UNSIGNED] = "unsigned",
                                      [DENDRA_INPUT_CODES] = "codes"};
  return index < sizeof names / sizeof *names ? names[index] : NULL;
}

static const char *target_name(size_t index) {
  static const char *const names[] = {
      [DENDRA_AS_CORE] = "core", [DENDRA_AS_LOGIC] = "logic", [DENDRA_AS_C] = "c"};
  return index < sizeof names / sizeof *names ? names[index] : NULL;
}

static const char *bus_name(size_t index) {
  static const char *const names[] = {[DENDRA_PORTS_STREAMS] = "none",
                                      [DENDRA_PORTS_WISHBONE] = "wishbone",
                                      [DENDRA_PORTS_AXI_LITE] = "axi-lite"};
  return index < sizeof names / sizeof *names ? names[index] : NULL;
}

// The number of an option's value among its names; 0 without one.
static size_t choice(const char *option, const char *text, const char *(*names)(size_t)) {
  cli_check_choice(option, text, names);
  size_t index = 0;
  while (text && strcmp(text, names(index)) != 0) index++;
  return index;
}

static dendra_export_options read_options(void) {
  if (!output) cli_usage_error("name the folder with -o FOLDER");
  cli_check_choice("--board", board, dendra_board_name);
  return (dendra_export_options){.board = board,
                                 .cells = cli_integer("--cells", cells, 1, UINT_MAX, 0),
                                 .lanes = cli_integer("--lanes", lanes, 1, UINT_MAX, 0),
                                 .depth = cli_integer("--depth", depth, 1, UINT_MAX, 0),
                                 .features = cli_integer("--features", features, 1, UINT_MAX, 0),
                                 .classes = cli_integer("--classes", classes, 1, UINT_MAX, 0),
                                 .input = (dendra_input)choice("--input", input, input_name),
                                 .monitor = cli_monitor(NULL),
                                 .as = (dendra_export_target)choice("--as", target, target_name),
                                 .name = name,
                                 .bus = (dendra_ports)choice("--bus", bus, bus_name),
                                 .spare = cli_integer("--spare", spare, 1, DENDRA_MAX_CLASSES, 0),
                                 .bits = cli_integer("--bits", bits, 1, UINT_MAX, 0),
                                 .stages = cli_integer("--stages", stages, 1, UINT_MAX, 0),
                                 .encoder =
                                     cli_integer("--encoder", encoder, 1, MOST_ENCODER_WORDS, 0)};
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_export_options export = read_options();
  dendra_model *model;
  TRY(dendra_model_load(operands[0], &model, err));
  dendra_status status = dendra_model_export(model, output, &export, err);
  dendra_model_free(model);
  if (status == DENDRA_EINVAL) cli_usage_error("%s", err->message);
  if (status == DENDRA_ELIMIT) error_prefix(err, operands[0]);
  if (status == DENDRA_OK) cli_note("wrote %s", output);
  return status;
}

const cli_command export_command = {.name = "export",
                                    .usage = "MODEL.json -o FOLDER [OPTION...]",
                                    .summary = "Write a model for your own FPGA design or firmware",
                                    .least_operands = 1,
                                    .most_operands = 1,
                                    .options = options,
                                    .run = run};
