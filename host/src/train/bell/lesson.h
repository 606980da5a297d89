// A stretch of training: some rows of a table, in the order in which they are shown.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LESSON_BATCH = 16 };

typedef struct {
  const uint8_t *codes; // the whole table, row by row
  const uint32_t *labels;
  const uint32_t *rows;
  size_t count;      // a multiple of LESSON_BATCH
  double done, step; // the share of the course that came before, and that each row adds
} lesson;
