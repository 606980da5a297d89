// The assertions that tests/support needs. Criterion itself starts each test as a new program,
// which QEMU cannot follow without a change to the kernel's settings.
#pragma once

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define cr_assert_fail(...) errx(EXIT_FAILURE, __VA_ARGS__)
#define cr_assert(holds) ((holds) ? (void)0 : cr_assert_fail("%s is false", #holds))
#define cr_assert_gt(a, b) cr_assert((a) > (b))
