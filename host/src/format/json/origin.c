#include "format/json/origin.h"

void origin_parse(field table, table_origin *out) {
  if (!table.value) return;
  field_keys(&table, KEYS("decimal_mark"), NULL);
  field mark = field_member(&table, "decimal_mark");
  if (mark.value) out->decimal_mark = field_choice(mark, ".", ",") ? ',' : '.';
}

json_t *origin_json(const table_origin *origin) {
  char mark[] = {origin->decimal_mark, '\0'};
  return json_pack("{ss*}", "decimal_mark", *mark ? mark : NULL);
}
