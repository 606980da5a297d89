// The yardstick for the CPU path: a plain AVX2 loop of 8-bit dendrites on data already in the L1
// cache, on one core. It prints synapses a second.
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#include "support/random.h"

enum { FEATURES = 16, DENDRITES = 512, VECTORS = 8, TILES = 2000, RUNS = 9 };
static __m256i x[FEATURES][VECTORS], best[VECTORS];
static int32_t lo[DENDRITES][FEATURES], hi[DENDRITES][FEATURES];

static __attribute__((noinline)) void tile(void) {
  for (int k = 0; k < DENDRITES; k++) {
    __m256i m[VECTORS];
    for (int v = 0; v < VECTORS; v++) m[v] = _mm256_set1_epi8(127);
#pragma GCC unroll 1
    for (int i = 0; i < FEATURES; i++) {
      __m256i l = _mm256_set1_epi32(lo[k][i]), h = _mm256_set1_epi32(hi[k][i]);
      for (int v = 0; v < VECTORS; v++)
        m[v] = _mm256_min_epi8(
            m[v], _mm256_min_epi8(_mm256_subs_epi8(x[i][v], l), _mm256_subs_epi8(h, x[i][v])));
    }
    for (int v = 0; v < VECTORS; v++) best[v] = _mm256_max_epi8(best[v], m[v]);
  }
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  random_source random = {1};
  for (size_t i = 0; i < sizeof x; i++) ((uint8_t *)x)[i] = (uint8_t)random_bits(&random);
  for (int k = 0; k < DENDRITES; k++)
    for (int i = 0; i < FEATURES; i++) {
      lo[k][i] = (int32_t)random_below(&random, 128) * 0x01010101;
      hi[k][i] = (int32_t)random_below(&random, 128) * 0x01010101;
    }
  double top = 0;
  for (int run = 0; run < RUNS; run++) {
    double start = seconds();
    for (int t = 0; t < TILES; t++) tile();
    double rate = 2.0 * FEATURES * DENDRITES * sizeof best * TILES / (seconds() - start);
    if (rate > top) top = rate;
  }
  volatile int sink = _mm256_movemask_epi8(best[0]);
  (void)sink;
  printf("%.0f\n", top);
}
