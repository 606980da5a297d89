// How much each row of a table counts. A row that does not count at all leaves the table.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/table.h"

static dendra_status count_weighty(const dendra_table *table, const double *weights, size_t *count,
                                   dendra_error *err) {
  *count = 0;
  for (size_t row = 0; row < table->rows.count; row++) {
    if (!isfinite(weights[row]) || weights[row] < 0)
      return fail(err, DENDRA_EINVAL, "row %zu has the weight %g; a weight is finite and 0 or more",
                  row, weights[row]);
    *count += weights[row] > 0;
  }
  return *count ? DENDRA_OK : fail(err, DENDRA_EINVAL, "every row's weight is zero");
}

static void drop_weightless_rows(dendra_table *table, const double *weights) {
  size_t kept = 0, columns = table->rows.columns;
  for (size_t row = 0; row < table->rows.count; row++) {
    if (weights[row] == 0) continue;
    memmove(&table->values[kept * columns], &table->values[row * columns],
            columns * sizeof *table->values);
    if (table->labels) table->labels[kept] = table->labels[row];
    if (table->targets) table->targets[kept] = table->targets[row];
    kept++;
  }
  table->rows.count = kept;
}

// A dropped row ends its group, whose rows must be consecutive.
static void regroup(uint32_t *groups, size_t rows, const double *weights) {
  uint32_t group = 0, previous = 0;
  for (size_t row = 0, kept = 0; row < rows; row++) {
    if (weights[row] == 0) continue;
    group += kept && (groups[row] != previous || weights[row - 1] == 0);
    previous = groups[row];
    groups[kept++] = group;
  }
}

static void drop_empty_classes(dendra_table *table) {
  bool seen[DENDRA_MAX_CLASSES] = {0};
  uint32_t new_index[DENDRA_MAX_CLASSES] = {0}, kept = 0;
  for (size_t row = 0; row < table->rows.count; row++) seen[table->labels[row]] = true;
  for (size_t i = 0; i < table->class_count; i++) {
    new_index[i] = kept;
    if (seen[i]) table->class_names[kept++] = table->class_names[i];
    else free(table->class_names[i]);
  }
  table->class_count = kept;
  for (size_t row = 0; row < table->rows.count; row++)
    table->labels[row] = new_index[table->labels[row]];
}

dendra_status dendra_table_set_weights(dendra_table *table, const double *weights,
                                       dendra_error *err) {
  if (!table || !weights)
    return fail(err, DENDRA_EINVAL, "weights need a table and a number a row");
  size_t count;
  TRY(count_weighty(table, weights, &count, err));
  bool drops = count < table->rows.count;
  if (drops && !table_own_values(table)) return fail_memory(err);
  double *kept = calloc(count, sizeof *kept);
  if (!kept) return fail_memory(err);
  for (size_t row = 0, next = 0; next < count; row++)
    if (weights[row] > 0) kept[next++] = weights[row];
  if (drops && table->groups) regroup(table->groups, table->rows.count, weights);
  if (drops) drop_weightless_rows(table, weights);
  if (drops && table->labels) drop_empty_classes(table);
  free(table->weights);
  table->weights = kept;
  return DENDRA_OK;
}
