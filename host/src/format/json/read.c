// Opens a model file of either kind.
#include <string.h>

#include "format/json/network.h"
#include "support/error.h"
#include "support/file.h"

static dendra_status parse_document(json_t *json, dendra_model **out, dendra_error *err) {
  field_report report = {.err = err};
  field document = {.value = json, .report = &report};
  field stated = field_member(&document, "dendra");
  if (!stated.value)
    return fail(err, DENDRA_EFORMAT, "not a dendra model: it has no \"dendra\" format version");
  long version = field_integer(stated, 1, INT32_MAX, 0);
  if (version > FORMAT_VERSION)
    return fail(err, DENDRA_EFORMAT,
                "format version %ld is newer than this dendra reads (%d); upgrade dendra", version,
                FORMAT_VERSION);

  bool compiled = field_member(&document, "method").value;
  parsed_network parsed;
  network_parse(&document, compiled, &parsed);
  dendra_status status = report.status;
  if (!status)
    status = compiled ? compiled_parse(&document, &parsed, out)
                      : dendra_model_build(&parsed.network, out, err);
  network_release(&parsed);
  return status;
}

dendra_status dendra_model_parse(const char *text, size_t size, dendra_model **out,
                                 dendra_error *err) {
  static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'}; // Notepad writes one
  *out = NULL;
  if (size > DENDRA_MAX_MODEL_BYTES)
    return fail(err, DENDRA_ELIMIT, "larger than the limit of %d bytes", DENDRA_MAX_MODEL_BYTES);
  size_t skip = sizeof byte_order_mark;
  if (size < skip || memcmp(text, byte_order_mark, skip) != 0) skip = 0;

  json_error_t why;
  json_t *json =
      json_loadb(text + skip, size - skip,
                 JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &why);
  if (!json && json_error_code(&why) == json_error_out_of_memory) return fail_memory(err);
  if (!json) return fail(err, DENDRA_EFORMAT, "line %d: not a valid model: %s", why.line, why.text);
  dendra_status status = parse_document(json, out, err);
  json_decref(json);
  return status;
}

dendra_status dendra_model_load(const char *path, dendra_model **out, dendra_error *err) {
  *out = NULL;
  char *text;
  size_t size;
  TRY(file_read(path, DENDRA_MAX_MODEL_BYTES, &text, &size, err));
  dendra_status status = dendra_model_parse(text, size, out, err);
  if (status) error_prefix(err, path);
  free(text);
  return status;
}
