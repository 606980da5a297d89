#include "table/words.h"

#include <unistr.h>

#include "support/error.h"
#include "support/grow.h"

enum { LEAST_SLOT_BITS = 6, MOST_SLOT_BITS = 32 };

dendra_status words_check(const char *word, dendra_error *err) {
  if (!u8_check((const uint8_t *)word, strlen(word))) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT, "'%.60s' is not UTF-8; save the table as UTF-8", word);
}

// The word's slot, or the empty one where it belongs. The table's address seeds the hash, so no
// file can be made to collide.
static uint32_t *find_slot(const word_set *set, const char *word) {
  uint64_t hash = (uintptr_t)set->slots;
  for (const char *next = word; *next; next++) hash = (hash ^ (uint8_t)*next) * 0x9e3779b97f4a7c15;
  size_t slot = hash >> (64 - set->slot_bits), last = ((size_t)1 << set->slot_bits) - 1;
  while (set->slots[slot] && strcmp(set->words[set->slots[slot] - 1], word) != 0)
    slot = (slot + 1) & last;
  return &set->slots[slot];
}

size_t words_find(const word_set *set, const char *word) {
  return set->slots ? (size_t)*find_slot(set, word) - 1 : WORD_ABSENT;
}

// Keeps three slots in four empty.
static bool make_room(word_set *set) {
  if (!GROW(set->words, set->room, set->count + 1)) return false;
  if (set->slots && 4 * set->count < (size_t)1 << set->slot_bits) return true;
  unsigned bits = set->slots ? set->slot_bits + 1 : LEAST_SLOT_BITS;
  uint32_t *slots = bits <= MOST_SLOT_BITS ? calloc((size_t)1 << bits, sizeof *slots) : NULL;
  if (!slots) return false;
  free(set->slots);
  set->slots = slots;
  set->slot_bits = bits;
  for (uint32_t i = 0; i < set->count; i++) *find_slot(set, set->words[i]) = i + 1;
  return true;
}

dendra_status words_add(word_set *set, const char *word, size_t *index, dendra_error *err) {
  *index = words_find(set, word);
  if (*index != WORD_ABSENT) return DENDRA_OK;
  TRY(words_check(word, err));
  if (!make_room(set) || !(set->words[set->count] = strdup(word))) return fail_memory(err);
  *index = set->count++;
  *find_slot(set, word) = (uint32_t)set->count;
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
