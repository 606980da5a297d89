// Picks the command and turns its result into the exit status.
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const cli_command *const commands[] = {
    &train_command,  &predict_command, &eval_command,     &calibrate_command,
    &learn_command,  &bench_command,   &info_command,     &plot_command,
    &export_command, &devices_command, &selftest_command, NULL};

static void print_help(FILE *file) {
  fputs("Usage: dendra COMMAND [OPTION...]\n"
        "Train dendritic classifiers, and run them on a CPU, in simulation or on an FPGA.\n\n",
        file);
  for (const cli_command *const *command = commands; *command; command++)
    fprintf(file, "  %-9s %s\n", (*command)->name, (*command)->summary);
  fputs("\n'dendra COMMAND --help' lists a command's options; 'dendra --version' the version.\n",
        file);
}

static dendra_status run_command(int argc, const char **argv, dendra_error *err) {
  for (const cli_command *const *command = commands; *command; command++) {
    if (strcmp(argv[0], (*command)->name) != 0) continue;
    return (*command)->run(cli_parse(*command, argc, argv), err);
  }
  cli_usage_error("'%s' is not a command", argv[0]);
}

static bool asks_for_help(const char *word) {
  return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
}

int main(int argc, const char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return CLI_BAD_USAGE;
  }
  cli_catch_signals();
  dendra_error err;
  dendra_status status = DENDRA_OK;
  if (!strcmp(argv[1], "--version")) printf("dendra %s\n", dendra_version());
  else if (!asks_for_help(argv[1])) status = run_command(argc - 1, argv + 1, &err);
  else if (argc > 2) status = run_command(2, (const char *[]){argv[2], "--help", NULL}, &err);
  else print_help(stdout);

  if (status == DENDRA_OK) status = cli_flush(&err);
  cli_obey_signal();
  if (status == DENDRA_OK) return EXIT_SUCCESS;
  cli_note("%s", err.message);
  return EXIT_FAILURE;
}
