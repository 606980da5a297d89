// Whether a column holds numbers or words. The program and the Python binding share this rule.
#pragma once

#include "dendra.h"

enum { CENSUS_FEW = 20 }; // values; a column with more is no short list of choices

// All zero is empty. It borrows the texts that it is given.
typedef struct {
  size_t numbers, words; // rows; gaps are not counted
  size_t distinct_words;
  size_t dressed; // rows whose word is a number with something attached, such as 4.38 A
  bool has_fractions;
  double seen[CENSUS_FEW + 1]; // the first distinct numbers
  size_t distinct_numbers;     // up to CENSUS_FEW + 1
  const char *first_word, *first_dressed;
} census;

typedef enum {
  COLUMN_NUMBERS,
  COLUMN_WORDS,
  COLUMN_STRAY_WORD,     // numbers, but for first_word; to be refused
  COLUMN_DRESSED_NUMBERS // readings like first_dressed; to be refused
} column_kind;

// NaN is a gap.
void census_add_number(census *c, double value, size_t rows);
// Takes each distinct tidy text once, with the rows that hold it. It may spell a number or a gap.
void census_add_text(census *c, const char *text, size_t rows);
column_kind census_judge(const census *c);
