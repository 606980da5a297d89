// What the guard needs to know of a column of words.
#pragma once

#include "train/column.h"

// The rows whose word stands in no other. Their share is the chance that a new row's word is new.
size_t words_seen_once(const sorted_column *column);
// The word that says least about the class or the target, which so stands in best for a new one.
dendra_status words_most_neutral(const sorted_column *column, double *word, dendra_error *err);
