#include <string.h>
#include <sys/param.h>

#include "support/transpose.h"
#include "train/rules/sheet.h"

enum { VECTOR_ROWS = 2 * SQUARE, RUN_WORDS = 64 };

SIMD_INLINE void slice_square(const sheet *self, size_t row, size_t first) {
  simde__m256i lines[SQUARE];
  for (size_t i = 0; i < SQUARE; i++) {
    const uint8_t *levels = self->levels + (row + i) * self->stride + first;
    lines[i] = simde_mm256_loadu2_m128i((const void *)(levels + SQUARE * self->stride),
                                        (const void *)levels);
  }
  transpose_halves(lines);
  for (size_t f = 0; f < MIN(SQUARE, self->features - first); f++) {
    strip *planes = (strip *)(self->planes + (first + f) * self->plane_stride);
    planes += row / STRIP_ROWS * PLANES;
    for (int bit = 0; bit < PLANES; bit++) {
      int32_t bits = simde_mm256_movemask_epi8(simde_mm256_slli_epi16(lines[f], 7 - bit));
      memcpy((char *)&planes[bit] + row % STRIP_ROWS / 8, &bits, sizeof bits);
    }
  }
}

void SIMD_NAME(sheet_slice)(const sheet *self) {
  for (size_t row = 0; row < self->words * WORD_ROWS; row += VECTOR_ROWS)
    for (size_t first = 0; first < self->features; first += SQUARE) slice_square(self, row, first);
}

// Of at most RUN_WORDS words, from the first.
SIMD_INLINE void cover_run(sheet rows, const rule_term *term, int except, size_t first,
                           size_t strips, strip *cover) {
  memset(cover, 0, strips * sizeof *cover);
  for (int b = 0; b < term->count; b++) {
    if (b == except) continue;
    strip inside[RUN_WORDS / STRIP_WORDS];
    memset(inside, UINT8_MAX, sizeof inside);
    for (int t = 0; t < term->boxes[b].count; t++) {
      rule_test test = term->boxes[b].tests[t];
      for (size_t s = 0; s < strips; s++)
        inside[s] &= sheet_holds(&rows, test, first + s * STRIP_WORDS);
    }
    for (size_t s = 0; s < strips; s++) cover[s] |= inside[s];
  }
}

void SIMD_NAME(sheet_cover)(const sheet *self, const rule_term *term, int except, uint64_t *cover) {
  for (size_t first = 0; first < self->words; first += RUN_WORDS)
    cover_run(*self, term, except, first, MIN(RUN_WORDS, self->words - first) / STRIP_WORDS,
              (strip *)(cover + first));
}

SIMD_INLINE void add_votes(const strip *cover, size_t rows, int weight, int8_t *scores) {
  const int64_t ones = 0x0101010101010101;
  simde__m256i byte_of = simde_mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones);
  simde__m256i bit_of = simde_mm256_set1_epi64x((int64_t)0x8040201008040201);
  for (size_t row = 0; row < rows; row += VECTOR_ROWS) {
    int32_t bits;
    memcpy(&bits, (const char *)cover + row / 8, sizeof bits);
    simde__m256i spread = simde_mm256_shuffle_epi8(simde_mm256_set1_epi32(bits), byte_of);
    simde__m256i votes =
        simde_mm256_cmpeq_epi8(spread & bit_of, bit_of) & simde_mm256_set1_epi8((int8_t)weight);
    simde_mm256_storeu_si256(scores + row,
                             simde_mm256_adds_epi8(simde_mm256_loadu_si256(scores + row), votes));
  }
}

void SIMD_NAME(sheet_score)(const sheet *self, const rule_class *rules, int8_t *scores) {
  memset(scores, MAX(MIN(rules->bias, INT8_MAX), INT8_MIN), self->words * WORD_ROWS);
  for (size_t first = 0; first < self->words; first += RUN_WORDS) {
    size_t words = MIN(RUN_WORDS, self->words - first);
    for (size_t t = 0; t < rules->count; t++) {
      strip cover[RUN_WORDS / STRIP_WORDS];
      cover_run(*self, &rules->terms[t], -1, first, words / STRIP_WORDS, cover);
      add_votes(cover, words * WORD_ROWS, rules->terms[t].weight, scores + first * WORD_ROWS);
    }
  }
}
