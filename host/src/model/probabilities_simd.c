// The softmax of integer scores. A score's share depends only on its gap to the row's best, so the
// exponentials are powers of one number, and come from a table. No bit depends on the processor.
#include "model/probabilities_simd.h"

#include <simde/x86/sse4.1.h>
#include <stdbool.h>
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

SIMD_INLINE double share_of(const shares *of, bool in_table, int32_t best, int32_t score) {
  if (in_table) return of->table[(ptrdiff_t)best - score];
  uint32_t gap = (uint32_t)best - (uint32_t)score;
  double share = of->table[gap % TABLE_SIZE];
  for (uint32_t high = gap / TABLE_SIZE; high; high &= high - 1)
    share *= of->of_bit[TABLE_BITS + __builtin_ctz(high)];
  return share;
}

// The last four may overlap those before them.
static inline int32_t greatest(const int32_t *scores, size_t count) {
  if (count < 4) return MAX(MAX(scores[0], scores[count / 2]), scores[count - 1]);
  simde__m128i most = simde_mm_loadu_si128(scores + count - 4);
  for (size_t c = 0; c + 4 < count; c += 4)
    most = simde_mm_max_epi32(most, simde_mm_loadu_si128(scores + c));
  most = simde_mm_max_epi32(most, simde_mm_shuffle_epi32(most, SIMDE_MM_SHUFFLE(1, 0, 3, 2)));
  most = simde_mm_max_epi32(most, simde_mm_shuffle_epi32(most, SIMDE_MM_SHUFFLE(2, 3, 0, 1)));
  return simde_mm_cvtsi128_si32(most);
}

// Four sums are kept on every processor, so that all round alike.
SIMD_INLINE void share_row(const shares *of, bool in_table, int32_t best, const int32_t *scores,
                           size_t classes, double *restrict out) {
  typedef double four __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));
  size_t in_fours = classes - classes % 4;
  four sums = {0};
  for (size_t c = 0; c < in_fours; c += 4) {
    four some = {
        share_of(of, in_table, best, scores[c]), share_of(of, in_table, best, scores[c + 1]),
        share_of(of, in_table, best, scores[c + 2]), share_of(of, in_table, best, scores[c + 3])};
    sums += *(four *)(out + c) = some;
  }
  double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]), rest[3] = {0};
  for (size_t i = 0; i < classes % 4; i++)
    sum += rest[i] = share_of(of, in_table, best, scores[in_fours + i]);
  double inverse = 1 / sum;
  for (size_t c = 0; c < in_fours; c += 4) *(four *)(out + c) *= inverse;
  for (size_t i = 0; i < classes % 4; i++) out[in_fours + i] = rest[i] * inverse;
}

// Rows go in blocks, and each step has a loop of its own, so that the rows' work overlaps.
void SIMD_NAME(softmax_rows)(double scale, const int32_t *scores, size_t count, size_t classes,
                             double *restrict out) {
  enum { BLOCK = 32 };
  shares of;
  share_bits(scale, &of);
  for (size_t rows; (rows = MIN(count, BLOCK)); count -= rows) {
    int32_t highest = INT32_MIN, lowest = INT32_MAX, best[BLOCK];
    for (size_t i = 0; i < rows * classes; i++)
      highest = MAX(highest, scores[i]), lowest = MIN(lowest, scores[i]);
    uint32_t widest = (uint32_t)highest - (uint32_t)lowest;
    fill_table(&of, widest);
    for (size_t row = 0; row < rows; row++) best[row] = greatest(scores + row * classes, classes);
    for (size_t row = 0; row < rows; row++, scores += classes, out += classes)
      if (widest < TABLE_SIZE) share_row(&of, true, best[row], scores, classes, out);
      else share_row(&of, false, best[row], scores, classes, out);
  }
}
