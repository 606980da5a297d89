// dendra train: a table in, a model file out.
#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

enum { MOST_EPSILON = 255, MOST_EPOCHS = 1000000 };

static const char *output, *method, *label, *pairs, *board, *reject, *epsilon, *leaves, *shape,
    *epochs, *decay, *seed, *threads, *target, *weight, *luts, *window, *hop, *recording, *spare;
static const char **ignore, **keep, **words;
static int balance;

static struct poptOption options[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the model file to write", "MODEL.json"},
    {"method", 0, POPT_ARG_STRING, &method, 0,
     "vote (default), rules, lattice, elimination, merging, tree or tree-polished", "NAME"},
    {"label", 0, POPT_ARG_STRING, &label, 0, "the column to predict (default: the last)", "COLUMN"},
    {"target", 0, POPT_ARG_STRING, &target, 0, "predict the number in this column, not a class",
     "COLUMN"},
    {"ignore", 0, POPT_ARG_ARGV, &ignore, 0, "columns not to learn from", "COLUMN,..."},
    {"keep", 0, POPT_ARG_ARGV, &keep, 0, "columns to learn from, though they look like no features",
     "COLUMN,..."},
    {"words", 0, POPT_ARG_ARGV, &words, 0, "columns to read as words, whatever they hold",
     "COLUMN,..."},
    {"weight", 0, POPT_ARG_STRING, &weight, 0, "the column that says how much each row counts",
     "COLUMN"},
    {"balance", 0, POPT_ARG_NONE, &balance, 0, "let every class count alike, however rare", NULL},
    {"window", 0, POPT_ARG_STRING, &window, 0,
     "the rows are a sensor's samples: answer for N of them at a time", "N"},
    {"hop", 0, POPT_ARG_STRING, &hop, 0,
     "samples from one window to the next (default: half a window)", "N"},
    {"recording", 0, POPT_ARG_STRING, &recording, 0,
     "the column that separates recordings (default: recording)", "COLUMN"},
    {"pairs", 0, POPT_ARG_STRING, &pairs, 0, "the model's size (default: suits the table)", "N"},
    {"luts", 0, POPT_ARG_STRING, &luts, 0, "rules: the model's size in four-input LUTs", "N"},
    {"board", 0, POPT_ARG_STRING, &board, 0, "fit this board in one pass", "NAME"},
    {"reject", 0, POPT_ARG_STRING, &reject, 0,
     "the share of ordinary rows that may be rejected (default: 0.005)", "RATE|off"},
    {"epsilon", 0, POPT_ARG_STRING, &epsilon, 0,
     "merging: how far, in codes, a box may lie from its rows", "N"},
    {"leaves", 0, POPT_ARG_STRING, &leaves, 0, "trees: leaves in each tree", "N"},
    {"shape", 0, POPT_ARG_STRING, &shape, 0, "trees: nested columns, as in '((a b) c)'", "TREE"},
    {"epochs", 0, POPT_ARG_STRING, &epochs, 0, "passes over the table", "N"},
    {"decay", 0, POPT_ARG_STRING, &decay, 0, "tree-polished: weight decay", "RATE"},
    {"spare", 0, POPT_ARG_STRING, &spare, 0, "room for this many classes that are learnt later",
     "N"},
    {"seed", 0, POPT_ARG_STRING, &seed, 0, "the same seed gives the same model", "N"},
    {"threads", 0, POPT_ARG_STRING, &threads, 0, "threads to use (default: every core)", "N"},
    POPT_TABLEEND};

// Refuses an option that the method would ignore.
static void check_use(const char *option, const char *value, const char *method_name,
                      const char *const *users) {
  if (!value) return;
  while (*users && strcmp(*users, method_name) != 0) users++;
  if (!*users) cli_usage_error("--method %s has no use for %s", method_name, option);
}

static void check_uses(const char *name) {
  const char *const trees[] = {"tree", "tree-polished", NULL};
  check_use("--epsilon", epsilon, name, (const char *[]){"merging", NULL});
  check_use("--luts", luts, name, (const char *[]){"rules", NULL});
  check_use("--leaves", leaves, name, trees);
  check_use("--shape", shape, name, trees);
  check_use("--decay", decay, name, (const char *[]){"tree-polished", NULL});
}

// These three are often given to every method in turn, so they earn only a note.
static void note_unused(const char *name) {
  if (!strcmp(name, "vote") || !strcmp(name, "lattice") || !strcmp(name, "rules")) return;
  if (pairs) cli_note("--method %s does not use --pairs", name);
  if (!strncmp(name, "tree", strlen("tree"))) return;
  if (reject) cli_note("--method %s does not use --reject", name);
  if (epochs) cli_note("--method %s does not use --epochs", name);
}

static void check_apart(bool both, const char *options_given, const char *purpose) {
  if (both) cli_usage_error("%s both %s; give one", options_given, purpose);
}

static dendra_train_options read_options(void) {
  if (!output) cli_usage_error("name the model file with -o MODEL.json");
  check_apart(pairs && board, "--pairs and --board", "set the size");
  check_apart(pairs && luts, "--pairs and --luts", "set the size");
  check_apart(label && target, "--label and --target", "name the column to predict");
  check_apart(weight && balance, "--weight and --balance", "say how much a row counts");
  if (target && balance) cli_usage_error("--balance needs classes, and --target has none");
  if (hop && !window) cli_usage_error("--hop needs --window");
  cli_check_choice("--method", method, dendra_method_name);
  cli_check_choice("--board", board, dendra_board_name);
  dendra_train_options train = dendra_train_defaults();
  if (method || luts) train.method = method ? method : "rules";
  train.luts = cli_integer("--luts", luts, 1, DENDRA_MAX_PAIRS, train.luts);
  train.balance = balance;
  train.window = cli_integer("--window", window, DENDRA_MIN_WINDOW, DENDRA_MAX_WINDOW, 0);
  train.spare = cli_integer("--spare", spare, 1, DENDRA_MAX_CLASSES, 0);
  train.hop = cli_integer("--hop", hop, 1, DENDRA_MAX_WINDOW, 0);
  if (epsilon) train.epsilon = (int)cli_integer("--epsilon", epsilon, 0, MOST_EPSILON, 0);
  if (reject && !strcmp(reject, "off")) train.reject = DENDRA_REJECT_OFF;
  else train.reject = cli_real("--reject", reject, 0, CLI_MOST_REJECT, train.reject);
  train.board = board;
  train.shape = shape;
  train.pairs = cli_integer("--pairs", pairs, 1, DENDRA_MAX_PAIRS, train.pairs);
  train.leaves = cli_integer("--leaves", leaves, 2, DENDRA_MAX_NODES, train.leaves);
  train.epochs = cli_integer("--epochs", epochs, 1, MOST_EPOCHS, train.epochs);
  train.decay = cli_real("--decay", decay, 0, 1, train.decay);
  train.seed = cli_integer("--seed", seed, 0, UINT64_MAX, train.seed);
  train.threads = cli_integer("--threads", threads, 0, DENDRA_MAX_THREADS, train.threads);
  check_uses(train.method);
  note_unused(train.method);
  train.monitor = cli_monitor("training");
  return train;
}

// A mistyped folder should not cost a whole training run.
static dendra_status check_output(dendra_error *err) {
  if (access(output, W_OK) == 0) return DENDRA_OK;
  if (errno == ENOENT && access(dirname(strdupa(output)), W_OK) == 0) return DENDRA_OK;
  return fail(err, DENDRA_EIO, "%s: cannot write: %s", output, strerror(errno));
}

static void report(const dendra_model *model, size_t rows) {
  dendra_model_info info = dendra_model_get_info(model);
  bool tree = info.engine == DENDRA_ENGINE_TREE;
  char classes[CLI_NAME_BYTES] = "";
  if (!target) snprintf(classes, sizeof classes, ", classes %zu", info.classes);
  if (info.window)
    cli_note("channels %zu, windows of %zu samples, one every %zu", info.channels, info.window,
             info.hop);
  cli_note("wrote %s (%s; %s '%.60s', rows %zu, features %zu%s, %s %zu)", output, info.method,
           target ? "target" : "label", info.label, rows, info.features, classes,
           tree ? "nodes" : "pairs", tree ? info.nodes : info.pairs);
}

static dendra_table_options table_options(void) {
  return (dendra_table_options){.label = label,
                                .target = target,
                                .weight = weight,
                                .recording = recording,
                                .samples = window != NULL,
                                .ignore = ignore,
                                .ignore_count = cli_count(ignore),
                                .keep = keep,
                                .keep_count = cli_count(keep),
                                .words = words,
                                .words_count = cli_count(words),
                                .monitor = cli_monitor(NULL)};
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  dendra_train_options train = read_options();
  for (size_t i = 0; operands[i]; i++) cli_check_distinct(output, operands[i]);
  TRY(check_output(err));
  dendra_table_options reading = table_options();

  dendra_table *table;
  TRY(dendra_table_read_files(operands, cli_count(operands), &reading, &table, err));
  dendra_model *model;
  dendra_status status = dendra_train(table, &train, &model, err);
  if (status == DENDRA_OK) status = monitor_progress(&reading.monitor, 1, err);
  if (status == DENDRA_OK) status = dendra_model_save(model, output, err);
  if (status == DENDRA_OK) report(model, dendra_table_rows(table).count);
  dendra_model_free(model);
  dendra_table_free(table);
  return status;
}

const cli_command train_command = {.name = "train",
                                   .usage = "DATA.csv... -o MODEL.json [OPTION...]",
                                   .summary = "Learn a model from a table of labelled rows",
                                   .least_operands = 1,
                                   .most_operands = SIZE_MAX,
                                   .options = options,
                                   .run = run};
