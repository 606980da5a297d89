// For *_wide.c files: vectors of floats, and choices among their lanes.
#pragma once

#include <simde/x86/fma.h>

#include "support/vectors.h"

enum { FLOAT_LANES = VECTOR_BYTES / sizeof(float), QUAD_FLOATS = QUAD_BYTES / sizeof(float) };

// A lane_set is what a comparison gives; & and | join two. pick_floats reads tables of up to
// PICK_BITS bits.
#if defined(SIMD_AVX512)
typedef __m512 floats;
enum { PICK_BITS = 5 };
#elif defined(SIMD_AVX2)
typedef simde__m256 floats;
enum { PICK_BITS = 3 };
#else
typedef simde__m128 floats;
enum { PICK_BITS = 8 };
#endif

static inline floats all_floats(float value) { return NATIVE(set1_ps)(value); }

// Only some builds round just once, so no result may depend on the last bit.
static inline floats multiply_add(floats a, floats b, floats c) {
#ifdef SIMD_AVX2
  return NATIVE(fmadd_ps)(a, b, c);
#else
  return a * b + c;
#endif
}

#ifdef SIMD_AVX512
typedef __mmask16 lane_set;
static inline lane_set above(floats a, floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
static inline lane_set at_least(floats a, floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ); }
static inline lane_set equal(floats a, floats b) { return _mm512_cmpeq_ps_mask(a, b); }
static inline lane_set either_nan(floats a, floats b) { return _mm512_cmpunord_ps_mask(a, b); }
static inline unsigned lane_bits(lane_set lanes) { return lanes; }
static inline lane_set lanes_with_bit(ints numbers, int bit) {
  return _mm512_test_epi32_mask((untyped)numbers, _mm512_set1_epi32(1 << bit));
}
static inline floats choose(lane_set lanes, floats there, floats elsewhere) {
  return _mm512_mask_blend_ps(lanes, elsewhere, there);
}
static inline ints count_lanes(ints counts, lane_set lanes) {
  return (ints)_mm512_mask_add_epi32((untyped)counts, lanes, (untyped)counts, _mm512_set1_epi32(1));
}
static inline ints mark_lanes(ints marks, lane_set lanes, uint32_t mark) {
  return (ints)_mm512_mask_or_epi32((untyped)marks, lanes, (untyped)marks,
                                    _mm512_set1_epi32((int32_t)mark));
}
#else
typedef ints lane_set;
static inline lane_set above(floats a, floats b) { return a > b; }
static inline lane_set at_least(floats a, floats b) { return a >= b; }
static inline lane_set equal(floats a, floats b) { return a == b; }
static inline lane_set either_nan(floats a, floats b) { return ~(equal(a, a) & equal(b, b)); }
static inline unsigned lane_bits(lane_set lanes) {
  return (unsigned)NATIVE(movemask_ps)((floats)lanes);
}
// Only `choose` and lane_bits may take this set, since just its lanes' signs are right.
static inline lane_set lanes_with_bit(ints numbers, int bit) {
  return (ints)NATIVE(slli_epi32)((untyped)numbers, 31 - bit);
}
static inline floats choose(lane_set lanes, floats there, floats elsewhere) {
  return NATIVE(blendv_ps)(elsewhere, there, (floats)lanes);
}
static inline ints count_lanes(ints counts, lane_set lanes) { return counts - lanes; }
static inline ints mark_lanes(ints marks, lane_set lanes, uint32_t mark) {
  return marks | (lanes & (int32_t)mark);
}
#endif

// Each lane's entry in a table of 2^bits floats, by the low bits of its place. A whole vector may
// be read from a shorter table.
SIMD_INLINE floats pick_floats(const float *table, int bits, ints places) {
  if (bits == 0) return all_floats(*table);
#if defined(SIMD_AVX512)
  if (bits < PICK_BITS) return _mm512_permutexvar_ps((untyped)places, _mm512_loadu_ps(table));
  return _mm512_permutex2var_ps(_mm512_loadu_ps(table), (untyped)places,
                                _mm512_loadu_ps(table + FLOAT_LANES));
#elif defined(SIMD_AVX2)
  if (bits < PICK_BITS) // a shuffle within quads is faster
    return simde_mm256_permutevar_ps((floats)load_table(table), (untyped)places);
  return simde_mm256_permutevar8x32_ps(simde_mm256_loadu_ps(table), (untyped)places);
#else
  return (floats){table[places[0]], table[places[1]], table[places[2]], table[places[3]]};
#endif
}

SIMD_INLINE floats pick_lanes(floats from, ints places) {
  return pick_floats((const float *)&from, __builtin_ctz(FLOAT_LANES), places);
}

static inline floats join_quads(const simde__m128 quads[VECTOR_BYTES / QUAD_BYTES]) {
#if defined(SIMD_AVX512)
  floats joined = _mm512_insertf32x4(_mm512_castps128_ps512(quads[0]), quads[1], 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(joined, quads[2], 2), quads[3], 3);
#elif defined(SIMD_AVX2)
  return simde_mm256_set_m128(quads[1], quads[0]);
#else
  return quads[0];
#endif
}

// Two perfect shuffles turn the square in each quad of four vectors about its diagonal.
SIMD_INLINE void transpose_quads(floats lines[QUAD_FLOATS]) {
  for (size_t round = 0; round < 2; round++) {
    floats a = lines[0], b = lines[1], c = lines[2], d = lines[3];
    lines[0] = NATIVE(unpacklo_ps)(a, c), lines[1] = NATIVE(unpackhi_ps)(a, c);
    lines[2] = NATIVE(unpacklo_ps)(b, d), lines[3] = NATIVE(unpackhi_ps)(b, d);
  }
}

// Four vectors of numbers from 0 to 255, in their order.
static inline bytes narrow(const ints four[4]) {
  untyped mixed = (untyped)BYTEWISE(packus_epi16, BYTEWISE(packs_epi32, four[0], four[1]),
                                    BYTEWISE(packs_epi32, four[2], four[3]));
#if defined(SIMD_AVX512)
  ints order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
  return (bytes)_mm512_permutexvar_epi32((untyped)order, mixed);
#elif defined(SIMD_AVX2)
  return (bytes)simde_mm256_permutevar8x32_epi32(mixed, (untyped)(ints){0, 4, 1, 5, 2, 6, 3, 7});
#else
  return (bytes)mixed;
#endif
}
