// The runtime is the arithmetic that defines every result. It is C99 that also builds as C++, with
// no heap, no floats and no libc, so the library and a microcontroller run the same text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An export that holds the runtime in one file makes its functions private.
#ifndef RUNTIME_API
#define RUNTIME_API
#endif

enum { CODE_MAX = 255 };

static inline int32_t runtime_min(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t runtime_max(int32_t a, int32_t b) { return a > b ? a : b; }
