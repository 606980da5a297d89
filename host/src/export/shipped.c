#include "export/shipped.h"

#include <string.h>

static const shipped_file files[] = {
#include "shipped.inc"
};
enum { FILE_COUNT = sizeof files / sizeof *files, NAME_ROOM = 64 };
_Static_assert((int)FILE_COUNT <= (int)SHIPPED_MAX, "a set has room for every file");

const shipped_file *shipped_find(const char *name) {
  for (size_t f = 0; f < FILE_COUNT; f++)
    if (!strcmp(basename(files[f].path), basename(name))) return &files[f];
  return NULL;
}

const shipped_file *shipped_take(shipped_set *set, const char *name) {
  const shipped_file *file = shipped_find(name);
  if (!file || set->taken[file - files]) return NULL;
  set->taken[file - files] = true;
  return file;
}

static const char *next_line(const char *line) { return strchr(line, '\n') + 1; }

static bool starts_with(const char *text, const char *start) {
  return !strncmp(text, start, strlen(start));
}

// Whether the line is the directive with a quoted name, which it then copies.
static bool includes(const char *line, const char *directive, char name[NAME_ROOM]) {
  return starts_with(line, directive) && sscanf(line + strlen(directive), " \"%63[^\"]", name) == 1;
}

void shipped_write_c(export_job *job, shipped_set *set, const char *name) {
  const shipped_file *file = shipped_take(set, name);
  if (!file) return;
  char included[NAME_ROOM];
  for (const char *line = file->text; *line; line = next_line(line))
    if (includes(line, "#include", included)) shipped_write_c(job, set, included);
  emit(job, "\n");
  for (const char *line = file->text; *line; line = next_line(line))
    if (!includes(line, "#include", included) && !starts_with(line, "#pragma once"))
      emit(job, "%.*s", (int)(next_line(line) - line), line);
}

// ---- Verilog ----

#define MODULE_PREFIX "dendra_"

typedef struct {
  export_job *job;
  shipped_set set;
  const shipped_file *waiting[SHIPPED_MAX];
  size_t waiting_count;
  void (*memory)(export_job *, const void *);
  const void *context;
} verilog_writer;

// Whether a module's name starts here. Unless the name stands in a comment, the module is needed.
static bool meets_module(verilog_writer *self, const char *word, bool in_comment) {
  if (!starts_with(word, MODULE_PREFIX)) return false;
  char name[NAME_ROOM];
  snprintf(name, sizeof name, "%.*s.v", (int)strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_"),
           word);
  const shipped_file *file = in_comment ? NULL : shipped_take(&self->set, name);
  if (file) self->waiting[self->waiting_count++] = file;
  return shipped_find(name);
}

static void write_line(verilog_writer *self, const char *line) {
  bool in_comment = false;
  const char *end = next_line(line);
  for (const char *c = line; c < end; c++) {
    in_comment |= starts_with(c, "//");
    if (!meets_module(self, c, in_comment)) continue;
    emit(self->job, "%.*sdendra_model_", (int)(c - line), line);
    line = c + strlen(MODULE_PREFIX);
  }
  emit(self->job, "%.*s", (int)(end - line), line);
}

// The line that ends a conditional block.
static const char *end_of_block(const char *line) {
  for (int depth = 0;; line = next_line(line)) {
    depth += starts_with(line, "`if") - starts_with(line, "`endif");
    if (!depth) return line;
  }
}

// Proofs are left out.
static void write_text(verilog_writer *self, const char *text) {
  char name[NAME_ROOM];
  for (const char *line = text; *line; line = next_line(line)) {
    if (starts_with(line, "`ifdef PROVE_")) {
      line = end_of_block(line);
    } else if (includes(line, "`include", name)) {
      const shipped_file *header = shipped_take(&self->set, name);
      if (header) write_text(self, header->text);
    } else if (memmem(line, (size_t)(next_line(line) - line), "$readmemh", strlen("$readmemh"))) {
      self->memory(self->job, self->context);
    } else {
      write_line(self, line);
    }
  }
}

// A chip maker's cells are unknown to the tools of the others.
static const char *family_macro(const shipped_file *file) {
  if (starts_with(file->path, "rtl/vendor/ice40/")) return "DENDRA_ICE40";
  return starts_with(file->path, "rtl/vendor/ecp5/") ? "DENDRA_ECP5" : NULL;
}

void shipped_write_verilog(export_job *job, const char *user,
                           void (*memory)(export_job *, const void *), const void *context) {
  verilog_writer self = {.job = job, .memory = memory, .context = context};
  for (const char *c = user; *c; c++) meets_module(&self, c, false);
  for (size_t next = 0; next < self.waiting_count; next++) {
    const char *family = family_macro(self.waiting[next]);
    emit(job, "\n");
    if (family) emit(job, "`ifdef %s\n", family);
    write_text(&self, self.waiting[next]->text);
    if (family) emit(job, "`endif\n");
  }
}
