#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

enum { MOST_LATENCY_MS = 255, MOST_BAUD_ERROR = 50 };

static bus_settings chosen = {.seed = 1,
                              .unplug_after = NEVER,
                              .reset_after = NEVER,
                              .stall_after = NEVER,
                              .unplug_at = NEVER,
                              .fail_at = NEVER};

static const struct poptOption options[] = {
    {"error-rate", 0, POPT_ARG_DOUBLE, &chosen.error_rate, 0,
     "the chance that a byte is damaged or lost", "R"},
    {"double-rate", 0, POPT_ARG_DOUBLE, &chosen.double_rate, 0,
     "the chance that a byte arrives twice", "R"},
    {"seed", 0, POPT_ARG_LONGLONG, &chosen.seed, 0, "choose other random faults", "N"},
    {"unplug-after", 0, POPT_ARG_LONGLONG, &chosen.unplug_after, 0,
     "unplug the board once it has been sent this much", "BYTES"},
    {"reset-after", 0, POPT_ARG_LONGLONG, &chosen.reset_after, 0,
     "restart the FPGA, which loses its weights", "BYTES"},
    {"stall-after", 0, POPT_ARG_LONGLONG, &chosen.stall_after, 0, "stall the host for 100 ms",
     "BYTES"},
    {"unplug-at", 0, POPT_ARG_LONGLONG, &chosen.unplug_at, 0,
     "unplug the board at this USB transfer, from 0", "N"},
    {"fail-at", 0, POPT_ARG_LONGLONG, &chosen.fail_at, 0, "fail this USB transfer, from 0", "N"},
    {"replug", 0, POPT_ARG_NONE, &chosen.replug, 0,
     "plug the board in again when a program next looks for it", NULL},
    {"baud-error", 0, POPT_ARG_DOUBLE, &chosen.baud_error, 0, "run the chip's UART fast or slow",
     "PERCENT"},
    {"glitches", 0, POPT_ARG_NONE, &chosen.glitches, 0, "put spikes on the FPGA's idle RX pin",
     NULL},
    {"fifo-gaps", 0, POPT_ARG_NONE, &chosen.fifo_gaps, 0,
     "raise TXE# and RXF# at every offset of a burst in turn", NULL},
    {"latency", 0, POPT_ARG_INT, &chosen.latency_ms, 0,
     "fix the latency timer, whatever the host asks for", "MS"},
    {"blank", 0, POPT_ARG_NONE, &chosen.blank, 0, "leave the FPGA without a bitstream", NULL},
    {"no-permission", 0, POPT_ARG_NONE, &chosen.no_permission, 0,
     "refuse access, as without the udev rule", NULL},
    {"beside", 0, POPT_ARG_STRING, &chosen.beside, 0, "plug in another device first",
     "twin|locked|stranger"},
    {"report", 0, POPT_ARG_STRING, &chosen.report, 0, "write what the bus saw, as JSON", "FILE"},
    POPT_AUTOHELP POPT_TABLEEND};

__attribute__((noreturn)) static void refuse(const char *subject, const char *problem) {
  fprintf(stderr, "virtual-board: %s: %s\n", subject, problem);
  exit(BAD_USAGE);
}

static void check_range(const char *option, double value, double least, double most) {
  if (!(value >= least && value <= most)) refuse(option, "out of range");
}

static void check_settings(void) {
  check_range("--error-rate", chosen.error_rate, 0, 1);
  check_range("--double-rate", chosen.double_rate, 0, 1);
  check_range("--baud-error", chosen.baud_error, -MOST_BAUD_ERROR, MOST_BAUD_ERROR);
  check_range("--latency", chosen.latency_ms, 0, MOST_LATENCY_MS);
  const char *beside = chosen.beside;
  if (beside && strcmp(beside, "twin") != 0 && strcmp(beside, "locked") != 0 &&
      strcmp(beside, "stranger") != 0)
    refuse("--beside", "takes twin, locked or stranger");
}

bus_settings settings_parse(int argc, char **argv) {
  int own = 1;
  while (own < argc && strcmp(argv[own], "--") != 0) own++;
  argv[0] = "virtual-board";
  poptContext context = poptGetContext(NULL, own, (const char **)argv, options, 0);
  poptSetOtherOptionHelp(context, "BOARD [OPTION...] -- COMMAND...");
  int result = poptGetNextOpt(context);
  if (result < -1) refuse(poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(result));
  if (!poptGetArg(context) || poptPeekArg(context) || own + 1 >= argc)
    refuse("usage", "BOARD [OPTION...] -- COMMAND...");
  poptFreeContext(context);
  check_settings();
  chosen.board = argv[1];
  chosen.command = argv + own + 1;
  return chosen;
}
