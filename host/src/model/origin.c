#include "model/origin.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"

dendra_status origin_copy(const table_origin *origin, table_origin *copy, dendra_error *err) {
  *copy = (table_origin){.decimal_mark = origin->decimal_mark};
  if (origin->places && !(copy->places = strdup(origin->places))) return fail_memory(err);
  if (origin->recording && !(copy->recording = strdup(origin->recording))) return fail_memory(err);
  return DENDRA_OK;
}

void origin_release(table_origin *origin) {
  free(origin->places);
  free(origin->recording);
  *origin = (table_origin){0};
}
