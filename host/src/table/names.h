// Finding columns by name.
#pragma once

#include <limits.h>

#include "table/words.h"

#define NAME_REPEATED (WORD_ABSENT - 1)

typedef struct {
  const char *const *names;
  size_t count;
} name_list;

// Sets found[i] to the column of wanted.names[i], WORD_ABSENT or NAME_REPEATED. Exact names match
// first; the rest may differ in case, or in whether a space, _, . or - stands between words.
dendra_status names_match(name_list columns, name_list wanted, size_t *found, dendra_error *err);
// Explains a result of names_match that is no column.
dendra_status names_refuse(name_list columns, const char *wanted, size_t found, dendra_error *err);
// One column that the user gave by name or, failing that, by its position from 1.
dendra_status names_find(name_list columns, const char *wanted, size_t *column, dendra_error *err);
// Whether the name, in any case, is among the choices, which end with NULL.
bool names_among(const char *name, const char *const *choices);
// The first two that differ only as loosely matched names do, or by a full stop; else two NULLs.
dendra_status names_find_alike(name_list names, const char *alike[2], dendra_error *err);
// Whether it is class, label or target.
bool names_a_label(const char *name);
// The parts of a name are its runs of letters, and a capital after a small letter starts a new one.
typedef struct {
  size_t parts, among; // all of them, and those that are among some choices
  bool ends_among;
} name_parts;
name_parts names_count_parts(const char *name, const char *const *choices);

// The class that a file is named after: idle for logs/idle.csv.gz, and for idle.2.csv.
typedef struct {
  char text[NAME_MAX + 1];
} file_class;
file_class names_file_class(const char *path);
