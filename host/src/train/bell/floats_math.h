// Functions of eight floats. Only exactly rounded operations are used, so that trees learn the same
// coefficients on every processor.
#pragma once

#include <math.h>
#include <simde/x86/avx.h>

#include "train/bell/floats.h"

typedef int32_t float_bits __attribute__((vector_size(sizeof(floats))));

static inline floats floats_all(float value) { return simde_mm256_set1_ps(value); }
static inline floats floats_max(floats a, floats b) { return simde_mm256_max_ps(a, b); }
static inline floats floats_min(floats a, floats b) { return simde_mm256_min_ps(a, b); }
static inline floats floats_sqrt(floats a) { return simde_mm256_sqrt_ps(a); }

static inline floats floats_limit(floats a, floats size) {
  return floats_max(floats_min(a, size), -size);
}

// Of a positive number, to 2e-5: its exponent, and the series of 2 artanh for the rest.
static inline floats floats_log(floats a) {
  enum { FRACTION_BITS = 23, BIAS = 127 };
  float_bits exponent = ((float_bits)a >> FRACTION_BITS) - BIAS;
  floats rest = (floats)((float_bits)a - exponent * (1 << FRACTION_BITS));
  floats s = (rest - 1) / (rest + 1), s2 = s * s;
  return __builtin_convertvector(exponent, floats) * (float)M_LN2 +
         s * (2 + s2 * (2.0F / 3 + s2 * (2.0F / 5 + s2 * (2.0F / 7))));
}

// The logistic less one half, to 5e-5: the [7/6] Pade approximant, up to where it reaches 1/2.
static inline floats floats_logistic(floats logit) {
  floats u = floats_limit(logit, floats_all(9.9F)), u2 = u * u, u4 = u2 * u2;
  floats above = u * ((2162160 + 69300 * u2) + u4 * (378 + 0.25F * u2));
  return above / ((8648640 + 997920 * u2) + u4 * (12600 + 28 * u2));
}

static inline floats floats_logit(const floats k[NODE_COEFFICIENTS], floats x, floats y) {
  return (k[K_XX] * x + k[K_X] + k[K_XY] * y) * x + ((k[K_YY] * y + k[K_Y]) * y + k[K_ONE]);
}
