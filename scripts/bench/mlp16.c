// A peer for the benchmark: an MLP with 16-bit weights and activations, for x86. mlp16.py compiles
// it for one network, whose sizes are then constants. A vector holds neighbouring outputs, and each
// multiplication takes two inputs.
#include <immintrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef LANES // an example, for the linters
#define LANES 8
#define INPUTS 16
#define TAKE_ROOTS 0
#define LAYERS LAYER(16, 64, 9) LAST_LAYER(64, 32)
#endif

typedef int32_t ints __attribute__((vector_size(4 * LANES), may_alias));
typedef float floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t two_inputs __attribute__((may_alias));

#define INLINE __attribute__((always_inline)) static inline
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

#if LANES == 16
typedef __m512i untyped;
#define NATIVE(name) _mm512_##name
INLINE floats load_some(const float *from, int count) {
  return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
}
INLINE void store_words(int16_t *to, ints values) {
  _mm256_storeu_si256((void *)to, _mm512_cvtsepi32_epi16((untyped)values));
}
INLINE int32_t greatest(ints values) { return _mm512_reduce_max_epi32((untyped)values); }
#else
typedef __m256i untyped;
#define NATIVE(name) _mm256_##name
INLINE floats load_some(const float *from, int count) {
  if (count == LANES) return _mm256_loadu_ps(from);
  return _mm256_maskload_ps(from, (untyped)((ints){0, 1, 2, 3, 4, 5, 6, 7} < count));
}
INLINE __m128i half(ints values, bool upper) {
  return upper ? _mm256_extracti128_si256((untyped)values, 1)
               : _mm256_castsi256_si128((untyped)values);
}
INLINE void store_words(int16_t *to, ints values) {
  _mm_storeu_si128((void *)to, _mm_packs_epi32(half(values, false), half(values, true)));
}
INLINE int32_t greatest(ints values) {
  __m128i four = _mm_max_epi32(half(values, false), half(values, true));
  __m128i two = _mm_max_epi32(four, _mm_shuffle_epi32(four, 0x4E));
  return _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32(two, 0xB1)));
}
#endif

enum { ROWS = 8, CLASS_MASK = 255, PADDED_INPUTS = (INPUTS + LANES - 1) / LANES * LANES };
enum { WIDEST = PADDED_INPUTS > 256 ? PADDED_INPUTS : 256 };

INLINE ints larger(ints a, ints b) { return (ints)NATIVE(max_epi32)((untyped)a, (untyped)b); }

INLINE ints multiply_add(ints sums, ints inputs, ints weights) {
#ifdef __AVX512VNNI__
  return (ints)NATIVE(dpwssd_epi32)((untyped)sums, (untyped)inputs, (untyped)weights);
#else
  return sums + (ints)NATIVE(madd_epi16)((untyped)inputs, (untyped)weights);
#endif
}

// The weights are the biases, and then a line for each two inputs. Without `out`, it ranks the
// classes, each with its number in its score's low bits. Returns the next layer's weights.
INLINE const ints *run_layer(int rows, int inputs, int outputs, int shift, const ints *weights,
                             int16_t in[][WIDEST], int16_t out[][WIDEST], ints *best) {
  enum { SUMS = LANES == 16 ? 16 : 8 }; // that stay in registers
  const int vectors = (outputs + LANES - 1) / LANES;
  const int wide = vectors % 4 == 0 ? 4 : 2 - vectors % 2;
  const int tall = SUMS / wide < rows ? SUMS / wide : rows;
  ints lanes;
  EACH(i, LANES) lanes[i] = i;
  for (int top = 0; top < rows; top += tall)
    for (int left = 0; left < vectors; left += wide) {
      ints sums[ROWS][4];
      EACH(r, tall) EACH(v, wide) sums[r][v] = weights[left + v];
      for (int k = 0; k < (inputs + 1) / 2; k++) EACH(r, tall) {
          ints both = (ints){0} + ((two_inputs *)in[top + r])[k];
          EACH(v, wide)
          sums[r][v] = multiply_add(sums[r][v], both, weights[(k + 1) * vectors + left + v]);
        }
      EACH(r, tall) EACH(v, wide) {
        int first = (left + v) * LANES;
        if (out) store_words(out[top + r] + first, larger(sums[r][v] >> shift, (ints){0}));
        else best[top + r] = larger(best[top + r], (sums[r][v] & ~CLASS_MASK) | (lanes + first));
      }
    }
  return weights + ((inputs + 1) / 2 + 1) * vectors;
}

// `scaling` has a gain and an offset for each vector of inputs.
INLINE void run_rows(int rows, const float *values, const floats *scaling, const ints *weights,
                     int32_t *classes) {
  _Alignas(ints) int16_t buffers[2][ROWS][WIDEST];
  ints best[ROWS];
  EACH(r, rows) {
    best[r] = (ints){0} + INT32_MIN;
    for (int k = 0, v = 0; k < INPUTS; k += LANES, v += 2) {
      floats x = load_some(values + r * INPUTS + k, INPUTS - k < LANES ? INPUTS - k : LANES);
      if (TAKE_ROOTS) x = NATIVE(sqrt_ps)(x);
      store_words(buffers[0][r] + k, (ints)NATIVE(cvtps_epi32)(x * scaling[v] + scaling[v + 1]));
    }
  }
  int side = 0;
#define LAYER(inputs, outputs, shift)                                                              \
  weights = run_layer(rows, inputs, outputs, shift, weights, buffers[side], buffers[!side], NULL); \
  side = !side;
#define LAST_LAYER(inputs, outputs)                                                                \
  run_layer(rows, inputs, outputs, 0, weights, buffers[side], NULL, best);
  LAYERS
  EACH(r, rows) classes[r] = greatest(best[r]) & CLASS_MASK;
}

void predict(const float *values, size_t count, const floats *scaling, const ints *weights,
             int32_t *classes);
void predict(const float *values, size_t count, const floats *scaling, const ints *weights,
             int32_t *classes) {
  size_t row = 0;
  for (; row + ROWS <= count; row += ROWS)
    run_rows(ROWS, values + row * INPUTS, scaling, weights, classes + row);
  for (; row < count; row++) run_rows(1, values + row * INPUTS, scaling, weights, classes + row);
}
