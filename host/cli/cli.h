// What the commands share. Each command is one cmd_*.c file that defines a cli_command.
#pragma once

#include <popt.h>
#include <stdio.h>

#include "dendra.h"
#include "support/error.h"

enum { CLI_BAD_USAGE = 2 }; // the exit status
#define CLI_MOST_REJECT 0.99

// main parses the options, answers --help, counts the operands and prints a failure of run.
typedef struct {
  const char *name, *usage, *summary;
  size_t least_operands, most_operands;
  struct poptOption *options;                                           // may be NULL
  dendra_status (*run)(const char *const *operands, dendra_error *err); // operands end with NULL
} cli_command;

extern const cli_command train_command, predict_command, eval_command, bench_command, info_command,
    plot_command, export_command, calibrate_command, devices_command, learn_command,
    selftest_command;

// ---- options.c: each of these ends the program with status 2 on bad usage ----

// Gives the operands, which end with NULL.
const char *const *cli_parse(const cli_command *command, int argc, const char **argv);
// The length of a list that ends with NULL, or is NULL.
size_t cli_count(const char *const *list);
__attribute__((format(printf, 1, 2), noreturn)) void cli_usage_error(const char *format, ...);
// An option's value, or `absent` when text is NULL.
uint64_t cli_integer(const char *option, const char *text, uint64_t least, uint64_t most,
                     uint64_t absent);
double cli_real(const char *option, const char *text, double least, double most, double absent);
// Checks that text, unless NULL, is among names(0), names(1) and so on.
void cli_check_choice(const char *option, const char *text, const char *(*names)(size_t));
// Refuses to write over a file that the command reads.
void cli_check_distinct(const char *output, const char *input);

// ---- console.c ----

void cli_catch_signals(void);
// Ends the program by the signal that interrupted it, if one did.
void cli_obey_signal(void);
// Prints notes and cancels on Ctrl-C. With an activity, it also draws a bar on a terminal.
dendra_monitor cli_monitor(const char *activity);
// One line on standard error, safe whatever text it quotes.
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);
// Fails when anything written to standard output was lost.
dendra_status cli_flush(dendra_error *err);
// Writes a block to standard output at once. Unlike fwrite, a signal ends its wait for a full pipe.
dendra_status cli_write(const char *bytes, size_t size, dendra_error *err);

// ---- output.c ----

enum { CLI_NAME_BYTES = 256 };
typedef struct {
  char text[CLI_NAME_BYTES];
  int width; // in terminal columns
} cli_name;

// The user's text as a terminal may show it.
cli_name cli_printable(const char *text);
// Writes text as one CSV cell that neither a spreadsheet nor a terminal will execute.
void cli_write_cell(FILE *file, const char *prefix, const char *text);
// Prints a Jansson value and releases it; NULL means that building it ran out of memory.
struct json_t;
dendra_status cli_print_json(struct json_t *value, dendra_error *err);

// ---- job.c: a model loaded on a device, and a table to run through it ----

typedef struct {
  dendra_model *model;
  dendra_model_info info;
  dendra_reader *reader;
  dendra_device *device;
  const char *data_path, *device_name;
  unsigned threads;
} cli_job;

extern struct poptOption cli_device_options[]; // --device, --threads and --waveform
#define CLI_DEVICE_OPTIONS                                                                         \
  { NULL, 0, POPT_ARG_INCLUDE_TABLE, cli_device_options, 0, NULL, NULL }

// Opens operands MODEL.json and DATA.csv, and calls work.
dendra_status cli_run_job(const char *const *operands, dendra_table_options table,
                          dendra_status (*work)(const cli_job *job, dendra_error *err),
                          dendra_error *err);

// ---- smoothing.c ----

extern struct poptOption cli_smooth_options[];
#define CLI_SMOOTH_OPTIONS                                                                         \
  { NULL, 0, POPT_ARG_INCLUDE_TABLE, cli_smooth_options, 0, NULL, NULL }

// Its span is 1 without --smooth.
dendra_smoother cli_smoother(const cli_job *job);
// Smooths the answers of successive windows in place.
void cli_smooth(dendra_smoother *smoother, const uint64_t *starts, dendra_answer *answers,
                size_t count);
