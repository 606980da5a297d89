// For *_simd.c files: turns the square of bytes in each half of 16 vectors about its diagonal.
#pragma once

#include <simde/x86/avx2.h>

#include "support/simd.h"

enum { SQUARE = sizeof(simde__m128i) };

// Four perfect shuffles do it.
SIMD_INLINE void transpose_halves(simde__m256i lines[SQUARE]) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; round++) {
    simde__m256i mixed[SQUARE];
#pragma GCC unroll 16
    for (size_t i = 0; i < SQUARE / 2; i++) {
      mixed[2 * i] = simde_mm256_unpacklo_epi8(lines[i], lines[i + SQUARE / 2]);
      mixed[2 * i + 1] = simde_mm256_unpackhi_epi8(lines[i], lines[i + SQUARE / 2]);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < SQUARE; i++) lines[i] = mixed[i];
  }
}
