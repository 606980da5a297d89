// Link-time placeholders for parts that are being written. Each real definition overrides one.
#include <stdlib.h>
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
__attribute__((weak)) void array_compile(void) { abort(); }
__attribute__((weak)) void tree_compile(void) { abort(); }
