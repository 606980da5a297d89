// When two cells are the same word or label. The program and the Python binding share this rule.
#pragma once

#include "dendra.h"

// Room for one word. All zero is empty; free `text` at the end. A result that lies in the buffer
// lasts until the buffer is used again.
typedef struct {
  char *text;
} word_buffer;

// The text without blanks around it, and with its accents composed (NFC).
const char *spelling_tidy(const char *text, word_buffer *buffer);
// The one spelling of a word or label. Beyond tidying, TRUE is True, and 2.0, +2 and 2.00e+00 are
// 2. Other digits stay as they are, so 2.10 is not 2.1, and 01 is not 1.
const char *spelling_key(const char *text, word_buffer *buffer);
// What a cell is worth in a model's column of words: the word's index, NaN for a gap, or the value
// of a new word. *is_new tells the last from the others.
double spelling_value(const dendra_model *model, size_t feature, const char *text,
                      word_buffer *buffer, bool *is_new);
