// Distinct words, numbered in the order of their arrival. All zero is an empty set.
#pragma once

#include "dendra.h"

#define WORD_ABSENT SIZE_MAX

typedef struct {
  char **words;
  size_t count, room;
  uint32_t *slots; // a hash table of indices, each plus 1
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
