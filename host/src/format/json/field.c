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

static const json_value *items_of(const field *owner) {
  return owner->report->document->values + owner->value->first_item;
}

field field_item(const field *owner, size_t index) {
  field item = {.report = owner->report, .parent = owner, .index = index};
  if (!owner->value || index >= owner->value->count) return item;
  item.value = &items_of(owner)[index];
  if (owner->value->kind == VALUE_OBJECT) item.key = item.value->key;
  return item;
}

field field_member(const field *object, const char *key) {
  for (size_t i = 0; i < field_count(*object, VALUE_OBJECT); i++)
    if (strcmp(items_of(object)[i].key, key) == 0) return field_item(object, i);
  return (field){.report = object->report, .parent = object, .key = key};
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
  if (!expect(object, field_is(*object, VALUE_OBJECT), "an object")) return;
  for (size_t i = 0; i < object->value->count; i++) {
    const char *key = items_of(object)[i].key;
    if (!is_listed(key, keys) && !is_listed(key, more_keys))
      field_fail(object, "unknown key \"%s\"", key);
  }
}

size_t field_length(field array, size_t limit) {
  if (!expect(&array, field_is(array, VALUE_LIST), "a list")) return 0;
  size_t length = array.value->count;
  if (length <= limit) return length;
  field_fail(&array, "has %zu items; the limit is %zu", length, limit);
  array.report->status = DENDRA_ELIMIT;
  return 0;
}

const char *field_text(field text) {
  bool is_word = field_is(text, VALUE_TEXT) && *text.value->text;
  return expect(&text, is_word, "a word in quotes") ? text.value->text : "";
}

double field_number(field number, double absent) {
  if (!number.value || !expect(&number, field_is(number, VALUE_NUMBER), "a number")) return absent;
  return number.value->number;
}

long field_integer(field number, long lowest, long highest, long absent) {
  if (!number.value) return absent;
  double value = field_is(number, VALUE_NUMBER) ? number.value->number : NAN;
  if (value >= (double)lowest && value <= (double)highest && value == (double)(long)value)
    return (long)value;
  field_fail(&number, "must be a whole number from %ld to %ld", lowest, highest);
  return absent;
}

bool field_flag(field flag) {
  return flag.value && expect(&flag, field_is(flag, VALUE_FLAG), "true or false") &&
         flag.value->flag;
}

bool field_choice(field word, const char *usual, const char *other) {
  if (!word.value) return false;
  const char *text = field_is(word, VALUE_TEXT) ? word.value->text : "";
  if (strcmp(text, other) == 0) return true;
  if (strcmp(text, usual) != 0) field_fail(&word, "must be \"%s\" or \"%s\"", usual, other);
  return false;
}
