// The softmax of integer scores. A score's share depends only on its gap to the row's best, so the
// exponentials are powers of one number, and come from a table. No bit depends on the processor.
#include "model/probabilities_simd.h"

#include <sys/param.h>

#include "support/portable_math.h"

enum { TABLE_BITS = 12, TABLE_SIZE = 1 << TABLE_BITS, GAP_BITS = 32 };

// The share of a gap is the product of its bits' shares, from the lowest bit up.
typedef struct {
  double of_bit[GAP_BITS];
  double table[TABLE_SIZE];
  size_t filled;
} shares;

// portable_exp is right to the last digit only near 0.
static void share_bits(double scale, shares *out) {
  const double near = 1.0 / 64;
  int halvings = 0;
  for (; scale > near; halvings++) scale /= 2;
  double share = 1;
  for (int bit = -halvings; bit < GAP_BITS; bit++) {
    share = scale <= near ? portable_exp(-scale) : share * share;
    if (bit >= 0) out->of_bit[bit] = share;
    scale *= 2;
  }
  out->table[0] = 1;
  out->filled = 1;
}

static void fill_table(shares *of, uint32_t widest_gap) {
  for (; of->filled <= MIN(widest_gap, TABLE_SIZE - 1); of->filled *= 2) {
    double factor = of->of_bit[__builtin_ctzll(of->filled)], *restrict upper =
                                                                 of->table + of->filled;
    for (size_t i = 0, count = of->filled; i < count; i++) upper[i] = of->table[i] * factor;
  }
}

static inline double share_of(const shares *of, uint32_t gap) {
  double share = of->table[gap % TABLE_SIZE];
  for (uint32_t high = gap / TABLE_SIZE; high; high &= high - 1)
    share *= of->of_bit[TABLE_BITS + __builtin_ctz(high)];
  return share;
}

void SIMD_NAME(softmax_rows)(double scale, const int32_t *scores, size_t count, size_t classes,
                             double *restrict out) {
  shares of;
  share_bits(scale, &of);
  for (size_t row = 0; row < count; row++, scores += classes, out += classes) {
    int32_t best = INT32_MIN, worst = INT32_MAX;
    for (size_t c = 0; c < classes; c++) best = MAX(best, scores[c]), worst = MIN(worst, scores[c]);
    uint32_t widest = (uint32_t)best - (uint32_t)worst;
    fill_table(&of, widest);
    double sum = 0;
    if (widest < TABLE_SIZE)
      for (size_t c = 0; c < classes; c++) sum += out[c] = of.table[best - scores[c]];
    else
      for (size_t c = 0; c < classes; c++)
        sum += out[c] = share_of(&of, (uint32_t)best - (uint32_t)scores[c]);
    double inverse = 1 / sum;
    for (size_t c = 0; c < classes; c++) out[c] *= inverse;
  }
}
