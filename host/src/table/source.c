#include "table/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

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
  struct stat about;
  if (s->descriptor < 0 || fstat(s->descriptor, &about) != 0) return fail_reading(err);
  // zlib waits until its buffer is full, which would hold back a live pipe's rows.
  if (!S_ISREG(about.st_mode)) return DENDRA_OK;
  if (!(s->file = gzdopen(s->descriptor, "r"))) return fail_memory(err);
  s->descriptor = -1;
  return DENDRA_OK;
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

static dendra_status read_file(source *s, char *fresh, size_t wanted, size_t *got,
                               dendra_error *err) {
  TRY(monitor_progress(&s->monitor, 0, err));
  *got = gzfread(fresh, 1, wanted, s->file);
  int trouble;
  gzerror(s->file, &trouble);
  s->unread.final = *got < wanted;
  if (trouble == Z_ERRNO) return fail_reading(err);
  return trouble ? fail(err, DENDRA_EFORMAT, "the gzip file is damaged or cut short") : DENDRA_OK;
}

static dendra_status read_pipe(source *s, char *fresh, size_t wanted, size_t *got,
                               dendra_error *err) {
  while (*got < wanted && !s->unread.final) {
    TRY(monitor_progress(&s->monitor, 0, err));
    struct pollfd input = {.fd = s->descriptor, .events = POLLIN};
    int ready = poll(&input, 1, *got ? 0 : CANCEL_CHECK_MS);
    if (ready == 0 && *got) break;
    if (ready == 0) continue;
    ssize_t count = ready < 0 ? -1 : read(s->descriptor, fresh + *got, wanted - *got);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count < 0) return fail_reading(err);
    *got += (size_t)count;
    s->unread.final = count == 0;
  }
  return DENDRA_OK;
}

static void let_go(source *s) {
  if (s->descriptor >= 0) close(s->descriptor);
  if (s->file) gzclose(s->file);
  s->descriptor = -1;
  s->file = NULL;
}

dendra_status source_read(source *s, size_t wanted, dendra_error *err) {
  TRY(make_room(s, wanted, err));
  char *fresh = s->bytes + (s->unread.end - s->bytes);
  size_t got = 0;
  dendra_status status = (s->file ? read_file : read_pipe)(s, fresh, wanted, &got, err);
  fresh[got] = '\0';
  s->unread.end = fresh + got;
  if (s->unread.final) let_go(s); // training may be given more files than can be open at once
  return status;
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
  let_go(s);
  free(s->name);
  free(s->bytes);
}
