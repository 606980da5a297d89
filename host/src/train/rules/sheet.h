// Rows of levels, kept both as bytes and as bit planes, and the sets of them that rules cover.
// A set has one bit a row, and is a whole number of strips long.
#pragma once

#include "support/simd.h"
#include "train/rules/rule.h"

enum { WORD_ROWS = 64, STRIP_WORDS = 4, STRIP_ROWS = STRIP_WORDS * WORD_ROWS, ROW_CHUNK = 16 };

typedef uint64_t strip __attribute__((vector_size(STRIP_WORDS * sizeof(uint64_t)), aligned(8)));

typedef struct {
  uint8_t *levels;  // row after row
  uint64_t *planes; // by feature, then by strip, then by bit of the level
  size_t features;
  size_t stride;       // bytes a row: whole chunks, padded with zeros
  size_t plane_stride; // words a feature
  size_t words;        // of a set of its rows
} sheet;

static inline size_t sheet_stride(size_t features) {
  return (features + ROW_CHUNK - 1) / ROW_CHUNK * ROW_CHUNK;
}

// rows is a whole number of strips. After a failure, release the sheet all the same.
bool sheet_create(size_t features, size_t rows, sheet *out);
void sheet_release(sheet *self);

// Some whole strips of a sheet, which still owns them.
static inline sheet sheet_part(const sheet *self, size_t first_row, size_t rows) {
  sheet part = *self;
  part.levels += first_row * self->stride;
  part.planes += first_row / WORD_ROWS * PLANES;
  part.words = rows / WORD_ROWS;
  return part;
}

SIMD_INLINE strip sheet_holds(const sheet *self, rule_test test, size_t word) {
  const strip *planes =
      (const strip *)(self->planes + test.feature * self->plane_stride + word * PLANES);
  strip reaches = ~(strip){0};
#pragma GCC unroll 8
  for (int bit = 0; bit < PLANES; bit++) {
    uint64_t may_lack = (uint64_t)(test.level >> bit & 1) - 1;
    reaches = (planes[bit] & reaches) | ((planes[bit] | reaches) & may_lack);
  }
  return reaches ^ -(uint64_t)test.below;
}

static inline bool set_has(const uint64_t *set, size_t row) {
  return set[row / WORD_ROWS] >> row % WORD_ROWS & 1;
}

// Runs the next statement for each row whose bit is set in one word of a set.
#define FOR_EACH_ROW(row, word, bits)                                                              \
  for (uint64_t left_ = (bits), (row);                                                             \
       left_ && ((row) = (word)*WORD_ROWS + (size_t)__builtin_ctzll(left_), true);                 \
       left_ &= left_ - 1)

// Fills in the planes from the bytes.
SIMD_DECLARE(void, sheet_slice, const sheet *self);
// The rows in any of the term's boxes but `except`, which may be -1.
SIMD_DECLARE(void, sheet_cover, const sheet *self, const rule_term *term, int except,
             uint64_t *cover);
// A class's score on each row. It saturates.
SIMD_DECLARE(void, sheet_score, const sheet *self, const rule_class *rules, int8_t *scores);
