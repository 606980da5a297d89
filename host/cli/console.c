// Standard output, notes, the progress bar and signals.
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "support/text.h"

enum { NO_BAR = -1 };

static volatile sig_atomic_t caught;
static int shown_percent = NO_BAR;

// Ctrl-C also ends the reader of our output, and the SIGPIPE that follows must not replace it.
static void remember(int number) {
  if (!caught || caught == SIGPIPE) caught = number;
}

// A signal only cancels the work, so that the board is released and no temporary file stays.
// A second Ctrl-C ends the program at once.
void cli_catch_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction inherited, action = {.sa_handler = remember};
    sigfillset(&action.sa_mask);
    if (numbers[i] == SIGINT) action.sa_flags = SA_RESETHAND;
    sigaction(numbers[i], NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(numbers[i], &action, NULL);
  }
  signal(SIGXFSZ, SIG_IGN); // the write fails instead, as on a full disk
}

static void erase_bar(void) {
  if (shown_percent != NO_BAR) fputs("\r\033[K", stderr);
  shown_percent = NO_BAR;
}

void cli_obey_signal(void) {
  erase_bar();
  if (!caught) return;
  signal(caught, SIG_DFL);
  raise(caught);
}

void cli_note(const char *format, ...) {
  char raw[2 * sizeof(dendra_error)], line[sizeof raw];
  va_list args;
  va_start(args, format);
  vsnprintf(raw, sizeof raw, format, args);
  va_end(args);
  text_printable(line, sizeof line, raw);
  erase_bar();
  fprintf(stderr, "dendra: %s\n", line);
}

static void draw_bar(const char *activity, int percent) {
  static const char full[] = "##############################";
  int width = (int)strlen(full);
  fprintf(stderr, "\r%s [%-*.*s] %3d%%", activity, width, width * percent / 100, full, percent);
  shown_percent = percent;
}

static int on_progress(void *activity, double done) {
  int percent = (int)(100 * done);
  if (activity && percent != shown_percent) draw_bar(activity, percent);
  return caught;
}

static void on_note(void *activity, const char *text) {
  (void)activity;
  cli_note("%s", text);
}

dendra_monitor cli_monitor(const char *activity) {
  return (dendra_monitor){on_progress, on_note, isatty(STDERR_FILENO) ? (void *)activity : NULL};
}

static dendra_status fail_writing(dendra_error *err) {
  return fail(err, DENDRA_EIO, "standard output: cannot write: %s", strerror(errno));
}

dendra_status cli_flush(dendra_error *err) {
  return fflush(stdout) == 0 && !ferror(stdout) ? DENDRA_OK : fail_writing(err);
}

dendra_status cli_write(const char *bytes, size_t size, dendra_error *err) {
  TRY(cli_flush(err));
  for (size_t done = 0; done < size;) {
    ssize_t count = write(STDOUT_FILENO, bytes + done, size - done);
    if (count < 0) return fail_writing(err);
    done += (size_t)count;
    if (caught && done < size) return fail(err, DENDRA_ECANCELLED, "cancelled");
  }
  return DENDRA_OK;
}
