#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "support/error.h"
#include "support/grow.h"
#include "support/text.h"

enum { CANCEL_CHECK_MS = 100 };

static dendra_status fail_reading(dendra_error *err) {
  return fail(err, DENDRA_EIO, "cannot read: %s", strerror(errno));
}

dendra_status source_open(source *s, const char *path, dendra_monitor monitor, dendra_error *err) {
  *s = (source){.descriptor = -1, .monitor = monitor};
  if (!path) return fail(err, DENDRA_EINVAL, "a table needs a path");
  bool piped = !strcmp(path, "-");
  s->name = strdup(piped ? "standard input" : path);
  s->bytes = calloc(1, 1);
  if (!s->name || !s->bytes) return fail_memory(err);
  s->unread = (cursor){.at = s->bytes, .end = s->bytes, .line = 1};
  s->descriptor =
      piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
  return s->descriptor < 0 ? fail_reading(err) : DENDRA_OK;
}

static dendra_status make_room(source *s, size_t wanted, dendra_error *err) {
  size_t pending = (size_t)(s->unread.end - s->unread.at);
  size_t kept = s->keeps_all ? (size_t)(s->unread.at - s->bytes) : 0;
  if (pending > MOST_ROW_BYTES)
    return fail(err, DENDRA_ELIMIT, "line %zu: the row is longer than the limit of %d MiB",
                s->unread.line, MOST_ROW_BYTES >> 20);
  if (!s->keeps_all) memmove(s->bytes, s->unread.at, pending + 1);
  bool grown = GROW(s->bytes, s->room, kept + pending + wanted + 1);
  s->unread.at = s->bytes + kept;
  s->unread.end = s->unread.at + pending;
  return grown ? DENDRA_OK : fail_memory(err);
}

dendra_status source_read(source *s, size_t wanted, dendra_error *err) {
  TRY(make_room(s, wanted, err));
  char *fresh = s->bytes + (s->unread.end - s->bytes);
  for (size_t got = 0; got < wanted && !s->unread.final;) {
    TRY(monitor_progress(&s->monitor, 0, err));
    struct pollfd input = {.fd = s->descriptor, .events = POLLIN};
    int ready = poll(&input, 1, got ? 0 : CANCEL_CHECK_MS);
    if (ready == 0 && got) break;
    if (ready == 0) continue;
    ssize_t count = ready < 0 ? -1 : read(s->descriptor, fresh + got, wanted - got);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count < 0) return fail_reading(err);
    got += (size_t)count;
    fresh[got] = '\0';
    s->unread.end = fresh + got;
    s->unread.final = count == 0;
  }
  return DENDRA_OK;
}

void source_note(const source *s, const char *format, ...) {
  dendra_error line;
  va_list args;
  va_start(args, format);
  text_vformat(line.message, sizeof line.message, format, args);
  va_end(args);
  monitor_note(&s->monitor, "%s: %s", s->name, line.message);
}

dendra_status source_blame(const source *s, dendra_status status, dendra_error *err) {
  if (status != DENDRA_OK && s->name) error_prefix(err, s->name);
  return status;
}

void source_close(source *s) {
  if (s->descriptor >= 0) close(s->descriptor);
  free(s->name);
  free(s->bytes);
}
