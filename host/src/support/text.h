// Text that is the same in every locale and safe on a terminal.
#pragma once

#include <stdarg.h>
#include <stddef.h>

// snprintf in the C locale.
__attribute__((format(printf, 3, 4))) int text_format(char *out, size_t size, const char *format,
                                                      ...);
__attribute__((format(printf, 3, 0))) int text_vformat(char *out, size_t size, const char *format,
                                                       va_list args);

// strtod in the C locale.
double text_number(const char *text);

// A number in 15 digits or fewer if they read back as the same double, and otherwise in 17.
typedef struct {
  char text[32];
} exact_text;
exact_text text_exact(double value);

// Copies as much as fits, with \xNN for each byte of a control character or of invalid UTF-8.
void text_printable(char *out, size_t size, const char *text);
