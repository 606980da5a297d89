#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"
#include "support/grow.h"

// Each of these returns 0 or an errno value.
static int write_and_close(FILE *file, const void *bytes, size_t size, bool durable) {
  bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                 (!durable || fsync(fileno(file)) == 0);
  int cause = written ? 0 : errno;
  return fclose(file) != 0 && written ? errno : cause;
}

static int write_in_place(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "we");
  return file ? write_and_close(file, bytes, size, false) : errno;
}

static int write_and_rename(const char *path, const struct stat *old, const void *bytes,
                            size_t size) {
  if (old && access(path, W_OK) != 0) return errno;
  const char *slash = strrchr(path, '/');
  int folder_length = slash ? (int)(slash - path) + 1 : 0;
  char temporary[PATH_MAX + 32];
  snprintf(temporary, sizeof temporary, "%.*s.dendra-%08x", folder_length, path, arc4random());
  FILE *file = fopen(temporary, "wxe");
  if (!file) return errno;
  if (old) fchmod(fileno(file), old->st_mode & ACCESSPERMS);
  int cause = write_and_close(file, bytes, size, true);
  if (!cause && rename(temporary, path) != 0) cause = errno;
  if (cause) unlink(temporary);
  return cause;
}

dendra_status file_replace(const char *path, const void *bytes, size_t size, dendra_error *err) {
  struct stat old;
  char target[PATH_MAX]; // of a symbolic link, which must survive
  int cause;
  if (stat(path, &old) != 0) cause = write_and_rename(path, NULL, bytes, size);
  else if (!S_ISREG(old.st_mode)) cause = write_in_place(path, bytes, size);
  else cause = realpath(path, target) ? write_and_rename(target, &old, bytes, size) : errno;
  return cause ? fail(err, DENDRA_EIO, "%s: cannot write: %s", path, strerror(cause)) : DENDRA_OK;
}

// A regular file is read in one piece; a pipe's size is not known beforehand.
static int read_all(FILE *file, size_t limit, char **bytes, size_t *size) {
  struct stat about;
  if (fstat(fileno(file), &about) != 0) return errno;
  for (size_t room = 0, known = (size_t)about.st_size; known <= limit; known = *size) {
    if (ferror(file)) return errno;
    if (feof(file)) return 0;
    if (!GROW(*bytes, room, known + BUFSIZ)) return ENOMEM;
    *size += fread(*bytes + *size, 1, room - *size, file);
  }
  return EFBIG;
}

dendra_status file_read(const char *path, size_t limit, char **bytes, size_t *size,
                        dendra_error *err) {
  *bytes = NULL;
  *size = 0;
  FILE *file = fopen(path, "re");
  int cause = file ? read_all(file, limit, bytes, size) : errno;
  if (file) fclose(file);
  if (!cause) return DENDRA_OK;
  free(*bytes);
  *bytes = NULL;
  if (cause == EFBIG)
    return fail(err, DENDRA_ELIMIT, "%s: larger than the limit of %zu bytes", path, limit);
  return fail(err, DENDRA_EIO, "%s: cannot read: %s", path, strerror(cause));
}
