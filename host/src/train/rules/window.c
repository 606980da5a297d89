#include "train/rules/window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/portable_math.h"

enum { CALIBRATION_ROWS = 8192 };

static const float FIRST_SCALE = 1.4F;
static const float LEAST_SCALE = 0.2F;
static const float MOST_SCALE = 3;
static const double MOST_LOGIT = 40;     // keeps sums and ratios of odds within a float
static const float LEAST_SPACING = 0.6F; // of the doubts, between picked rows

bool window_create(const pool *source, const rule_class *classes, size_t most_rows,
                   thread_pool *threads, window *out) {
  *out = (window){.source = source,
                  .classes = classes,
                  .threads = threads,
                  .scale = FIRST_SCALE,
                  .scores = calloc(most_rows, source->classes),
                  .tilts = calloc(source->classes, sizeof *out->tilts),
                  .totals = calloc(most_rows, sizeof *out->totals),
                  .doubts = calloc(most_rows, sizeof *out->doubts),
                  .block_doubts = calloc(most_rows / BLOCK_ROWS, sizeof *out->block_doubts),
                  .picked = calloc(most_rows, sizeof *out->picked)};
  return out->scores && out->tilts && out->totals && out->doubts && out->block_doubts &&
         out->picked;
}

void window_release(window *self) {
  void *arrays[] = {self->scores, self->tilts,        self->totals,
                    self->doubts, self->block_doubts, self->picked};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

static float odds_of(const window *self, double score) {
  return (float)portable_exp(MAX(MIN(self->scale * score, MOST_LOGIT), -MOST_LOGIT));
}

static float odds_of_none(const window *self) {
  return self->source->has_strangers ? odds_of(self, self->none) : 0;
}

static void score_block(void *context, unsigned worker, size_t block) {
  (void)worker;
  const window *self = context;
  float none = odds_of_none(self);
  for (size_t row = 0; row < BLOCK_ROWS; row++) self->totals[block * BLOCK_ROWS + row] = none;
  for (size_t c = 0; c < self->source->classes; c++) SIMD_PICK(window_add)(self, c, block);
}

void window_move(window *self, size_t rows, random_source *random) {
  size_t places = (self->source->count - rows) / BLOCK_ROWS + 1;
  self->count = rows;
  self->first = (size_t)random_below(random, places) * BLOCK_ROWS;
  for (int score = INT8_MIN; score <= INT8_MAX; score++)
    self->odds[(uint8_t)score] = odds_of(self, score);
  for (size_t c = 0; c < self->source->classes; c++)
    self->tilts[c] = odds_of(self, -window_handicap(self, c));
  thread_pool_run(self->threads, rows / BLOCK_ROWS, score_block, self);
}

static void doubt_block(void *context, unsigned worker, size_t block) {
  (void)worker;
  SIMD_PICK(window_doubt)(context, block);
}

// Steps evenly along the rows' doubts, so that each is picked with a chance of doubt / spacing.
static size_t pick_rows(const window *self, float spacing, random_source *random) {
  enum { FRACTION_BITS = 24, WHOLE = 1 << FRACTION_BITS };
  uint64_t place = random_below(random, WHOLE);
  float rate = WHOLE / spacing;
  for (uint32_t row = 0; row < self->count; row++) {
    self->picked[place >> FRACTION_BITS] = row;
    int32_t step = (int32_t)(self->doubts[row] * rate);
    place += (uint64_t)MIN(step, WHOLE);
  }
  return place >> FRACTION_BITS;
}

static sample_row facts_of(const window *self, size_t row, float spacing) {
  float score =
      (float)window_scores(self, self->at_hand)[row] - window_handicap(self, self->at_hand);
  float logit = LOGIT_STEP * (score - (float)portable_log(self->totals[row]) / self->scale);
  float weight = MAX(spacing / self->doubts[row], 1);
  float target = (float)window_targets(self, self->at_hand)[row] * (1.0F / CERTAIN);
  int32_t above_least = (int32_t)(MAX(MIN(logit, LOGIT_MOST), -LOGIT_MOST) + (LOGIT_MOST + 0.5F));
  return (sample_row){above_least - LOGIT_MOST, weight, weight * target * self->scale};
}

void window_sample(window *self, size_t class_index, size_t rows, random_source *random,
                   sample *out) {
  size_t blocks = self->count / BLOCK_ROWS, stride = out->rows.stride;
  self->at_hand = class_index;
  thread_pool_run(self->threads, blocks, doubt_block, self);
  float doubt = 0;
  for (size_t block = 0; block < blocks; block++) doubt += self->block_doubts[block];
  float spacing = MAX(doubt / (float)rows, LEAST_SPACING);
  size_t count = pick_rows(self, spacing, random);
  count = MIN(count, rows);
  const uint8_t *levels = self->source->rows.levels + self->first * stride;
  for (size_t i = 0; i < count; i++) {
    size_t row = self->picked[i];
    for (size_t f = 0; f < stride; f += ROW_CHUNK)
      memcpy(out->rows.levels + i * stride + f, levels + row * stride + f, ROW_CHUNK);
    out->facts[i] = facts_of(self, row, spacing);
  }
  sample_finish(out, count, self->scale);
}

static void restore_block(void *context, unsigned worker, size_t block) {
  (void)worker;
  const window *self = context;
  SIMD_PICK(window_add)(self, self->at_hand, block);
}

void window_restore(window *self) {
  thread_pool_run(self->threads, self->count / BLOCK_ROWS, restore_block, self);
}

// The cross-entropy's first and second derivatives.
typedef struct {
  double slope, curve;
} bend;

static float newton_step(bend loss, double most) {
  return loss.curve > 0 ? (float)MAX(MIN(-loss.slope / loss.curve, most), -most) : 0;
}

double window_calibrate(window *self) {
  size_t rows = MIN(self->count, CALIBRATION_ROWS);
  bend of_scale = {0}, of_none = {0};
  double none_odds = odds_of_none(self), usual = 0;
  for (size_t row = 0; row < rows; row++) {
    double strange = self->source->strangers[self->first + row];
    double total = none_odds, sum = total * self->none, squares = sum * self->none;
    double aim = CERTAIN * strange * self->none;
    for (size_t c = 0; c < self->source->classes; c++) {
      int8_t whole = window_scores(self, c)[row];
      double score = (float)whole - window_handicap(self, c),
             odds = self->tilts[c] * self->odds[(uint8_t)whole];
      total += odds;
      sum += odds * score;
      squares += odds * score * score;
      aim += score * window_targets(self, c)[row];
    }
    double mean = sum / total, none = none_odds / total;
    of_scale.slope += mean - aim / CERTAIN;
    of_scale.curve += squares / total - mean * mean;
    of_none.slope += none - strange;
    of_none.curve += none * (1 - none) * self->scale;
    usual += mean;
  }
  self->none += newton_step(of_none, 1);
  self->scale += newton_step(of_scale, self->scale / 10);
  self->scale = MIN(MAX(self->scale, LEAST_SCALE), MOST_SCALE);
  return usual / (double)rows;
}
