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

dendra_status file_fail_writing(const char *path, int cause, dendra_error *err) {
  return fail(err, DENDRA_EIO, "%s: cannot write: %s", path, strerror(cause));
}

// Such a name stands for a file that the shell has opened, perhaps to append to.
static bool names_a_descriptor(const char *path) {
  static const char *const prefixes[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/", NULL};
  for (const char *const *prefix = prefixes; *prefix; prefix++)
    if (!strncmp(path, *prefix, strlen(*prefix))) return true;
  return false;
}

// Returns 0 or an errno value.
static int create_draft(file_draft *draft, const struct stat *old) {
  if (old && access(draft->target, W_OK) != 0) return errno;
  const char *slash = strrchr(draft->target, '/');
  int folder_length = slash ? (int)(slash - draft->target) + 1 : 0;
  snprintf(draft->path, sizeof draft->path, "%.*s.dendra-%08x", folder_length, draft->target,
           arc4random());
  int descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (descriptor < 0) return errno;
  if (old) fchmod(descriptor, old->st_mode & ACCESSPERMS);
  close(descriptor);
  return 0;
}

dendra_status file_draft_begin(const char *path, file_draft *draft, dendra_error *err) {
  struct stat old;
  if (strlen(path) >= sizeof draft->target) return file_fail_writing(path, ENAMETOOLONG, err);
  bool exists = stat(path, &old) == 0;
  draft->in_place = exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path));
  snprintf(draft->path, sizeof draft->path, "%s", path);
  snprintf(draft->target, sizeof draft->target, "%s", path);
  if (draft->in_place) return DENDRA_OK;
  // A symbolic link must survive.
  int cause =
      exists && !realpath(path, draft->target) ? errno : create_draft(draft, exists ? &old : NULL);
  return cause ? file_fail_writing(path, cause, err) : DENDRA_OK;
}

dendra_status file_draft_end(const file_draft *draft, dendra_status status, dendra_error *err) {
  if (draft->in_place) return status;
  if (status == DENDRA_OK && rename(draft->path, draft->target) != 0)
    status = file_fail_writing(draft->target, errno, err);
  if (status != DENDRA_OK) unlink(draft->path);
  return status;
}

// Returns 0 or an errno value.
static int write_draft(const file_draft *draft, const void *bytes, size_t size) {
  FILE *file = fopen(draft->path, "ae");
  if (!file) return errno;
  bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                 (draft->in_place || fsync(fileno(file)) == 0);
  int cause = written ? 0 : errno;
  return fclose(file) != 0 && written ? errno : cause;
}

dendra_status file_replace(const char *path, const void *bytes, size_t size, dendra_error *err) {
  file_draft draft;
  TRY(file_draft_begin(path, &draft, err));
  int cause = write_draft(&draft, bytes, size);
  return file_draft_end(&draft, cause ? file_fail_writing(path, cause, err) : DENDRA_OK, err);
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
