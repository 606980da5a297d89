// Whole files.
#pragma once

#include <limits.h>

#include "dendra.h"

// A file that takes the place of another once it is complete.
typedef struct {
  char path[PATH_MAX + 32]; // where to write
  char target[PATH_MAX];
  bool in_place; // a device, a pipe or an open descriptor has no draft
} file_draft;

dendra_status file_draft_begin(const char *path, file_draft *draft, dendra_error *err);
// Puts the draft in place if the status is good, and otherwise removes it and passes the status on.
dendra_status file_draft_end(const file_draft *draft, dendra_status status, dendra_error *err);

// The error for a write that failed with this errno.
dendra_status file_fail_writing(const char *path, int cause, dendra_error *err);

// Replaces the file whole or leaves it as it was. A device or a pipe is appended to.
dendra_status file_replace(const char *path, const void *bytes, size_t size, dendra_error *err);
// Reads a file of at most `limit` bytes. The caller frees *bytes.
dendra_status file_read(const char *path, size_t limit, char **bytes, size_t *size,
                        dendra_error *err);
