// Numbers a table's words so that nothing depends on the order of its rows. Categories go by the
// class that each favours, so that one box can hold the words that mean the same class. Among
// those they go by their mean class or target, so a doubtful word lies towards its other classes.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/rows.h"
#include "table/cell.h"
#include "table/table.h"

typedef struct {
  char *word;
  size_t old_index;
  double rank, mean; // sorted by these, then by the word
  double weight, sum, best_run, run;
  size_t run_class;
} ranked_word;

static int by_rank(const void *a, const void *b) {
  const ranked_word *first = a, *second = b;
  if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
  if (first->mean != second->mean) return first->mean < second->mean ? -1 : 1;
  return strcmp(first->word, second->word);
}

typedef struct {
  char **words;
  size_t count;
  ranked_word *ranked;
  uint32_t *new_index;
} ordering;

// Call end_ordering whatever this returns.
static bool start_ordering(ordering *o, char **words, size_t count) {
  *o = (ordering){words, count, calloc(count, sizeof *o->ranked),
                  calloc(count, sizeof *o->new_index)};
  for (size_t i = 0; o->ranked && i < count; i++)
    o->ranked[i] = (ranked_word){.word = words[i], .old_index = i};
  return o->ranked && o->new_index;
}

static void sort_words(ordering *o) {
  qsort(o->ranked, o->count, sizeof *o->ranked, by_rank);
  for (size_t i = 0; i < o->count; i++) {
    o->words[i] = o->ranked[i].word;
    o->new_index[o->ranked[i].old_index] = (uint32_t)i;
  }
}

static void end_ordering(ordering *o) {
  free(o->ranked);
  free(o->new_index);
}

// ---- Classes ----

static void order_classes(dendra_table *table, ordering *o) {
  for (ranked_word *c = o->ranked; c < o->ranked + o->count; c++)
    if (cell_read(c->word, MARK_POINT, &c->rank) != CELL_NUMBER) c->rank = INFINITY;
  sort_words(o);
  for (size_t row = 0; row < table->rows.count; row++)
    table->labels[row] = o->new_index[table->labels[row]];
}

dendra_status table_order_classes(dendra_table *table, dendra_error *err) {
  ordering o;
  bool started = start_ordering(&o, table->class_names, table->class_count);
  if (started) order_classes(table, &o);
  end_ordering(&o);
  return started ? DENDRA_OK : fail_memory(err);
}

// ---- Categories ----

static uint32_t class_of(const dendra_table *table, size_t row) {
  return table->labels ? table->labels[row] : 0;
}

static size_t *list_rows_by_class(const dendra_table *table) {
  size_t *rows = calloc(table->rows.count, sizeof *rows), next[DENDRA_MAX_CLASSES + 1] = {0};
  if (!rows) return NULL;
  for (size_t row = 0; row < table->rows.count; row++) next[class_of(table, row) + 1]++;
  for (size_t i = 1; i < table->class_count; i++) next[i] += next[i - 1];
  for (size_t row = 0; row < table->rows.count; row++) rows[next[class_of(table, row)]++] = row;
  return rows;
}

// A word's rows come class by class, so its longest run is its favourite class.
static void count_row(ranked_word *word, const dendra_table *table, size_t row) {
  size_t class_index = class_of(table, row);
  double weight = table->weights ? table->weights[row] : 1;
  word->run = word->run_class == class_index ? word->run + weight : weight;
  word->run_class = class_index;
  if (word->run > word->best_run) {
    word->best_run = word->run;
    word->rank = (double)class_index;
  }
  word->weight += weight;
  word->sum += weight * (table->targets ? table->targets[row] : (double)class_index);
  word->mean = word->sum / word->weight;
}

static void order_categories(dendra_table *table, size_t column, const size_t *rows_by_class,
                             ordering *o) {
  for (size_t i = 0; i < table->rows.count; i++) {
    size_t row = rows_by_class[i];
    double value = rows_value(&table->rows, row, column);
    if (!isnan(value)) count_row(&o->ranked[(size_t)value], table, row);
  }
  sort_words(o);
  for (size_t row = 0; row < table->rows.count; row++) {
    double *value = &table->values[row * table->rows.columns + column];
    if (!isnan(*value)) *value = o->new_index[(size_t)*value];
  }
}

dendra_status dendra_table_order_categories(dendra_table *table, dendra_error *err) {
  size_t *rows_by_class = list_rows_by_class(table);
  bool allocated = rows_by_class && table_own_values(table);
  for (size_t i = 0; allocated && i < table->rows.columns; i++) {
    const table_column *column = &table->columns[i];
    if (!column->category_count) continue;
    ordering o;
    allocated = start_ordering(&o, column->categories, column->category_count);
    if (allocated) order_categories(table, i, rows_by_class, &o);
    end_ordering(&o);
  }
  free(rows_by_class);
  return allocated ? DENDRA_OK : fail_memory(err);
}
