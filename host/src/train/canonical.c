#include "train/canonical.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/random.h"
#include "support/rows.h"

typedef struct {
  uint64_t hash; // sorting by value would put a drift into the table
  size_t row;
} hashed_row;

static uint64_t mix(uint64_t hash, double value) {
  uint64_t bits = 1;
  value += 0.0; // which is never -0
  if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
  return random_bits(&(random_source){hash ^ bits});
}

static uint64_t hash_row(const dendra_table *table, size_t row, double weight) {
  uint64_t hash = mix(mix(0, weight), table->labels ? table->labels[row] : table->targets[row]);
  for (size_t column = 0; column < table->rows.columns; column++)
    hash = mix(hash, rows_value(&table->rows, row, column));
  return hash;
}

static int by_hash(const void *a, const void *b) {
  uint64_t first = ((const hashed_row *)a)->hash, second = ((const hashed_row *)b)->hash;
  return (first > second) - (first < second);
}

static bool weights_count_copies(const dendra_table *table) {
  double copies = 0;
  for (size_t row = 0; row < table->rows.count; row++) {
    if (table->weights[row] != floor(table->weights[row])) return false;
    copies += table->weights[row];
  }
  return copies <= CANONICAL_ROWS;
}

// Lists each row once or, for a table that is to lose its weights, as often as it weighs.
static size_t list_rows(const dendra_table *table, bool weighted, hashed_row *list) {
  size_t count = 0;
  for (size_t row = 0; row < table->rows.count; row++) {
    double weight = table->weights ? table->weights[row] : 1;
    hashed_row entry = {hash_row(table, row, weighted ? weight : 1), row};
    for (size_t copies = weighted ? 1 : (size_t)weight; copies; copies--) list[count++] = entry;
  }
  qsort(list, count, sizeof *list, by_hash);
  return count;
}

dendra_status canonical_make(const dendra_table *table, canonical_table *out, dendra_error *err) {
  out->table = *table;
  out->values = NULL;
  if (table->rows.count > CANONICAL_ROWS) return DENDRA_OK;
  bool weighted = table->weights && !weights_count_copies(table);
  size_t columns = table->rows.columns;
  double *next = out->values = calloc(CANONICAL_ROWS * columns, sizeof *next);
  if (!next) return fail_memory(err);
  hashed_row list[CANONICAL_ROWS];
  size_t count = list_rows(table, weighted, list);
  for (size_t i = 0; i < count; i++) {
    size_t row = list[i].row;
    for (size_t column = 0; column < columns; column++)
      *next++ = rows_value(&table->rows, row, column);
    if (table->labels) out->labels[i] = table->labels[row];
    else out->targets[i] = table->targets[row];
    if (weighted) out->weights[i] = table->weights[row];
  }
  dendra_rows packed = {out->values, DENDRA_DOUBLES, count, columns, 0, 0};
  out->table.rows = rows_slice(&packed, 0, count);
  out->table.values = out->values;
  out->table.labels = table->labels ? out->labels : NULL;
  out->table.targets = table->labels ? NULL : out->targets;
  out->table.weights = weighted ? out->weights : NULL;
  return DENDRA_OK;
}

void canonical_release(canonical_table *canonical) { free(canonical->values); }
