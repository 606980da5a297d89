#include <math.h>
#include <sys/param.h>

#include "train/rules/window.h"

enum { LANES = 8 };

static const float LEAST_REST = 1e-6F; // of a class's odds; a float's total cannot tell less
// One vote can raise a row's odds twentyfold, so rows that are nearly settled still matter.
static const float HALF_DOUBT = 0.1F; // the error at which a row is half as likely to be picked
static const float LEAST_DOUBT = 0.004F;

void SIMD_NAME(window_add)(const window *self, size_t class_index, size_t block) {
  size_t first = block * BLOCK_ROWS;
  sheet rows = sheet_part(&self->source->rows, self->first + first, BLOCK_ROWS);
  int8_t *scores = window_scores(self, class_index) + first;
  SIMD_NAME(sheet_score)(&rows, &self->classes[class_index], scores);
  float tilt = self->tilts[class_index], *totals = self->totals + first;
#pragma GCC ivdep // NOLINT(clang-diagnostic-unknown-pragmas)
  for (size_t row = 0; row < BLOCK_ROWS; row++)
    totals[row] += tilt * self->odds[(uint8_t)scores[row]];
}

void SIMD_NAME(window_doubt)(const window *self, size_t block) {
  size_t first = block * BLOCK_ROWS;
  const int8_t *scores = window_scores(self, self->at_hand) + first;
  const uint8_t *targets = window_targets(self, self->at_hand) + first;
  float *totals = self->totals + first, *doubts = self->doubts + first;
  float tilt = self->tilts[self->at_hand], sums[LANES] = {0};
  for (size_t row = 0; row < BLOCK_ROWS; row++) doubts[row] = self->odds[(uint8_t)scores[row]];
#pragma GCC ivdep // NOLINT(clang-diagnostic-unknown-pragmas)
  for (size_t row = 0; row < BLOCK_ROWS; row++) {
    float own = tilt * doubts[row], rest = MAX(totals[row] - own, own * LEAST_REST);
    float chance = own / (own + rest);
    float error = fabsf(chance - (float)targets[row] * (1.0F / CERTAIN)) + chance * (1 - chance);
    totals[row] = rest;
    doubts[row] = LEAST_DOUBT + error / (error + HALF_DOUBT);
  }
  for (size_t row = 0; row < BLOCK_ROWS; row += LANES)
    for (size_t i = 0; i < LANES; i++) sums[i] += doubts[row + i];
  self->block_doubts[block] = 0;
  for (size_t i = 0; i < LANES; i++) self->block_doubts[block] += sums[i];
}
