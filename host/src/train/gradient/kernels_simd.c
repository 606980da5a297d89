#include "train/gradient/kernels.h"

#include <simde/x86/avx2.h>

#include "support/transpose.h"

typedef simde__m256i bytes;
typedef simde__m256 floats;
typedef simde__m128i chunk;

#define UNROLLED _Pragma("GCC unroll 16")

enum { FLOATS = 8, FORWARD_VECTORS = 4, MANTISSA_BITS = 23 };

SIMD_INLINE bytes load(const void *from) { return simde_mm256_loadu_si256(from); }
SIMD_INLINE void store(void *to, bytes value) { simde_mm256_storeu_si256(to, value); }
SIMD_INLINE floats all(float value) { return simde_mm256_set1_ps(value); }

SIMD_INLINE bytes bound_of(const pair_block *pairs, int face) {
  return simde_mm256_set1_epi32((int32_t)pairs->bound[face]);
}

SIMD_INLINE chunk load_chunk(const void *from) { return simde_mm_loadu_si128(from); }
SIMD_INLINE chunk low_half(bytes value) { return simde_mm256_castsi256_si128(value); }
SIMD_INLINE chunk high_half(bytes value) { return simde_mm256_extracti128_si256(value, 1); }

// Of two chunks of codes, as words.
SIMD_INLINE bytes difference(const uint8_t *a, const uint8_t *b) {
  return simde_mm256_sub_epi16(simde_mm256_cvtepu8_epi16(load_chunk(a)),
                               simde_mm256_cvtepu8_epi16(load_chunk(b)));
}

void SIMD_NAME(kernel_distances)(const uint8_t *row, const uint8_t *const *others, size_t count,
                                 size_t stride, const int16_t *scales, float *distances) {
  enum { FRACTION_BITS = 6 };
  for (size_t i = 0; i < count; i++) {
    floats sums = all(0);
    for (size_t f = 0; f < stride; f += ROW_CHUNK) {
      bytes gap = simde_mm256_slli_epi16(difference(row + f, others[i] + f), FRACTION_BITS);
      gap = simde_mm256_mulhrs_epi16(gap, load(scales + f));
      sums += simde_mm256_cvtepi32_ps(simde_mm256_madd_epi16(gap, gap));
    }
    simde__m128 sum = simde_mm256_castps256_ps128(sums) + simde_mm256_extractf128_ps(sums, 1);
    sum += simde_mm_movehl_ps(sum, sum);
    distances[i] = (sum[0] + sum[1]) / (1 << 2 * FRACTION_BITS);
  }
}

void SIMD_NAME(kernel_add_squares)(const uint8_t *row, const uint8_t *other, size_t stride,
                                   float factor, float *sums) {
  for (size_t f = 0; f < stride; f += ROW_CHUNK) {
    bytes gaps = difference(row + f, other + f);
    UNROLLED for (int half = 0; half < 2; half++) {
      floats gap = simde_mm256_cvtepi32_ps(
          simde_mm256_cvtepi16_epi32(half ? high_half(gaps) : low_half(gaps)));
      float *sum = sums + f + half * FLOATS;
      simde_mm256_storeu_ps(sum, simde_mm256_loadu_ps(sum) + all(factor) * gap * gap);
    }
  }
}

void SIMD_NAME(kernel_mix)(const row_mix *mixes, size_t count, size_t stride, uint8_t *rows) {
  const chunk sign = simde_mm_set1_epi8(INT8_MIN); // makes codes signed, and back again
  for (size_t i = 0; i < count; i++, rows += stride) {
    const row_mix mix = mixes[i];
    const bytes most = simde_mm256_set1_epi16(mix.most_move);
    for (size_t f = 0; f < stride; f += ROW_CHUNK) {
      chunk crossed = simde_mm_cmpgt_epi8(load_chunk(mix.odds + f), load_chunk(mix.coins + f));
      chunk row =
          simde_mm_blendv_epi8(load_chunk(mix.first + f), load_chunk(mix.second + f), crossed);
      bytes move = simde_mm256_mulhrs_epi16(difference(mix.toward + f, mix.away + f),
                                            simde_mm256_set1_epi16(mix.gain));
      move = simde_mm256_sign_epi16(simde_mm256_min_epi16(simde_mm256_abs_epi16(move), most), move);
      row = simde_mm_adds_epi8(row ^ sign, simde_mm_packs_epi16(low_half(move), high_half(move)));
      row = simde_mm_adds_epi8(row, load_chunk(mix.noise + f));
      simde_mm_storeu_si128((chunk *)(rows + f), row ^ sign);
    }
  }
}

void SIMD_NAME(kernel_transpose)(const uint8_t *const *rows, size_t count, size_t stride,
                                 batch_line *tile, size_t first) {
  for (size_t row = 0; row < count; row += VECTOR)
    for (size_t f = 0; f < stride; f += ROW_CHUNK) {
      bytes lines[ROW_CHUNK];
      UNROLLED for (int i = 0; i < ROW_CHUNK; i++) {
        lines[i] = simde_mm256_set_m128i(load_chunk(rows[row + ROW_CHUNK + i] + f),
                                         load_chunk(rows[row + i] + f));
      }
      transpose_halves(lines);
      UNROLLED for (int i = 0; i < ROW_CHUNK; i++) store(tile[f + i].rows + first + row, lines[i]);
    }
}

// One dendrite's margins for `vectors` vectors of rows from `first`.
SIMD_INLINE void find_margins(const pair_block *pairs, size_t blocks, const batch_line *tile,
                              size_t first, int vectors, bytes *margins) {
  UNROLLED for (int v = 0; v < vectors; v++) margins[v] = simde_mm256_set1_epi8(-1);
  for (const pair_block *end = pairs + blocks; pairs < end; pairs++) {
    _Pragma("GCC unroll 2") for (int p = 0; p < BLOCK_PAIRS; p++) {
      const uint8_t *codes = tile[pairs->feature[p]].rows + first;
      bytes lo = bound_of(pairs, p), hi = bound_of(pairs, BLOCK_PAIRS + p);
      UNROLLED for (int v = 0; v < vectors; v++) {
        bytes x = load(codes + v * VECTOR);
        margins[v] =
            simde_mm256_min_epu8(margins[v], simde_mm256_min_epu8(simde_mm256_subs_epu8(x, lo),
                                                                  simde_mm256_subs_epu8(hi, x)));
      }
    }
  }
}

// Totals are kept as the even and the odd rows of each vector; this puts them back in order.
SIMD_INLINE void store_totals(uint16_t *to, bytes even, bytes odd) {
  bytes low = simde_mm256_unpacklo_epi16(even, odd), high = simde_mm256_unpackhi_epi16(even, odd);
  store(to, simde_mm256_permute2x128_si256(low, high, 0x20));
  store(to + VECTOR / 2, simde_mm256_permute2x128_si256(low, high, 0x31));
}

SIMD_INLINE void forward_rows(const dendrite_run *run, bool votes, const batch_line *tile,
                              size_t first, batch_totals *totals) {
  const bytes reach = simde_mm256_set1_epi8((int8_t)run->reach);
  // A word of `both` is an even row's total plus 256 times the next row's.
  bytes both[FORWARD_VECTORS] = {0}, odd[FORWARD_VECTORS] = {0};
  for (size_t k = 0; k < run->dendrites; k++) {
    bytes margins[FORWARD_VECTORS];
    find_margins(run->blocks + k * run->blocks_each, run->blocks_each, tile, first, FORWARD_VECTORS,
                 margins);
    UNROLLED for (int v = 0; v < FORWARD_VECTORS; v++) {
      if (votes) {
        bytes vote = simde_mm256_subs_epu8(margins[v], reach);
        both[v] = simde_mm256_add_epi16(both[v], vote);
        odd[v] = simde_mm256_add_epi16(odd[v], simde_mm256_srli_epi16(vote, 8));
      } else {
        both[v] = simde_mm256_max_epu8(both[v], margins[v]);
      }
    }
  }
  UNROLLED for (int v = 0; v < FORWARD_VECTORS; v++) {
    if (!votes) odd[v] = simde_mm256_srli_epi16(both[v], 8);
    bytes even = simde_mm256_sub_epi16(both[v], simde_mm256_slli_epi16(odd[v], 8));
    store_totals(totals->rows + first + v * VECTOR, even, odd[v]);
  }
}

void SIMD_NAME(kernel_forward)(const dendrite_run *run, const batch_line *tile,
                               batch_totals *totals) {
  for (size_t first = 0; first < BATCH; first += FORWARD_VECTORS * VECTOR) {
    if (run->votes) forward_rows(run, true, tile, first, totals);
    else forward_rows(run, false, tile, first, totals);
  }
}

// Two to a power of at most 0, within 7%: the power is written straight into a float's bits.
SIMD_INLINE floats rough_exp2(floats power) {
  enum { EXPONENT_BIAS = 127, LEAST_POWER = -40 };
  floats biased = simde_mm256_max_ps(power, all(LEAST_POWER)) + all(EXPONENT_BIAS);
  return simde_mm256_castsi256_ps(simde_mm256_cvttps_epi32(biased * all(1 << MANTISSA_BITS)));
}

// One over the square root, within 4%. Processors differ in their own estimates, and this does not.
SIMD_INLINE floats rough_inverse_root(floats value) {
  bytes half = simde_mm256_srli_epi32(simde_mm256_castps_si256(value), 1);
  return simde_mm256_castsi256_ps(simde_mm256_sub_epi32(simde_mm256_set1_epi32(0x5F37642F), half));
}

SIMD_INLINE void store_bytes(uint8_t *to, bytes words) {
  chunk halves = simde_mm_packs_epi32(low_half(words), high_half(words));
  simde_mm_storel_epi64((chunk *)to, simde_mm_packs_epi16(halves, halves));
}

// Turns eight rows' totals into odds, and returns those of "none of these".
SIMD_INLINE floats find_odds(const loss_shape *shape, float *totals, floats *sum) {
  floats top = all(shape->reject_total);
  for (size_t c = 0; c < shape->classes; c++)
    top = simde_mm256_max_ps(top, simde_mm256_loadu_ps(totals + c * PART_ROWS));
  floats none = *sum = rough_exp2((all(shape->reject_total) - top) * all(shape->scale));
  for (float *total = totals; total < totals + shape->classes * PART_ROWS; total += PART_ROWS) {
    floats odds = rough_exp2((simde_mm256_loadu_ps(total) - top) * all(shape->scale));
    simde_mm256_storeu_ps(total, odds);
    *sum += odds;
  }
  return none;
}

void SIMD_NAME(kernel_class_loss)(const loss_shape *shape, float *totals, part_targets *targets,
                                  batch_line *gradients, size_t first) {
  for (size_t row = 0; row < PART_ROWS; row += FLOATS) {
    floats sum, right = find_odds(shape, totals + row, &sum);
    bytes label = load(targets->label + row);
    floats unit = simde_mm256_loadu_ps(targets->weight + row) / sum;
    floats dither = simde_mm256_loadu_ps(targets->dither + row);
    for (size_t c = 0; c < shape->classes; c++) {
      floats odds = simde_mm256_loadu_ps(totals + c * PART_ROWS + row);
      bytes own = simde_mm256_cmpeq_epi32(label, simde_mm256_set1_epi32((int32_t)c));
      floats mask = simde_mm256_castsi256_ps(own);
      right = simde_mm256_blendv_ps(right, odds, mask);
      floats size = simde_mm256_blendv_ps(odds, sum - odds, mask) * unit;
      bytes whole = simde_mm256_cvttps_epi32(size + dither);
      store_bytes(gradients[c].rows + first + row, simde_mm256_sub_epi32(whole ^ own, own));
    }
    simde_mm256_storeu_ps(targets->error + row, all(1) - right / sum);
  }
}

void SIMD_NAME(kernel_number_loss)(const loss_shape *shape, const float *totals,
                                   const part_targets *targets, batch_line *gradients,
                                   size_t first) {
  enum { MOST_RESIDUAL = 3 }; // in deviations; beyond it the loss is linear
  for (size_t row = 0; row < PART_ROWS; row += FLOATS) {
    floats total =
        simde_mm256_loadu_ps(totals + row) - simde_mm256_loadu_ps(totals + PART_ROWS + row);
    floats residual = total * all(shape->scale) - simde_mm256_loadu_ps(targets->value + row);
    residual =
        simde_mm256_min_ps(simde_mm256_max_ps(residual, all(-MOST_RESIDUAL)), all(MOST_RESIDUAL));
    floats size = simde_mm256_floor_ps(residual * simde_mm256_loadu_ps(targets->weight + row) +
                                       simde_mm256_loadu_ps(targets->dither + row));
    store_bytes(gradients[0].rows + first + row, simde_mm256_cvttps_epi32(size));
    store_bytes(gradients[1].rows + first + row, simde_mm256_cvttps_epi32(-size));
  }
}

size_t SIMD_NAME(kernel_nonzero)(const batch_line *line, uint16_t *rows) {
  size_t count = 0;
  for (size_t first = 0; first < BATCH; first += VECTOR) {
    bytes zero = simde_mm256_cmpeq_epi8(load(line->rows + first), simde_mm256_setzero_si256());
    for (uint32_t left = ~(uint32_t)simde_mm256_movemask_epi8(zero); left; left &= left - 1)
      rows[count++] = (uint16_t)(first + (size_t)__builtin_ctz(left));
  }
  return count;
}

// Two vectors of words become one, which holds sums of the first's and of the second's in turn.
#define FOLD(bits, a, b)                                                                           \
  simde_mm256_adds_epi16(simde_mm256_unpacklo_epi##bits(a, b), simde_mm256_unpackhi_epi##bits(a, b))

// The sum of each of eight vectors of words. Saturation only clips a gradient.
SIMD_INLINE floats sum_each(const bytes *words) {
  bytes low = FOLD(32, FOLD(16, words[0], words[1]), FOLD(16, words[2], words[3]));
  bytes high = FOLD(32, FOLD(16, words[4], words[5]), FOLD(16, words[6], words[7]));
  bytes halves = FOLD(64, low, high);
  chunk sums = simde_mm_adds_epi16(low_half(halves), high_half(halves));
  return simde_mm256_cvtepi32_ps(simde_mm256_cvtepi16_epi32(sums));
}

// Moves the lower or the upper faces of a pair_block.
SIMD_INLINE void move_faces(pair_block *pairs, int side, floats push, const step_sizes *step) {
  const int first = side * BLOCK_PAIRS;
  push += all(step->pull);
  floats mean = simde_mm256_load_ps(pairs->mean + first);
  floats square = simde_mm256_load_ps(pairs->square + first);
  mean = mean * all(step->mean_decay) + push;
  square = square * all(step->square_decay) + (push * push + all(1));
  floats face = simde_mm256_load_ps(pairs->face + first);
  face += mean * rough_inverse_root(square) * all(step->rate);
  face = simde_mm256_min_ps(simde_mm256_max_ps(face, all(0)), all(FACE_MAX));
  simde_mm256_store_ps(pairs->mean + first, mean);
  simde_mm256_store_ps(pairs->square + first, square);
  simde_mm256_store_ps(pairs->face + first, face);

  const bytes low_bytes = simde_mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C, 0,
                                                 0x04040404, 0x08080808, 0x0C0C0C0C);
  bytes bound = simde_mm256_shuffle_epi8(simde_mm256_cvttps_epi32(face + all(0.5F)), low_bytes);
  store(pairs->bound + first, side ? ~bound : bound);
}

// A face's share of a row's gradient is how far its margin lies below the row's level. The level is
// up to `blend` above the dendrite's margin, and sinks to it as the dendrite ceases to matter.
SIMD_INLINE bytes level_of(const dendrite_run *run, bytes margin, bytes best, bytes blend) {
  bytes lead = run->votes
                   ? simde_mm256_min_epu8(margin, blend)
                   : simde_mm256_min_epu8(
                         margin, simde_mm256_subs_epu8(blend, simde_mm256_subs_epu8(best, margin)));
  return simde_mm256_adds_epu8(margin, lead);
}

SIMD_INLINE void learn_side(pair_block *pairs, int side, const active_rows *rows, size_t vectors,
                            const bytes *levels, const step_sizes *step) {
  bytes pushes[BLOCK_PAIRS] = {0};
  for (size_t v = 0; v < vectors; v++) {
    bytes gradient = load(rows->gradient.rows + v * VECTOR);
    UNROLLED for (int p = 0; p < BLOCK_PAIRS; p++) {
      bytes x = load(rows->tile[pairs->feature[p]].rows + v * VECTOR);
      bytes bound = bound_of(pairs, side * BLOCK_PAIRS + p);
      bytes margin = side ? simde_mm256_subs_epu8(bound, x) : simde_mm256_subs_epu8(x, bound);
      bytes push = simde_mm256_maddubs_epi16(simde_mm256_subs_epu8(levels[v], margin), gradient);
      pushes[p] = v ? simde_mm256_adds_epi16(pushes[p], push) : push;
    }
  }
  move_faces(pairs, side, sum_each(pushes), step);
}

SIMD_INLINE void learn_run(const dendrite_run *run, const active_rows *rows, size_t vectors,
                           step_sizes step) {
  const bytes blend = simde_mm256_set1_epi8((int8_t)step.blend);
  for (size_t k = 0; k < run->dendrites; k++) {
    pair_block *pairs = run->blocks + k * run->blocks_each;
    bytes levels[BATCH / VECTOR];
    for (size_t v = 0; v < vectors; v++) {
      bytes margin;
      find_margins(pairs, run->blocks_each, rows->tile, v * VECTOR, 1, &margin);
      levels[v] = level_of(run, margin, load(rows->best.rows + v * VECTOR), blend);
    }
    for (size_t b = 0; b < run->blocks_each; b++) {
      learn_side(pairs + b, 0, rows, vectors, levels, &step);
      learn_side(pairs + b, 1, rows, vectors, levels, &step);
    }
  }
}

void SIMD_NAME(kernel_learn)(const dendrite_run *run, const active_rows *rows,
                             const step_sizes *step) {
  // With many classes, each is active for few rows.
  if (rows->vectors == 1) learn_run(run, rows, 1, *step);
  else learn_run(run, rows, rows->vectors, *step);
}
