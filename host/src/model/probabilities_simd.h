#pragma once

#include <stdint.h>

#include "support/simd.h"

// Each row's exp(scale * score), divided by their sum.
SIMD_DECLARE(void, softmax_rows, double scale, const int32_t *scores, size_t count, size_t classes,
             double *out);
