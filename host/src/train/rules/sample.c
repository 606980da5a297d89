#include "train/rules/sample.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/portable_math.h"

bool sample_create(size_t features, size_t most_rows, sample *out) {
  size_t rows = roundup(most_rows + 1, STRIP_ROWS);
  out->scale = 0;
  out->facts = calloc(rows, sizeof *out->facts);
  return sheet_create(features, rows, &out->rows) && out->facts;
}

void sample_release(sample *self) {
  sheet_release(&self->rows);
  free(self->facts);
}

static void set_scale(sample *self, float scale) {
  enum { STRAIGHT_LOGIT = 20 }; // beyond it a float cannot tell the curve from its asymptotes
  self->scale = scale;
  for (int step = 0; step <= LOGIT_REACH; step++) {
    double logit = (double)scale * step / LOGIT_STEP;
    double tail = logit > STRAIGHT_LOGIT ? 0 : portable_log(1 + portable_exp(-logit));
    self->softplus[LOGIT_REACH - step] = (float)tail;
    self->softplus[LOGIT_REACH + step] = (float)(logit + tail);
  }
}

void sample_finish(sample *self, size_t count, float scale) {
  size_t padded = roundup(count + 1, STRIP_ROWS);
  memset(self->facts + count, 0, (padded - count) * sizeof *self->facts);
  self->rows.words = padded / WORD_ROWS;
  SIMD_PICK(sheet_slice)(&self->rows);
  if (scale != self->scale) set_scale(self, scale);
}

float sample_worth(const sample *self, const uint64_t *in, const uint64_t *out, int change) {
  float gain = 0;
  for (size_t word = 0; change && word < self->rows.words; word++)
    FOR_EACH_ROW(row, word, in[word] & ~out[word]) gain += sample_gain(self, row, 0, change);
  return gain;
}

void sample_shift(sample *self, const uint64_t *in, const uint64_t *out, int change) {
  for (size_t word = 0; change && word < self->rows.words; word++)
    FOR_EACH_ROW(row, word, in[word] & ~out[word]) {
      int32_t logit = self->facts[row].logit + LOGIT_STEP * change;
      self->facts[row].logit = MAX(MIN(logit, LOGIT_MOST), -LOGIT_MOST);
    }
}
