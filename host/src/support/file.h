// Whole files.
#pragma once

#include "dendra.h"

// Replaces the file whole or leaves it as it was. A device or a pipe is written in place.
dendra_status file_replace(const char *path, const void *bytes, size_t size, dendra_error *err);
// Reads a file of at most `limit` bytes. The caller frees *bytes.
dendra_status file_read(const char *path, size_t limit, char **bytes, size_t *size,
                        dendra_error *err);
