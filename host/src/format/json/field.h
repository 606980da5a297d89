// Reading a JSON document whose mistakes are named with their place. After the first mistake every
// call gives a harmless default, so callers check the status once, at the end.
#pragma once

#include "format/json/document.h"

typedef struct {
  const json_document *document;
  dendra_status status;
  dendra_error *err;
} field_report;

// A value, NULL when it is absent, and the way to it.
typedef struct field {
  const json_value *value;
  field_report *report;
  const struct field *parent;
  const char *key; // NULL for an item of an array
  size_t index;
} field;

__attribute__((format(printf, 2, 3))) void field_fail(const field *place, const char *format, ...);
// calloc that records a failure.
void *field_allocate(const field *place, size_t count, size_t size);

field field_member(const field *object, const char *key);
// An item of a list, or of an object in the order of its keys in the file.
field field_item(const field *owner, size_t index);

static inline bool field_is(field place, value_kind kind) {
  return place.value && place.value->kind == kind;
}

// How many items it has, if it is of this kind.
static inline size_t field_count(field place, value_kind kind) {
  return field_is(place, kind) ? place.value->count : 0;
}

// Requires an object with no other keys than those of one or two lists of KEYS.
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
void field_keys(const field *object, const char *const *keys, const char *const *more_keys);
// Requires an array, and gives its length.
size_t field_length(field array, size_t limit);
const char *field_text(field text);

// The rest have a default for an absent value.
double field_number(field number, double absent);
long field_integer(field number, long lowest, long highest, long absent);
bool field_flag(field flag);
// Whether the value is the second of two words.
bool field_choice(field word, const char *usual, const char *other);
