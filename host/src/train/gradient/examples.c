#include "train/gradient/examples.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/gradient/group.h"

enum {
  RUNS = 32,        // of each class's rows
  PART_RUNS = 2,    // at least
  SHORT_TABLE = 500 // rows; no more than GROUP_ROWS
};

static dendra_status examples_create(const coded_table *table, examples *out, dendra_error *err) {
  *out = (examples){.table = table,
                    .rows = calloc(table->rows, sizeof *out->rows),
                    .starts = calloc(table->classes + 2, sizeof *out->starts)};
  return out->rows && out->starts ? DENDRA_OK : fail_memory(err);
}

static void list_by_class(examples *all) {
  const coded_table *table = all->table;
  size_t *ends = all->starts + 1;
  for (size_t row = 0; row < table->rows; row++) ends[label_of(table, row) + 1]++;
  for (size_t c = 0; c < table->classes; c++) ends[c + 1] += ends[c];
  for (size_t row = 0; row < table->rows; row++)
    all->rows[ends[label_of(table, row)]++] = (uint32_t)row;
}

// Puts after each row the nearest of those that remain.
static void chain_rows(const coded_table *table, uint32_t *rows, size_t count) {
  for (size_t i = 1; i + 1 < count; i++) {
    group rest;
    group_gather(&rest, table, rows + i, count - i);
    group_measure(&rest, table, rows[i - 1]);
    size_t nearest = 0;
    for (size_t k = 1; k < rest.count; k++)
      if (rest.distances[k] < rest.distances[nearest]) nearest = k;
    uint32_t row = rows[i + nearest];
    rows[i + nearest] = rows[i];
    rows[i] = row;
  }
}

// Rows of one group, and copies of one row, would give each other away.
static bool belong_together(const coded_table *table, uint32_t row, uint32_t next, bool grouped) {
  if (grouped) return table->goals.groups[row] == table->goals.groups[next];
  return memcmp(coded_row(table, row), coded_row(table, next), table->features) == 0;
}

// Neighbouring rows often come from one speaker or one day, so they are held out in runs:
// they then differ from the training rows as much as new rows will. In a short table that would
// leave holes, so there each part takes turns along a chain of neighbours.
static void split_class(uint32_t *rows, size_t count, size_t parts, size_t held_part,
                        examples *kept, examples *held) {
  const coded_table *table = kept->table;
  const uint32_t *groups = table->goals.groups;
  bool grouped = groups && groups[rows[0]] != groups[rows[count - 1]];
  bool chained = !groups && table->rows < SHORT_TABLE && parts > 1;
  if (chained) chain_rows(table, rows, count);
  size_t run = chained ? 1 : MAX(count / MAX(RUNS, PART_RUNS * parts), 1);
  size_t first_kept = kept->count, first_held = held->count, part = 0;
  for (size_t i = 0, start = 0; i < count; i++) {
    if (i - start >= run && !belong_together(table, rows[i - 1], rows[i], grouped)) {
      part = part + 1 < parts ? part + 1 : 0;
      start = i;
    }
    examples *to = part == held_part ? held : kept;
    to->rows[to->count++] = rows[i];
  }
  if (kept->count > first_kept) return;
  for (size_t i = first_held; i < held->count; i++) kept->rows[kept->count++] = held->rows[i];
  held->count = first_held;
}

dendra_status examples_split(const coded_table *table, size_t parts, size_t held_part,
                             examples *kept, examples *held, dendra_error *err) {
  TRY(examples_create(table, kept, err));
  TRY(examples_create(table, held, err));
  list_by_class(kept);
  // The kept rows close up in place.
  for (size_t c = 0, first = 0; c < table->classes; c++) {
    size_t end = kept->starts[c + 1];
    split_class(kept->rows + first, end - first, parts, held_part, kept, held);
    kept->starts[c + 1] = kept->count;
    held->starts[c + 1] = held->count;
    first = end;
  }
  return DENDRA_OK;
}

void examples_release(examples *self) {
  free(self->rows);
  free(self->starts);
}

double examples_mean_weight(const examples *set) {
  double sum = 0;
  for (size_t i = 0; i < set->count; i++) sum += set->table->goals.weights[set->rows[i]];
  return sum / (double)set->count;
}
