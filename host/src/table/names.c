#include "table/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <uninorm.h>

#include "support/error.h"

// NumPy puts "# " before a header.
static char *loose_key(const char *name) {
  name += strspn(name, "# ");
  size_t size;
  char *key =
      (char *)u8_casefold((const uint8_t *)name, strlen(name) + 1, NULL, UNINORM_NFKC, NULL, &size);
  for (char *gap = key; gap && (gap = strpbrk(gap, " .-"));) *gap = '_';
  return key;
}

static char *exact_key(const char *name) { return strdup(name); }

typedef struct {
  char *(*key_of)(const char *name);
  word_set keys;  // of the wanted names that are still unmatched
  size_t *wanted; // by key: the name that has it, or NAME_REPEATED
} name_index;

static dendra_status index_wanted(name_index *index, name_list wanted, const size_t *found,
                                  dendra_error *err) {
  for (size_t i = 0; i < wanted.count; i++) {
    if (found[i] != WORD_ABSENT) continue;
    char *key = index->key_of(wanted.names[i]);
    if (!key) return fail_memory(err);
    size_t before = index->keys.count, slot;
    dendra_status status = words_add(&index->keys, key, &slot, err);
    free(key);
    TRY(status);
    index->wanted[slot] = slot == before ? i : NAME_REPEATED;
  }
  return DENDRA_OK;
}

static dendra_status match_columns(const name_index *index, name_list columns, bool *taken,
                                   size_t *found, dendra_error *err) {
  for (size_t column = 0; column < columns.count && index->keys.count; column++) {
    if (taken[column]) continue;
    char *key = index->key_of(columns.names[column]);
    if (!key) return fail_memory(err);
    size_t slot = words_find(&index->keys, key);
    free(key);
    if (slot == WORD_ABSENT || index->wanted[slot] == NAME_REPEATED) continue;
    size_t *match = &found[index->wanted[slot]];
    *match = *match == WORD_ABSENT ? column : NAME_REPEATED;
    taken[column] = true;
  }
  return DENDRA_OK;
}

dendra_status names_match(name_list columns, name_list wanted, size_t *found, dendra_error *err) {
  for (size_t i = 0; i < wanted.count; i++) found[i] = WORD_ABSENT;
  bool *taken = calloc(columns.count + 1, sizeof *taken);
  name_index index = {.wanted = calloc(wanted.count + 1, sizeof *index.wanted)};
  dendra_status status = taken && index.wanted ? DENDRA_OK : fail_memory(err);
  for (int round = 0; round < 2 && status == DENDRA_OK; round++) {
    index.key_of = round == 0 ? exact_key : loose_key;
    status = index_wanted(&index, wanted, found, err);
    if (status == DENDRA_OK) status = match_columns(&index, columns, taken, found, err);
    words_free(&index.keys);
  }
  free(index.wanted);
  free(taken);
  return status;
}

dendra_status names_refuse(name_list columns, const char *wanted, size_t found, dendra_error *err) {
  if (found == NAME_REPEATED)
    return fail(err, DENDRA_EFORMAT, "more than one column is named '%.60s'", wanted);
  enum { LIST_BYTES = 160 };
  char list[2 * LIST_BYTES] = "";
  size_t shown = 0;
  for (int used = 0; shown < columns.count && used < LIST_BYTES; shown++)
    used += snprintf(list + used, sizeof list - (size_t)used, "%s%.60s", shown ? ", " : "",
                     columns.names[shown]);
  return fail(err, DENDRA_EFORMAT, "no column is named '%.60s'; there are %s%s", wanted, list,
              shown < columns.count ? ", ..." : "");
}

dendra_status names_find(name_list columns, const char *wanted, size_t *column, dendra_error *err) {
  TRY(names_match(columns, (name_list){&wanted, 1}, column, err));
  char *end;
  size_t position = strtoul(wanted, &end, 10);
  if (*column == WORD_ABSENT && !*end && position >= 1 && position <= columns.count)
    *column = position - 1;
  return *column < columns.count ? DENDRA_OK : names_refuse(columns, wanted, *column, err);
}

bool names_among(const char *name, const char *const *choices) {
  char *key = loose_key(name);
  while (key && *choices && strcmp(key, *choices) != 0) choices++;
  bool among = key && *choices;
  free(key);
  return among;
}

dendra_status names_find_alike(name_list names, const char *alike[2], dendra_error *err) {
  word_set keys = {0};
  dendra_status status = DENDRA_OK;
  alike[0] = alike[1] = NULL;
  for (size_t i = 0, first = 0; i < names.count && status == DENDRA_OK && !*alike; i++) {
    char *key = loose_key(names.names[i]);
    if (key && strlen(key) > 1 && names.names[i][strlen(names.names[i]) - 1] == '.')
      key[strlen(key) - 1] = '\0';
    status = key ? words_add(&keys, key, &first, err) : fail_memory(err);
    free(key);
    if (status != DENDRA_OK || first == i) continue;
    alike[0] = names.names[first];
    alike[1] = names.names[i];
  }
  words_free(&keys);
  return status;
}

bool names_a_label(const char *name) {
  return names_among(name, (const char *[]){"class", "label", "target", NULL});
}

static bool is_small(char letter) {
  return (letter >= 'a' && letter <= 'z') || (uint8_t)letter > INT8_MAX;
}
static bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

name_parts names_count_parts(const char *name, const char *const *choices) {
  enum { MOST_LETTERS = 32 };
  name_parts found = {0};
  for (int length = 0; *name; name += length ? length : 1) {
    for (length = 0; is_capital(name[length]);) length++;
    while (is_small(name[length])) length++;
    if (!length) continue;
    char part[MOST_LETTERS];
    snprintf(part, sizeof part, "%.*s", length, name);
    found.parts++;
    found.among += found.ends_among = names_among(part, choices);
  }
  return found;
}

// The dot of a decimal, as in speed_0.5.csv, belongs to the name.
file_class names_file_class(const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  int length = *name != '\0';
  while (name[length] && (name[length] != '.' || (isdigit((unsigned char)name[length - 1]) &&
                                                  isdigit((unsigned char)name[length + 1]))))
    length++;
  file_class out;
  snprintf(out.text, sizeof out.text, "%.*s", length, name);
  return out;
}
