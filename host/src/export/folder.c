// The files of an export only work together, so all are written aside before any is moved in.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "export/export.h"
#include "support/error.h"
#include "support/file.h"

typedef struct {
  char text[PATH_MAX + NAME_MAX]; // so the system refuses a long path before this can cut it
} file_path;

static file_path path_in(const char *folder, const char *name) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%.*s/%s", PATH_MAX, folder, name);
  return path;
}

// Each of these returns 0 or an errno value.
static int write_aside(const export_file *contents, const char *aside) {
  FILE *file = fopen(path_in(aside, contents->name).text, "wxe");
  if (!file) return errno;
  fwrite(contents->text, 1, contents->size, file);
  int cause = fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 ? errno : 0;
  if (fclose(file) != 0 && !cause) cause = errno;
  return cause;
}

static int check_replaceable(const char *path) {
  struct stat old;
  if (stat(path, &old) != 0) return 0;
  if (S_ISDIR(old.st_mode)) return EISDIR;
  return access(path, W_OK) == 0 ? 0 : errno;
}

static dendra_status write_and_move(const export_job *job, const char *aside, const char *folder,
                                    dendra_error *err) {
  for (size_t i = 0; i < job->file_count; i++) {
    file_path target = path_in(folder, job->files[i].name);
    int cause = check_replaceable(target.text);
    if (!cause) cause = write_aside(&job->files[i], aside);
    if (cause) return file_fail_writing(target.text, cause, err);
  }
  for (size_t i = 0; i < job->file_count; i++) {
    file_path target = path_in(folder, job->files[i].name);
    if (rename(path_in(aside, job->files[i].name).text, target.text) != 0)
      return file_fail_writing(target.text, errno, err);
  }
  return DENDRA_OK;
}

static dendra_status fill_folder(const export_job *job, const char *folder, dendra_error *err) {
  file_path aside = path_in(folder, ".dendra-XXXXXX");
  if (!mkdtemp(aside.text)) return file_fail_writing(folder, errno, err);
  dendra_status status = write_and_move(job, aside.text, folder, err);
  for (size_t i = 0; i < job->file_count; i++) unlink(path_in(aside.text, job->files[i].name).text);
  rmdir(aside.text);
  return status;
}

dendra_status export_write_folder(const export_job *job, const char *folder, dendra_error *err) {
  bool made = mkdir(folder, ACCESSPERMS) == 0;
  if (!made && errno != EEXIST) return file_fail_writing(folder, errno, err);
  dendra_status status = fill_folder(job, folder, err);
  if (status != DENDRA_OK && made) rmdir(folder);
  return status;
}
