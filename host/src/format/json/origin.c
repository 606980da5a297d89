#include "format/json/origin.h"

#include <string.h>

static char *optional_text(field text) { return text.value ? field_copy(text) : NULL; }

void origin_parse(field table, table_origin *out) {
  if (!table.value) return;
  field_keys(&table, KEYS("decimal_mark", "places", "recording"), NULL);
  field mark = field_member(&table, "decimal_mark"), places = field_member(&table, "places");
  if (mark.value) out->decimal_mark = field_choice(mark, ".", ",") ? ',' : '.';
  out->recording = optional_text(field_member(&table, "recording"));
  out->places = optional_text(places);
  static const char letters[] = {PLACE_FEATURE, PLACE_LABEL, PLACE_RECORDING, PLACE_UNUSED, '\0'};
  if (out->places && out->places[strspn(out->places, letters)])
    field_fail(&places, "must hold only the letters of \"%s\"", letters);
}

json_t *origin_json(const table_origin *origin) {
  char mark[] = {origin->decimal_mark, '\0'};
  return json_pack("{ss* ss* ss*}", "decimal_mark", *mark ? mark : NULL, "places", origin->places,
                   "recording", origin->recording);
}
