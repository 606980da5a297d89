// Reading a JSON document whose mistakes are named with their place. After the first mistake every
// call gives a harmless default, so callers check the status once, at the end.
#pragma once

#include <jansson.h>

#include "dendra.h"

typedef struct {
  dendra_status status;
  dendra_error *err;
} field_report;

// A value, NULL when it is absent, and the way to it.
typedef struct field {
  json_t *value;
  field_report *report;
  const struct field *parent;
  const char *key; // NULL for an item of an array
  size_t index;
} field;

__attribute__((format(printf, 2, 3))) void field_fail(const field *place, const char *format, ...);
// calloc that records a failure.
void *field_allocate(const field *place, size_t count, size_t size);

field field_member(const field *object, const char *key);
field field_item(const field *list, size_t index);

// Requires an object with no other keys than those of one or two lists of KEYS.
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
void field_keys(const field *object, const char *const *keys, const char *const *more_keys);
// Requires an array, and gives its length.
size_t field_length(field array, size_t limit);
const char *field_text(field text);
// The same, for the caller to free.
char *field_copy(field text);

// The rest have a default for an absent value.
double field_number(field number, double absent);
long field_integer(field number, long lowest, long highest, long absent);
bool field_flag(field flag);
// Whether the value is the second of two words.
bool field_choice(field word, const char *usual, const char *other);
