#include "format/json/document.h"

#include <math.h>
#include <unistr.h>
#include <yajl/yajl_parse.h>

#include "support/decimal.h"
#include "support/error.h"
#include "support/grow.h"
#include "support/text.h"

enum { MOST_DEPTH = 32 };

// Values wait on a stack until their list or object ends, and then move to the document together.
typedef struct {
  json_document *document;
  size_t value_count, value_room;
  json_value *stack;
  size_t height, stack_room;
  size_t first_items[MOST_DEPTH], depth; // where each open list's or object's items begin
  const char *key;                       // of the next value
  char *next_text;                       // has room, as no text is longer than its source
  dendra_status status;
  dendra_error why;
} builder;

// Each of these returns 0 to stop yajl.
#define REFUSE(b, ...) ((b)->status = fail(&(b)->why, DENDRA_EFORMAT, __VA_ARGS__), 0)

static int run_out_of_memory(builder *b) {
  b->status = DENDRA_ENOMEM;
  return 0;
}

static int push(builder *b, value_kind kind) {
  if (!GROW(b->stack, b->stack_room, b->height + 1)) return run_out_of_memory(b);
  b->stack[b->height++] = (json_value){.key = b->key, .kind = kind};
  return 1;
}

static json_value *top(const builder *b) { return &b->stack[b->height - 1]; }

static int on_null(void *b) { return push(b, VALUE_NULL); }

static int on_flag(void *b, int flag) {
  if (!push(b, VALUE_FLAG)) return 0;
  top(b)->flag = flag;
  return 1;
}

static const char *terminate(const builder *b, const void *text, size_t size) {
  b->next_text[size] = '\0';
  return memcpy(b->next_text, text, size);
}

static int on_number(void *context, const char *source, size_t size) {
  builder *b = context;
  const char *text = terminate(b, source, size);
  if (!push(b, VALUE_NUMBER)) return 0;
  double *number = &top(b)->number;
  if (!decimal_read(text, '.', number)) *number = text_number(text);
  return isinf(*number) ? REFUSE(b, "%.60s is too large a number", text) : 1;
}

static int keep_text(builder *b, const uint8_t *source, size_t size, const char **kept) {
  *kept = terminate(b, source, size);
  b->next_text += size + 1;
  if (strlen(*kept) == size && !u8_check(source, size)) return 1;
  return REFUSE(b, "\"%.60s\" is not UTF-8, or holds a NUL", *kept);
}

static int on_text(void *b, const uint8_t *source, size_t size) {
  return push(b, VALUE_TEXT) && keep_text(b, source, size, &top(b)->text);
}

static int on_key(void *b, const uint8_t *source, size_t size) {
  return keep_text(b, source, size, &((builder *)b)->key);
}

static int begin(builder *b, value_kind kind) {
  if (b->depth == MOST_DEPTH) return REFUSE(b, "more than %d levels of brackets", MOST_DEPTH);
  b->first_items[b->depth++] = b->height + 1;
  return push(b, kind);
}

static int on_list(void *b) { return begin(b, VALUE_LIST); }
static int on_object(void *b) { return begin(b, VALUE_OBJECT); }

static int by_key(const void *a, const void *b) {
  return strcmp(((const json_value *)a)->key, ((const json_value *)b)->key);
}

// Leaves the items sorted.
static int check_keys(builder *b, json_value *items, size_t count) {
  qsort(items, count, sizeof *items, by_key);
  for (size_t i = 1; i < count; i++)
    if (!by_key(&items[i - 1], &items[i]))
      return REFUSE(b, "duplicate key \"%.60s\"", items[i].key);
  return 1;
}

static int on_end(void *context) {
  builder *b = context;
  size_t first = b->first_items[--b->depth], count = b->height - first;
  json_value *items = &b->stack[first], *owner = items - 1;
  if (!GROW(b->document->values, b->value_room, b->value_count + count + 1))
    return run_out_of_memory(b);
  memcpy(b->document->values + b->value_count, items, count * sizeof *items);
  owner->first_item = b->value_count;
  owner->count = (uint32_t)count;
  b->value_count += count;
  b->height = first;
  return owner->kind == VALUE_LIST || check_keys(b, items, count);
}

static dendra_status run_parser(yajl_handle parser, builder *b, const char *text, size_t size,
                                dendra_error *err) {
  size_t place = size, line = 1;
  if (yajl_parse(parser, (const uint8_t *)text, size) != yajl_status_ok)
    place = yajl_get_bytes_consumed(parser);
  else if (yajl_complete_parse(parser) == yajl_status_ok) return DENDRA_OK;
  if (b->status == DENDRA_ENOMEM) return fail_memory(err);
  if (b->status == DENDRA_OK) {
    char *cause = (char *)yajl_get_error(parser, false, NULL, 0);
    if (!cause) return fail_memory(err);
    error_write(&b->why, "%.*s", (int)strcspn(cause, "\n"), cause);
    yajl_free_error(parser, (uint8_t *)cause);
  }
  for (size_t i = 0; i < place; i++) line += text[i] == '\n';
  return fail(err, DENDRA_EFORMAT, "line %zu: not a valid model: %s", line, b->why.message);
}

dendra_status document_parse(const char *text, size_t size, json_document *out, dendra_error *err) {
  static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                           .yajl_boolean = on_flag,
                                           .yajl_number = on_number,
                                           .yajl_string = on_text,
                                           .yajl_start_map = on_object,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_end,
                                           .yajl_start_array = on_list,
                                           .yajl_end_array = on_end};
  *out = (json_document){.texts = malloc(size + 1)};
  builder b = {.document = out, .next_text = out->texts};
  yajl_handle parser = out->texts ? yajl_alloc(&callbacks, NULL, &b) : NULL;
  if (!parser) return fail_memory(err);
  dendra_status status = run_parser(parser, &b, text, size, err);
  if (status == DENDRA_OK) out->root = b.stack[0];
  yajl_free(parser);
  free(b.stack);
  return status;
}

void document_free(json_document *document) {
  free(document->values);
  free(document->texts);
}
