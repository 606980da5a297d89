#include "support/error.h"

#include "support/text.h"

const char *dendra_version(void) { return DENDRA_VERSION; }

const char *dendra_status_name(dendra_status status) {
  static const char *const names[] = {"ok",           "invalid argument", "out of memory",
                                      "file error",   "malformed input",  "past a limit",
                                      "device fault", "timed out",        "cancelled"};
  return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

static void write_line(dendra_error *line, const char *format, va_list args) {
  char raw[sizeof line->message];
  text_vformat(raw, sizeof raw, format, args);
  text_printable(line->message, sizeof line->message, raw);
}

void error_write(dendra_error *err, const char *format, ...) {
  if (!err) return;
  va_list args;
  va_start(args, format);
  write_line(err, format, args);
  va_end(args);
}

void error_prefix(dendra_error *err, const char *place) {
  if (err) error_write(err, "%s: %s", place, err->message);
}

void monitor_note(const dendra_monitor *monitor, const char *format, ...) {
  if (!monitor->note) return;
  dendra_error line;
  va_list args;
  va_start(args, format);
  write_line(&line, format, args);
  va_end(args);
  monitor->note(monitor->user, line.message);
}

dendra_status monitor_progress(const dendra_monitor *monitor, double done, dendra_error *err) {
  if (monitor->progress && monitor->progress(monitor->user, done))
    return fail(err, DENDRA_ECANCELLED, "cancelled");
  return DENDRA_OK;
}
