#include "table/words.h"

#include <search.h>
#include <unistr.h>

#include "support/error.h"
#include "support/grow.h"

typedef struct {
  const char *word;
  size_t index;
} entry;

static int compare(const void *a, const void *b) {
  return strcmp(((const entry *)a)->word, ((const entry *)b)->word);
}

dendra_status words_check(const char *word, dendra_error *err) {
  if (!u8_check((const uint8_t *)word, strlen(word))) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT, "'%.60s' is not UTF-8; save the table as UTF-8", word);
}

size_t words_find(const word_set *set, const char *word) {
  entry *const *found = tfind(&(entry){.word = word}, &set->tree, compare);
  return found ? (*found)->index : WORD_ABSENT;
}

dendra_status words_add(word_set *set, const char *word, size_t *index, dendra_error *err) {
  *index = words_find(set, word);
  if (*index != WORD_ABSENT) return DENDRA_OK;
  TRY(words_check(word, err));
  if (!GROW(set->words, set->room, set->count + 1)) return fail_memory(err);
  char *copy = strdup(word);
  entry *added = malloc(sizeof *added);
  if (added) *added = (entry){copy, set->count};
  if (!copy || !added || !tsearch(added, &set->tree, compare)) {
    free(copy);
    free(added);
    return fail_memory(err);
  }
  set->words[set->count] = copy;
  *index = set->count++;
  return DENDRA_OK;
}

char **words_take(word_set *set) {
  char **words = set->words;
  tdestroy(set->tree, free);
  *set = (word_set){0};
  return words;
}

void words_free(word_set *set) {
  for (size_t i = 0; i < set->count; i++) free(set->words[i]);
  free(words_take(set));
}
