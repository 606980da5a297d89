// Building JSON values. Each call takes over its arguments, and passes on the NULL of a failure.
#pragma once

#include <jansson.h>

static inline json_t *list_with(json_t *list, json_t *value) {
  if (json_array_append_new(list, value) == 0) return list;
  json_decref(list);
  return NULL;
}

static inline json_t *object_with(json_t *object, const char *key, json_t *value) {
  if (json_object_set_new(object, key, value) == 0) return object;
  json_decref(object);
  return NULL;
}
