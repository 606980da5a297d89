// A file named *_simd.c is compiled for the baseline processor and, on x86-64, again for AVX2.
// Its header declares a kernel with SIMD_DECLARE, the file defines SIMD_NAME(kernel), and callers
// use SIMD_PICK(kernel). Kernels use SIMDe or compiler vectors, so that one source serves Arm too.
#pragma once

#ifdef SIMD_AVX2
#define SIMD_NAME(name) name##_avx2
#else
#define SIMD_NAME(name) name##_baseline
#endif

// For a kernel's parts, whose values must stay in registers and whose formats must be constants.
#define SIMD_INLINE __attribute__((always_inline)) static inline

#define SIMD_DECLARE(result, name, ...)                                                            \
  result name##_baseline(__VA_ARGS__);                                                             \
  result name##_avx2(__VA_ARGS__)

#ifdef __x86_64__
#define SIMD_PICK(name)                                                                            \
  (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? name##_avx2 : name##_baseline)
#else
#define SIMD_PICK(name) name##_baseline
#endif
