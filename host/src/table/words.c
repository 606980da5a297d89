#include "table/words.h"

#include <unistr.h>

#include "support/error.h"
#include "support/grow.h"

enum { LEAST_SLOT_BITS = 6, MOST_SLOT_BITS = 32, SHORT_BYTES = 16 };

dendra_status words_check(const char *word, dendra_error *err) {
  if (!u8_check((const uint8_t *)word, strlen(word))) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT, "'%.60s' is not UTF-8; save the table as UTF-8", word);
}

static uint64_t four_bytes(const char *text) {
  uint32_t bytes;
  memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

// Overlapping reads cover a short word. A loop or a branch on its length would be mispredicted.
static inline word_slot describe(const char *word, size_t size) {
  static const char zeros[4];
  size_t is_long = size >= 4, inset = (size_t)(size >= 8) * 4, last = (size - 4) & -is_long;
  const char *fours = (const char *[]){zeros, word}[is_long];
  uint64_t few =
      (uint8_t)word[0] << 16 | (uint8_t)word[size / 2] << 8 | (uint8_t)word[size - (size > 0)];
  return (word_slot){.head = four_bytes(fours) << 32 | four_bytes(fours + inset) |
                             (few & (is_long - 1)),
                     .tail = four_bytes(fours + last) << 32 | four_bytes(fours + last - inset),
                     .size = (uint32_t)size};
}

static uint64_t mix(uint64_t hash, uint64_t bits) {
  unsigned __int128 product = (unsigned __int128)(hash ^ bits) * 0x9e3779b97f4a7c15;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// The word's slot, or the empty one where it belongs. The table's address seeds the hash, so no
// file can be made to collide.
static inline word_slot *find_slot(const word_set *set, const char *word, word_slot key) {
  uint64_t hash = mix(mix((uintptr_t)set->slots + key.size, key.head), key.tail);
  for (size_t i = 8; i + 8 < key.size; i += 4) hash = mix(hash, four_bytes(word + i));
  for (size_t last = ((size_t)1 << set->slot_bits) - 1;; hash++) {
    word_slot *slot = &set->slots[hash & last];
    bool alike = !((slot->head ^ key.head) | (slot->tail ^ key.tail) | (slot->size ^ key.size));
    if (!slot->number) return slot;
    if (alike && (key.size <= SHORT_BYTES || !memcmp(set->words[slot->number - 1], word, key.size)))
      return slot;
  }
}

size_t words_find_sized(const word_set *set, const char *word, size_t size) {
  return set->slots ? (size_t)find_slot(set, word, describe(word, size))->number - 1 : WORD_ABSENT;
}

size_t words_find(const word_set *set, const char *word) {
  return words_find_sized(set, word, strlen(word));
}

static void place_word(word_set *set, size_t index) {
  const char *word = set->words[index];
  word_slot key = describe(word, strlen(word));
  key.number = (uint32_t)index + 1;
  *find_slot(set, word, key) = key;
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
