// A file named *_simd.c is compiled for the baseline processor and, on x86-64, again for AVX2.
// Its header declares a kernel with SIMD_DECLARE, the file defines SIMD_NAME(kernel), and callers
// use SIMD_PICK(kernel). Kernels use SIMDe or compiler vectors, so that one source serves Arm too.
//
// A file named *_wide.c is written on support/vectors.h, and has a third build for AVX-512. Its
// data depend on the vectors' width, so callers choose a level once and use WIDE_AT(level, kernel).
#pragma once

#include <stddef.h>

typedef enum { LEVEL_BASELINE, LEVEL_AVX2, LEVEL_AVX512 } simd_level;

#if defined(SIMD_AVX512)
#define SIMD_NAME(name) name##_avx512
#define SIMD_LEVEL LEVEL_AVX512
#elif defined(SIMD_AVX2)
#define SIMD_NAME(name) name##_avx2
#define SIMD_LEVEL LEVEL_AVX2
#else
#define SIMD_NAME(name) name##_baseline
#define SIMD_LEVEL LEVEL_BASELINE
#endif

#define VECTOR_BYTES_AT(level) ((size_t)16 << (level))

// For a kernel's parts, whose values must stay in registers and whose formats must be constants.
#define SIMD_INLINE __attribute__((always_inline)) static inline

#define SIMD_DECLARE(result, name, ...)                                                            \
  result name##_baseline(__VA_ARGS__);                                                             \
  result name##_avx2(__VA_ARGS__);                                                                 \
  result name##_avx512(__VA_ARGS__)

// The highest that this processor runs.
static inline simd_level simd_best_level(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return LEVEL_BASELINE;
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512vl")
             ? LEVEL_AVX512
             : LEVEL_AVX2;
#else
  return LEVEL_BASELINE;
#endif
}

#ifdef __x86_64__
#define SIMD_AT(level, name) ((level) >= LEVEL_AVX2 ? name##_avx2 : name##_baseline)
#define WIDE_AT(level, name) ((level) == LEVEL_AVX512 ? name##_avx512 : SIMD_AT(level, name))
#else
#define SIMD_AT(level, name) ((void)(level), name##_baseline)
#define WIDE_AT SIMD_AT
#endif
#define SIMD_PICK(name) SIMD_AT(simd_best_level(), name)
