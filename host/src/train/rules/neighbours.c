#include "train/rules/neighbours.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"

static const uint64_t MOST_COMPARED_BYTES = 1ULL << 33;
enum { LEAST_GROUP = 256 };

typedef struct {
  const grid *table;
  uint32_t *order;
  size_t group;
  near_rows *found;
} search;

static bool search_row(void *context, unsigned worker, size_t index) {
  (void)worker;
  const search *self = context;
  size_t first = MIN(index / self->group * self->group, self->table->rows - self->group);
  uint32_t row = self->order[index];
  self->found[row] = SIMD_PICK(near_rows_among)(self->table, row, self->order + first, self->group);
  return true;
}

dendra_status near_rows_find(const grid *table, random_source *random, unsigned threads,
                             near_rows *out, dendra_error *err) {
  size_t affordable = MOST_COMPARED_BYTES / table->rows / table->stride;
  search self = {.table = table,
                 .order = calloc(table->rows, sizeof *self.order),
                 .group = MIN(MAX(affordable, LEAST_GROUP), table->rows),
                 .found = out};
  if (!self.order) return fail_memory(err);
  for (size_t row = 0; row < table->rows; row++) self.order[row] = (uint32_t)row;
  random_shuffle(random, self.order, table->rows);
  parallel_for(threads, table->rows, search_row, &self);
  free(self.order);
  return DENDRA_OK;
}
