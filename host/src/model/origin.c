#include "model/origin.h"

dendra_status origin_copy(const table_origin *origin, table_origin *copy, dendra_error *err) {
  (void)err;
  *copy = *origin;
  return DENDRA_OK;
}

void origin_release(table_origin *origin) { *origin = (table_origin){0}; }
