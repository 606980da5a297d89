// Reporting to the caller: failures, notes and progress.
#pragma once

#include "dendra.h"

// Writes the message as one printable line, whatever text from the user it quotes.
__attribute__((format(printf, 2, 3))) void error_write(dendra_error *err, const char *format, ...);
// Puts a place, such as a file name, and a colon before the message.
void error_prefix(dendra_error *err, const char *place);

// A macro, so that analysers see which status comes back.
#define fail(err, status, ...) (error_write(err, __VA_ARGS__), (status))
#define fail_memory(err) fail(err, DENDRA_ENOMEM, "out of memory")

// Returns early on failure; for functions that hold nothing to release.
#define TRY(call)                                                                                  \
  do {                                                                                             \
    dendra_status tried = (call);                                                                  \
    if (tried != DENDRA_OK) return tried;                                                          \
  } while (0)

__attribute__((format(printf, 2, 3))) void monitor_note(const dendra_monitor *monitor,
                                                        const char *format, ...);
// DENDRA_ECANCELLED when the caller asks to stop.
dendra_status monitor_progress(const dendra_monitor *monitor, double done, dendra_error *err);
