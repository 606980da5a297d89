// An export in a folder of its own, and rows for it that are made from its names.json alone.
#pragma once

#include <stdio.h>

#include "support/random_model.h"

typedef struct {
  char folder[32];
  size_t row_size, row_count;
  unsigned *bits;    // by entry of a row
  int64_t *rows;     // at and beside the cuts, gaps and extremes among them
  uint32_t *answers; // the reference's
} exported;

exported export_with_rows(const dendra_model *model, dendra_export_options options, size_t rows,
                          random_source *random);
FILE *exported_open(const exported *self, const char *name);
// Runs a shell command, which must print the answers in hexadecimal. $D is the export's folder.
void expect_answers(const exported *self, const char *command, uint64_t seed);
void exported_remove(exported *self);
