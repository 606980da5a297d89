// Moves rows that are codes already to where the encoder would have written them.
#include <sys/param.h>

#include "model/encoder_search.h"
#include "support/rows.h"
#include "support/transpose.h"

static void transpose_squares(const uint8_t *from, ptrdiff_t from_step, uint8_t *to,
                              size_t to_step) {
  simde__m256i lines[SQUARE];
  for (int i = 0; i < SQUARE; i++)
    lines[i] = simde_mm256_set_m128i(simde_mm_loadu_si128(from + (SQUARE + i) * from_step),
                                     simde_mm_loadu_si128(from + i * from_step));
  transpose_halves(lines);
  for (size_t i = 0; i < SQUARE; i++) simde_mm256_storeu_si256(to + i * to_step, lines[i]);
}

// The last squares each way overlap those before them.
static void transpose_codes(const dendra_rows *rows, uint8_t *codes, size_t feature_step) {
  for (size_t top = 0; top < rows->count; top += 2 * SQUARE)
    for (size_t left = 0; left < rows->columns; left += SQUARE) {
      size_t row = MIN(top, rows->count - 2 * SQUARE), f = MIN(left, rows->columns - SQUARE);
      transpose_squares(rows_cell(rows, row, f), rows->row_stride, codes + f * feature_step + row,
                        feature_step);
    }
}

void SIMD_NAME(copy_codes)(const dendra_rows *rows, code_target target) {
  const dendra_rows from = *rows;
  if (from.column_stride == 1 && target.row_step == 1 &&
      MIN(from.count / 2, from.columns) >= SQUARE) {
    transpose_codes(rows, target.codes, target.feature_step);
    return;
  }
  for (size_t row = 0; row < from.count; row++)
    for (size_t f = 0; f < from.columns; f++)
      target.codes[row * target.row_step + f * target.feature_step] =
          *(const uint8_t *)rows_cell(&from, row, f);
}
