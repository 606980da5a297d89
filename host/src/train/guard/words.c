#include "train/guard/words.h"

#include <math.h>
#include <stdlib.h>

#include "support/error.h"
#include "support/rows.h"

size_t words_seen_once(const sorted_column *column) {
  size_t once = 0;
  for (size_t first = 0, end; first < column->count; first = end) {
    end = column_run_end(column, first);
    once += end - first == 1;
  }
  return once;
}

enum { MOST_CANDIDATES = 256 }; // a word in fewer than one row of this many is too little known

// An outcome is a class, or else the side of the mean on which a target lies.
static size_t outcome_of(const dendra_table *table, size_t row, double mean_target) {
  return table->labels ? table->labels[row] : table->targets && table->targets[row] > mean_target;
}

// Pearson's distance between a word's outcomes and all rows', plus what chance alone may hide.
static double distance(const size_t *word, const size_t *all, size_t outcomes) {
  double rows = 0, all_rows = 0, sum = 0;
  for (size_t i = 0; i < outcomes; i++) rows += (double)word[i], all_rows += (double)all[i];
  if (rows == 0) return INFINITY;
  for (size_t i = 0; i < outcomes; i++) {
    double expected = (double)all[i] / all_rows, excess = (double)word[i] / rows - expected;
    if (all[i]) sum += excess * excess / expected;
  }
  return sum + (double)outcomes / rows;
}

dendra_status words_most_neutral(const sorted_column *column, double *word, dendra_error *err) {
  const dendra_table *table = column->table;
  size_t outcomes = table->labels ? table->class_count : 2, candidates = 0;
  double words[MOST_CANDIDATES], mean = 0, least = INFINITY;
  uint16_t *places = calloc(table->columns[column->index].category_count, sizeof *places);
  size_t *counts = calloc((MOST_CANDIDATES + 1) * outcomes, sizeof *counts); // all rows' first
  for (size_t first = 0, end; places && first < column->count; first = end) {
    end = column_run_end(column, first);
    if ((end - first) * MOST_CANDIDATES < column->count) continue;
    words[candidates++] = column->values[first];
    places[(size_t)column->values[first]] = (uint16_t)candidates;
  }
  for (size_t row = 0; table->targets && row < table->rows.count; row++)
    mean += table->targets[row] / (double)table->rows.count;
  for (size_t row = 0; places && counts && row < table->rows.count; row++) {
    double value = rows_value(&table->rows, row, column->index);
    size_t outcome = outcome_of(table, row, mean),
           place = isfinite(value) ? places[(size_t)value] : 0;
    counts[outcome]++;
    if (place) counts[place * outcomes + outcome]++;
  }
  for (size_t i = 0; counts && i < candidates; i++) {
    double apart = distance(counts + (i + 1) * outcomes, counts, outcomes);
    if (apart < least) least = apart, *word = words[i];
  }
  dendra_status status = places && counts ? DENDRA_OK : fail_memory(err);
  free(places);
  free(counts);
  return status;
}
