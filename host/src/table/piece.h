// Turns a stretch of a table's text into a model's rows. Each thread has a piece of its own.
#pragma once

#include "table/binding.h"
#include "table/convention.h"

typedef struct {
  size_t missing, new_words, skipped_lines;
} oddities;

typedef struct {
  cursor text; // only a round's first piece knows its line; the others count from 0
  convention marks;
  splitter split;
  word_buffer word;
  double *values, *targets;
  const char **labels, **recordings;
  word_set texts; // the recordings, and the labels that are no class
  size_t rows, value_room, target_room, label_room, recording_room;
  oddities odd;
  dendra_status status;
  dendra_error why;
} piece;

// Takes the rows of p->text, and leaves it at the first that it did not take.
void piece_parse(piece *p, const binding *b);
void piece_free(piece *p);
