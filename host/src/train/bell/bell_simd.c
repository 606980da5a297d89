// Bell's rule, on eight nodes an instruction.
#include "train/bell/bell.h"
#include "train/bell/floats_math.h"

// The first two keep a Gaussian from collapsing on a constant or repeated input.
static const float LEAST_VARIANCE = 0.001F, MOST_CORRELATION = 0.95F, LEAST_ERROR = 0.001F;
static const double FIRST_RATE = 0.01, LAST_RATE = 0.001;

static inline floats gather(const float *slots, const uint32_t *at) {
  return (floats){slots[at[0]], slots[at[1]], slots[at[2]], slots[at[3]],
                  slots[at[4]], slots[at[5]], slots[at[6]], slots[at[7]]};
}

static inline floats block_outputs(bell_block *block, const float *slots) {
  floats x = gather(slots, block->x_slots), y = gather(slots, block->y_slots);
  floats k[NODE_COEFFICIENTS];
#pragma GCC unroll 6
  for (int i = 0; i < NODE_COEFFICIENTS; i++)
    k[i] = block->sides[BELL_POSITIVE].log[i] - block->sides[BELL_NEGATIVE].log[i];
  block->x = x;
  block->y = y;
  return floats_logistic(floats_logit(k, x, y));
}

void SIMD_NAME(bell_forward)(const bell *self, bell_group group) {
  for (size_t b = 0; b < self->blocks_a_tree; b++)
    for (size_t tree = group.first; tree < group.end; tree++) {
      bell_block *block = bell_blocks(self, tree) + b;
      float *outputs = group.slots + bell_first_slot(self, tree) + block->first_node;
      *(floats *)outputs = block_outputs(block, group.slots);
    }
}

static inline void derive_log(bell_gaussians *side) {
  floats x = side->x, y = side->y;
  floats x_variance = floats_max(side->xx - x * x, floats_all(LEAST_VARIANCE));
  floats y_variance = floats_max(side->yy - y * y, floats_all(LEAST_VARIANCE));
  floats product = x_variance * y_variance;
  floats covariance = floats_limit(side->xy - x * y, MOST_CORRELATION * floats_sqrt(product));
  floats determinant = product - covariance * covariance, inverse = 1 / determinant;
  floats x_slope = (y_variance * x - covariance * y) * inverse;
  floats y_slope = (x_variance * y - covariance * x) * inverse;
  side->log[K_XX] = -0.5F * y_variance * inverse;
  side->log[K_YY] = -0.5F * x_variance * inverse;
  side->log[K_XY] = covariance * inverse;
  side->log[K_X] = x_slope;
  side->log[K_Y] = y_slope;
  side->log[K_ONE] = -0.5F * (x_slope * x + y_slope * y + floats_log(determinant));
}

void SIMD_NAME(bell_move)(const bell *self, size_t tree, int side, float share) {
  bell_block *block = bell_blocks(self, tree), *end = block + self->blocks_a_tree;
  for (; block < end; block++) {
    bell_gaussians *moments = &block->sides[side];
    floats x = block->x, y = block->y;
    moments->x += share * (x - moments->x);
    moments->y += share * (y - moments->y);
    moments->xx += share * (x * x - moments->xx);
    moments->yy += share * (y * y - moments->yy);
    moments->xy += share * (x * y - moments->xy);
    derive_log(moments);
  }
}

void SIMD_NAME(bell_learn)(const bell *self, bell_group group, size_t label, float rate) {
  SIMD_NAME(bell_forward)(self, group);
  for (size_t tree = group.first; tree < group.end; tree++) {
    float error = (float)(tree == label) - bell_output(self, tree, group.slots);
    int side = error > 0 ? BELL_POSITIVE : BELL_NEGATIVE;
    if (fabsf(error) >= LEAST_ERROR) SIMD_NAME(bell_move)(self, tree, side, rate * fabsf(error));
  }
}

static void read_row(const uint8_t *restrict codes, size_t count, float *restrict slots) {
  enum { RUN = 16 };
  size_t f = 0;
  for (; f + RUN <= count; f += RUN)
    for (size_t i = 0; i < RUN; i++) slots[f + i] = code_value(codes[f + i]);
  for (; f < count; f++) slots[f] = code_value(codes[f]);
}

void SIMD_NAME(bell_teach)(const bell *self, bell_group group, const lesson *rows) {
  size_t features = self->trees->feature_count;
  double rate = FIRST_RATE * pow(LAST_RATE / FIRST_RATE, rows->done);
  double fall = pow(LAST_RATE / FIRST_RATE, rows->step);
  for (size_t i = 0; i < rows->count; i++) {
    uint32_t row = rows->rows[i];
    read_row(rows->codes + row * features, features, group.slots);
    SIMD_NAME(bell_learn)(self, group, rows->labels[row], (float)rate);
    rate *= fall;
  }
}
