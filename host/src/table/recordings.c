// Where a wrapped table's recordings begin.
#include <stdlib.h>

#include "support/error.h"
#include "table/table.h"

dendra_status dendra_table_set_recordings(dendra_table *table, const uint32_t *recordings,
                                          dendra_error *err) {
  if (!recordings) return fail(err, DENDRA_EINVAL, "recordings need one number a row");
  uint32_t *groups = calloc(table->rows.count, sizeof *groups);
  if (!groups) return fail_memory(err);
  for (size_t row = 1; row < table->rows.count; row++)
    groups[row] = groups[row - 1] + (recordings[row] != recordings[row - 1]);
  free(table->groups);
  table->groups = groups;
  return DENDRA_OK;
}
