// For *_wide.c files: vectors of the processor's own width. Emulating a wider one is slow to run,
// and very slow to compile.
#pragma once

#include <simde/x86/avx2.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/simd.h"

enum { VECTOR_BYTES = VECTOR_BYTES_AT(SIMD_LEVEL) };

// Typed, since the compiler copies registers in loops over the intrinsics' untyped vectors.
#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES), may_alias))
typedef VECTOR_OF(char) bytes;
typedef VECTOR_OF(uint8_t) unsigned_bytes;
typedef VECTOR_OF(uint16_t) words;
typedef VECTOR_OF(int32_t) ints;
typedef VECTOR_OF(uint64_t) longs;

// A quad is 16 bytes; byte shuffles stay within one.
enum { QUAD_BYTES = 16 };

#if defined(SIMD_AVX512)
#include <immintrin.h>
typedef __m512i untyped;
#define NATIVE(name) _mm512_##name
#define spread_quad _mm512_broadcast_i32x4
#elif defined(SIMD_AVX2)
typedef simde__m256i untyped;
#define NATIVE(name) simde_mm256_##name
#define spread_quad simde_mm256_broadcastsi128_si256
#else
typedef simde__m128i untyped;
#define NATIVE(name) simde_mm_##name
#define spread_quad
#endif

#define BYTEWISE(name, a, b) ((bytes)NATIVE(name)((untyped)(a), (untyped)(b)))

// These take bytes as signed, and subtraction saturates.
static inline bytes least(bytes a, bytes b) { return BYTEWISE(min_epi8, a, b); }
static inline bytes most(bytes a, bytes b) { return BYTEWISE(max_epi8, a, b); }
static inline bytes minus(bytes a, bytes b) { return BYTEWISE(subs_epi8, a, b); }

static inline bytes all_bytes(int byte) { return (bytes)NATIVE(set1_epi8)((char)byte); }

static inline bytes spread_four(uint32_t four) { return (bytes)NATIVE(set1_epi32)((int32_t)four); }

static inline bytes load_unaligned(const void *from) {
  bytes loaded;
  __builtin_memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

// Into the nearest cache, or the next. The address may lie past the data.
SIMD_INLINE void fetch_soon(uintptr_t address, bool nearest) {
  const void *pointer = (const void *)address; // NOLINT(performance-no-int-to-ptr)
  if (nearest) __builtin_prefetch(pointer, 0, 3);
  else __builtin_prefetch(pointer, 0, 1);
}

// A table of 16 bytes, and its entry for each lane. A place with its top bit set gives 0.
static inline bytes load_table(const void *from) {
  return (bytes)spread_quad(simde_mm_loadu_si128(from));
}
static inline bytes look_up(bytes table, bytes places) {
  return BYTEWISE(shuffle_epi8, table, places);
}

static inline uint64_t sum_of_longs(longs lanes) {
#if defined(SIMD_AVX512)
  return (uint64_t)_mm512_reduce_add_epi64((untyped)lanes);
#else
  uint64_t sum = 0;
  for (size_t i = 0; i < VECTOR_BYTES / sizeof sum; i++) sum += lanes[i];
  return sum;
#endif
}

// Bit n tells whether lane n is negative.
static inline uint64_t sign_bits(bytes lanes) {
#ifdef SIMD_AVX512
  return _mm512_movepi8_mask((untyped)lanes);
#else
  return (uint32_t)NATIVE(movemask_epi8)((untyped)lanes);
#endif
}

// The other way: all ones in lane n if bit n is set.
static inline bytes lanes_of_bits(uint64_t bits) {
#ifdef SIMD_AVX512
  return (bytes)_mm512_movm_epi8(bits);
#else
  longs eights, own_bit = (longs){0} + 0x8040201008040201U;
  for (size_t i = 0; i < VECTOR_BYTES / 8; i++)
    eights[i] = (uint8_t)(bits >> 8 * i) * 0x0101010101010101U;
  return (bytes)((bytes)(eights & own_bit) == (bytes)own_bit);
#endif
}

// Shifts into each byte whether a > b there. The bit lands at `place`, if places come from the
// highest down to 0.
SIMD_INLINE bytes note_greater(bytes notes, int place, bytes a, bytes b) {
#ifdef SIMD_AVX512
  return (bytes)_mm512_mask_add_epi8((untyped)notes, _mm512_cmpgt_epi8_mask((untyped)a, (untyped)b),
                                     (untyped)notes, (untyped)all_bytes(1 << place));
#else
  (void)place;
  return BYTEWISE(sub_epi8, BYTEWISE(add_epi8, notes, notes), BYTEWISE(cmpgt_epi8, a, b));
#endif
}
