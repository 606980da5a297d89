// An export's files, in memory. A failure is only recorded, and is reported once they are all done.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "export/export.h"

#define USUAL_NAME "dendra_model"
#define USUAL_MACRO_NAME "DENDRA_MODEL"
enum { USUAL_LENGTH = sizeof USUAL_NAME - 1 };

// A copy from malloc, with the export's names in it.
static char *renamed(const export_job *job, const char *text) {
  char *copy = malloc((strlen(text) / USUAL_LENGTH + 1) * (EXPORT_NAME_MAX + USUAL_LENGTH));
  if (!copy) return NULL;
  char *end = copy;
  while (*text) {
    bool lower = !strncmp(text, USUAL_NAME, USUAL_LENGTH);
    bool upper = !strncmp(text, USUAL_MACRO_NAME, USUAL_LENGTH);
    if (lower || upper) end = stpcpy(end, lower ? job->options.name : job->macro_name);
    else *end++ = *text;
    text += lower || upper ? USUAL_LENGTH : 1;
  }
  *end = '\0';
  return copy;
}

void emit_file(export_job *job, const char *name) {
  export_file *file = &job->files[job->file_count];
  char *own_name = renamed(job, name);
  if (own_name) {
    snprintf(file->name, sizeof file->name, "%s", own_name);
    file->stream = open_memstream(&file->text, &file->size);
  }
  free(own_name);
  if (file->stream) job->file_count++;
  else job->out_of_memory = true;
}

void emit(export_job *job, const char *format, ...) {
  char *own_format = renamed(job, format);
  job->out_of_memory |= !own_format;
  if (!job->out_of_memory) {
    va_list args;
    va_start(args, format);
    vfprintf(job->files[job->file_count - 1].stream, own_format, args);
    va_end(args);
  }
  free(own_format);
}

// Octal escapes end by themselves, and leave no quote, trigraph, directive or end of a comment.
void emit_quoted(export_job *job, const char *text) {
  emit(job, "\"");
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c >= ' ' && *c <= '~' && !strchr("\"\\?*`", *c)) emit(job, "%c", *c);
    else emit(job, "\\%03o", *c);
  }
  emit(job, "\"");
}

char emit_separator(size_t index, size_t count, size_t line) {
  return (index + 1) % line == 0 || index + 1 == count ? '\n' : ' ';
}
