// Distinct words, numbered in the order of their arrival. All zero is an empty set.
#pragma once

#include "dendra.h"

#define WORD_ABSENT SIZE_MAX

// A word of up to 16 bytes is known by these alone.
typedef struct {
  uint64_t head, tail;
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
// The same, for a word whose length is known.
size_t words_find_sized(const word_set *set, const char *word, size_t size);
// Finds the word or adds a copy of it. It must be UTF-8.
dendra_status words_add(word_set *set, const char *word, size_t *index, dendra_error *err);
// Hands the words to the caller, and leaves the set empty.
char **words_take(word_set *set);
void words_free(word_set *set);
