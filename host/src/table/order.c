// Numbers a table's classes and words so that nothing depends on the order of its rows.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "support/rows.h"
#include "table/cell.h"
#include "table/word_places.h"

typedef struct {
  char *word;
  size_t old_index;
  double rank; // sorted by this, then by the word
} ranked_word;

static int by_rank(const void *a, const void *b) {
  const ranked_word *first = a, *second = b;
  if (first->rank != second->rank) return first->rank < second->rank ? -1 : 1;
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

static bool order_categories(dendra_table *table, size_t column, ordering *o) {
  double *places = calloc(o->count, sizeof *places);
  bool placed = places && word_places(table, column, places);
  for (size_t i = 0; placed && i < o->count; i++) o->ranked[i].rank = places[i];
  free(places);
  if (!placed) return false;
  sort_words(o);
  for (size_t row = 0; row < table->rows.count; row++) {
    double *value = &table->values[row * table->rows.columns + column];
    if (!isnan(*value)) *value = o->new_index[(size_t)*value];
  }
  return true;
}

dendra_status dendra_table_order_categories(dendra_table *table, dendra_error *err) {
  bool allocated = table_own_values(table);
  for (size_t i = 0; allocated && i < table->rows.columns; i++) {
    const table_column *column = &table->columns[i];
    if (!column->category_count) continue;
    ordering o;
    allocated = start_ordering(&o, column->categories, column->category_count) &&
                order_categories(table, i, &o);
    end_ordering(&o);
  }
  return allocated ? DENDRA_OK : fail_memory(err);
}
