#include "format/json/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/text.h"

static void append_place(const field *place, char *out, size_t size) {
  if (!place->parent) return;
  append_place(place->parent, out, size);
  size_t used = strlen(out);
  if (place->key) text_format(out + used, size - used, "%s%s", used ? "." : "", place->key);
  else text_format(out + used, size - used, "[%zu]", place->index);
}

void field_fail(const field *place, const char *format, ...) {
  if (place->report->status) return;
  char path[200] = "", cause[300];
  append_place(place, path, sizeof path);
  va_list args;
  va_start(args, format);
  text_vformat(cause, sizeof cause, format, args);
  va_end(args);
  place->report->status =
      fail(place->report->err, DENDRA_EFORMAT, "%s%s%s", path, *path ? ": " : "", cause);
}

void *field_allocate(const field *place, size_t count, size_t size) {
  if (place->report->status) return NULL;
  void *items = calloc(count + 1, size);
  if (!items) place->report->status = fail_memory(place->report->err);
  return items;
}

field field_item(const field *list, size_t index) {
  return (field){json_array_get(list->value, index), list->report, list, NULL, index};
}

field field_member(const field *object, const char *key) {
  return (field){json_object_get(object->value, key), object->report, object, key, 0};
}

static bool expect(const field *place, bool holds, const char *what) {
  if (!holds) field_fail(place, place->value ? "must be %s" : "is missing; it must be %s", what);
  return !place->report->status;
}

static bool is_listed(const char *key, const char *const *keys) {
  while (keys && *keys)
    if (strcmp(key, *keys++) == 0) return true;
  return false;
}

void field_keys(const field *object, const char *const *keys, const char *const *more_keys) {
  if (!expect(object, json_is_object(object->value), "an object")) return;
  const char *key;
  json_t *value;
  json_object_foreach (object->value, key, value) {
    if (!is_listed(key, keys) && !is_listed(key, more_keys))
      field_fail(object, "unknown key \"%s\"", key);
  }
}

size_t field_length(field array, size_t limit) {
  if (!expect(&array, json_is_array(array.value), "a list")) return 0;
  size_t length = json_array_size(array.value);
  if (length <= limit) return length;
  field_fail(&array, "has %zu items; the limit is %zu", length, limit);
  array.report->status = DENDRA_ELIMIT;
  return 0;
}

const char *field_text(field text) {
  bool is_word = json_string_length(text.value) > 0;
  return expect(&text, is_word, "a word in quotes") ? json_string_value(text.value) : "";
}

char *field_copy(field text) {
  const char *original = field_text(text);
  size_t size = strlen(original) + 1;
  char *copy = field_allocate(&text, size, 1);
  return copy ? memcpy(copy, original, size) : NULL;
}

double field_number(field number, double absent) {
  if (!number.value || !expect(&number, json_is_number(number.value), "a number")) return absent;
  return json_number_value(number.value);
}

long field_integer(field number, long lowest, long highest, long absent) {
  if (!number.value) return absent;
  double value = json_is_number(number.value) ? json_number_value(number.value) : NAN;
  if (value >= (double)lowest && value <= (double)highest && value == (double)(long)value)
    return (long)value;
  field_fail(&number, "must be a whole number from %ld to %ld", lowest, highest);
  return absent;
}

bool field_flag(field flag) {
  return flag.value && expect(&flag, json_is_boolean(flag.value), "true or false") &&
         json_is_true(flag.value);
}

bool field_choice(field word, const char *usual, const char *other) {
  if (!word.value) return false;
  const char *text = json_is_string(word.value) ? json_string_value(word.value) : "";
  if (strcmp(text, other) == 0) return true;
  if (strcmp(text, usual) != 0) field_fail(&word, "must be \"%s\" or \"%s\"", usual, other);
  return false;
}
