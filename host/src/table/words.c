#include "table/words.h"

#include <sys/param.h>
#include <unistr.h>

#include "support/error.h"
#include "support/grow.h"

enum { LEAST_SLOT_BITS = 6, MOST_SLOT_BITS = 32 };

dendra_status words_check(const char *word, dendra_error *err) {
  if (!u8_check((const uint8_t *)word, strlen(word))) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT, "'%.60s' is not UTF-8; save the table as UTF-8", word);
}

static word_slot *slot_of(const word_set *set, const char *word, word_slot *key) {
  char start[WORD_KEY_BYTES] = {0};
  size_t size = strlen(word);
  *key = words_key(memcpy(start, word, MIN(size, sizeof start)), size);
  return words_slot(set, word, *key);
}

size_t words_find(const word_set *set, const char *word) {
  word_slot key;
  return set->slots ? (size_t)slot_of(set, word, &key)->number - 1 : WORD_ABSENT;
}

static void place_word(word_set *set, size_t index) {
  word_slot key, *slot = slot_of(set, set->words[index], &key);
  key.number = (uint32_t)index + 1;
  *slot = key;
}

// Keeps half of the slots empty.
static bool make_room(word_set *set) {
  if (!GROW(set->words, set->room, set->count + 1)) return false;
  if (set->slots && 2 * set->count < (size_t)1 << set->slot_bits) return true;
  unsigned bits = set->slots ? set->slot_bits + 1 : LEAST_SLOT_BITS;
  word_slot *slots = bits <= MOST_SLOT_BITS ? calloc((size_t)1 << bits, sizeof *slots) : NULL;
  if (!slots) return false;
  free(set->slots);
  set->slots = slots;
  set->slot_bits = bits;
  for (size_t i = 0; i < set->count; i++) place_word(set, i);
  return true;
}

dendra_status words_add(word_set *set, const char *word, size_t *index, dendra_error *err) {
  *index = words_find(set, word);
  if (*index != WORD_ABSENT) return DENDRA_OK;
  TRY(words_check(word, err));
  if (!make_room(set) || !(set->words[set->count] = strdup(word))) return fail_memory(err);
  *index = set->count++;
  place_word(set, *index);
  return DENDRA_OK;
}

char **words_take(word_set *set) {
  char **words = set->words;
  free(set->slots);
  *set = (word_set){0};
  return words;
}

void words_free(word_set *set) {
  for (size_t i = 0; i < set->count; i++) free(set->words[i]);
  free(words_take(set));
}
