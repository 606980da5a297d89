// A table's bytes as they arrive from a file or a pipe.
#pragma once

#include <string.h>

#include "dendra.h"

enum { MOST_ROW_BYTES = 16 << 20 };

// A place in the text. Unless the text is final, its last line may be incomplete.
typedef struct {
  const char *at, *end;
  bool final;
  size_t line; // that `at` is on
} cursor;

// The line's CR or LF, or else a NUL.
static inline const char *cursor_line_end(const cursor *text) {
  return text->at + strcspn(text->at, "\r\n");
}

static inline void cursor_pass_line(cursor *text, const char *line_end) {
  text->at = line_end + (line_end[0] != '\0') + (line_end[0] == '\r' && line_end[1] == '\n');
  text->line++;
}

static inline const char *after_byte_order_mark(const char *text) {
  return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? text + 3 : text;
}

// Refuses, by its name, a format that is no table of text.
dendra_status foreign_refuse(const cursor *text, dendra_error *err);

typedef struct {
  char *name;            // for messages
  int descriptor;        // of a pipe or a terminal, or else -1
  struct gzFile_s *file; // a regular file, which may be compressed
  bool keeps_all;        // passed text stays in memory, to be read again
  char *bytes;           // ends with a NUL
  size_t room;
  cursor unread;
  dendra_monitor monitor;
} source;

// Call source_close whatever this returns.
dendra_status source_open(source *s, const char *path, dendra_monitor monitor, dendra_error *err);
// Waits for one more byte or the end, then takes up to `wanted` of those that are ready.
// Only s->unread stays valid.
dendra_status source_read(source *s, size_t wanted, dendra_error *err);
// A note for the user, after the source's name.
__attribute__((format(printf, 2, 3))) void source_note(const source *s, const char *format, ...);
// Puts the source's name before the message of a failure.
dendra_status source_blame(const source *s, dendra_status status, dendra_error *err);
void source_close(source *s);
