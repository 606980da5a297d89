// Distinct words, numbered in the order of their arrival. All zero is an empty set.
#pragma once

#include <string.h>

#include "dendra.h"

#define WORD_ABSENT SIZE_MAX

enum { WORD_KEY_BYTES = 16 };

// A word no longer than its key is known by these alone.
typedef struct {
  uint64_t key[2]; // its first bytes, and then zeros
  uint32_t size;
  uint32_t number; // its index plus 1; 0 in an empty slot
} word_slot;

typedef struct {
  char **words;
  size_t count, room;
  word_slot *slots; // a hash table
  unsigned slot_bits;
} word_set;

// Refuses text that is not UTF-8.
dendra_status words_check(const char *word, dendra_error *err);
size_t words_find(const word_set *set, const char *word);
// Finds the word or adds a copy of it. It must be UTF-8.
dendra_status words_add(word_set *set, const char *word, size_t *index, dendra_error *err);
// Hands the words to the caller, and leaves the set empty.
char **words_take(word_set *set);
void words_free(word_set *set);

// ---- The search itself, which a reader inlines for each cell ----

// Reads WORD_KEY_BYTES, however short the word. A branch on its length would be mispredicted.
static inline word_slot words_key(const char *word, size_t size) {
  static const uint64_t ramp[4] = {UINT64_MAX, UINT64_MAX};
  uint64_t bytes[2], mask[2];
  memcpy(bytes, word, sizeof bytes);
  memcpy(mask, (const char *)ramp + (size < WORD_KEY_BYTES ? WORD_KEY_BYTES - size : 0),
         sizeof mask);
  return (word_slot){{bytes[0] & mask[0], bytes[1] & mask[1]}, (uint32_t)size, 0};
}

// The word's slot, or the empty one where it belongs. The table's address seeds the hash, so no
// file can be made to collide.
static inline word_slot *words_slot(const word_set *set, const char *word, word_slot wanted) {
  const uint64_t odd = 0x9e3779b97f4a7c15, seed = (uintptr_t)set->slots * odd;
  unsigned __int128 product = (unsigned __int128)(wanted.key[0] ^ seed) * (wanted.key[1] ^ ~seed);
  uint64_t hash = ((uint64_t)product ^ (uint64_t)(product >> 64)) * odd;
  for (size_t i = WORD_KEY_BYTES; i < wanted.size; i++)
    hash = (hash ^ hash >> 32 ^ (uint8_t)word[i]) * odd;
  for (size_t at = hash >> (64 - set->slot_bits);; at = (at + 1) % ((size_t)1 << set->slot_bits)) {
    word_slot *slot = &set->slots[at];
    if (!slot->number) return slot;
    if ((slot->key[0] ^ wanted.key[0]) | (slot->key[1] ^ wanted.key[1]) |
        (slot->size ^ wanted.size))
      continue;
    if (wanted.size <= WORD_KEY_BYTES || !memcmp(set->words[slot->number - 1], word, wanted.size))
      return slot;
  }
}

// words_find in a set that is not empty, for a word that words_key may read past.
static inline size_t words_find_padded(const word_set *set, const char *word, size_t size) {
  return (size_t)words_slot(set, word, words_key(word, size))->number - 1;
}
