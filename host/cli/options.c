// The command line: popt splits it, and the values are checked here.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"

static char invocation[32] = "dendra";
static poptContext context; // owns the operands, so it lasts as long as the program

void cli_usage_error(const char *format, ...) {
  dendra_error problem;
  va_list args;
  va_start(args, format);
  vsnprintf(problem.message, sizeof problem.message, format, args);
  va_end(args);
  cli_note("%s; see '%s --help'", problem.message, invocation);
  exit(CLI_BAD_USAGE);
}

__attribute__((noreturn)) static void answer_help(const cli_command *command) {
  poptSetOtherOptionHelp(context, command->usage);
  poptPrintHelp(context, stdout, 0);
  printf("\n%s.\n", command->summary);
  exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

const char *const *cli_parse(const cli_command *command, int argc, const char **argv) {
  enum { HELP = 1 };
  static struct poptOption help[] = {{"help", 'h', POPT_ARG_NONE, NULL, HELP, "show this", NULL},
                                     POPT_TABLEEND};
  static struct poptOption options[] = {{.argInfo = POPT_ARG_INCLUDE_TABLE, .arg = help},
                                        {.argInfo = POPT_ARG_INCLUDE_TABLE, .arg = help},
                                        POPT_TABLEEND};
  options[0].arg = command->options;
  snprintf(invocation, sizeof invocation, "dendra %s", command->name);
  argv[0] = invocation;
  context = poptGetContext(NULL, argc, argv, command->options ? options : help, 0);
  int result = poptGetNextOpt(context);
  if (result == HELP) answer_help(command);
  if (result < -1) cli_usage_error("%s: %s", poptBadOption(context, 0), poptStrerror(result));

  static const char *const none[] = {NULL};
  const char *const *operands = poptGetArgs(context);
  size_t count = cli_count(operands);
  if (count > command->most_operands)
    cli_usage_error("'%s' is one argument too many", operands[command->most_operands]);
  if (count < command->least_operands) cli_usage_error("expected %s", command->usage);
  return operands ? operands : none;
}

size_t cli_count(const char *const *list) {
  size_t count = 0;
  while (list && list[count]) count++;
  return count;
}

uint64_t cli_integer(const char *option, const char *text, uint64_t least, uint64_t most,
                     uint64_t absent) {
  if (!text) return absent;
  char *end;
  errno = 0;
  uint64_t value = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
    cli_usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
                    least, most, text);
  return value;
}

double cli_real(const char *option, const char *text, double least, double most, double absent) {
  if (!text) return absent;
  char *end;
  double value = strtod(text, &end);
  if (end == text || *end || !(value >= least && value <= most))
    cli_usage_error("%s takes a number from %g to %g, not '%s'", option, least, most, text);
  return value;
}

void cli_check_choice(const char *option, const char *text, const char *(*names)(size_t)) {
  if (!text) return;
  char choices[CLI_NAME_BYTES] = "";
  for (size_t i = 0; names(i); i++) {
    if (!strcmp(text, names(i))) return;
    size_t used = strlen(choices);
    snprintf(choices + used, sizeof choices - used, "%s%s", i ? ", " : "", names(i));
  }
  cli_usage_error("%s takes one of %s, not '%s'", option, choices, text);
}

void cli_check_distinct(const char *output, const char *input) {
  struct stat written, read;
  if (!output || !input || stat(output, &written) != 0 || !S_ISREG(written.st_mode)) return;
  if (stat(strcmp(input, "-") != 0 ? input : "/dev/stdin", &read) != 0) return;
  if (written.st_dev == read.st_dev && written.st_ino == read.st_ino)
    cli_usage_error("%s is both an input and the output", output);
}
