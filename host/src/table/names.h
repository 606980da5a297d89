// Finding columns by name.
#pragma once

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
