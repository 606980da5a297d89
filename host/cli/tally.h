// How a model's answers compare with a table's labels.
#pragma once

#include "dendra.h"

// A row is known when its label is one of the model's classes.
typedef struct {
  size_t classes;
  size_t known, unknown, unlabelled;
  size_t correct, nearest_correct, rejected; // among the known rows
  size_t false_accepts;                      // among the unknown ones
  size_t *confusion;
} tally;

dendra_status tally_init(tally *t, size_t classes, dendra_error *err);
// truth is a class, or `classes` for an unknown label.
void tally_add(tally *t, size_t truth, dendra_answer answer);
// Rows of one truth given one answer; `classes` stands for unknown and for rejected.
size_t tally_count(const tally *t, size_t truth, size_t answer);
void tally_free(tally *t);
