// A JSON text as one array of values, parsed by yajl. Jansson's parser, which allocates each value,
// takes ten times as long.
#pragma once

#include "dendra.h"

typedef enum {
  VALUE_NULL,
  VALUE_FLAG,
  VALUE_NUMBER,
  VALUE_TEXT,
  VALUE_LIST,
  VALUE_OBJECT
} value_kind;

typedef struct {
  const char *key; // in an object
  value_kind kind;
  uint32_t count; // the items of a list or an object
  union {
    bool flag;
    double number;
    const char *text;
    size_t first_item; // in the document's values
  };
} json_value;

typedef struct {
  json_value root, *values;
  char *texts;
} json_document;

// Refuses repeated keys and text that is not UTF-8. Call document_free whatever this returns.
dendra_status document_parse(const char *text, size_t size, json_document *out, dendra_error *err);
void document_free(json_document *document);
