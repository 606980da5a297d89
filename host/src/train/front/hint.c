// Tells a recording from a table of unrelated rows: its label lasts, and each sample follows from
// the ones just before it.
#include <math.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/rows.h"
#include "train/train.h"

enum { LEAST_RUN = 100, MOST_ROWS = 1 << 16, LAGS = 3 };
static const double LEAST_CORRELATION = 0.4;

static size_t run_end(const dendra_table *table, size_t first, size_t rows) {
  size_t end = first;
  while (end < rows && table->labels[end] == table->labels[first]) end++;
  return end;
}

// The strongest correlation, of either sign, between rows of one run that lie a few apart.
static double memory_of(const dendra_table *table, size_t column, size_t rows) {
  double products[LAGS + 1] = {0}, strongest = 0;
  for (size_t first = 0, end; first < rows; first = end) {
    end = run_end(table, first, rows);
    double mean = 0;
    for (size_t row = first; row < end; row++)
      mean += rows_value(&table->rows, row, column) / (double)(end - first);
    for (size_t row = first; isfinite(mean) && row < end; row++)
      for (size_t lag = 0; lag <= MIN(LAGS, row - first); lag++)
        products[lag] += (rows_value(&table->rows, row, column) - mean) *
                         (rows_value(&table->rows, row - lag, column) - mean);
  }
  for (size_t lag = 1; lag <= LAGS; lag++)
    strongest = fmax(strongest, fabs(products[lag] / products[0]));
  return strongest;
}

static bool looks_recorded(const dendra_table *table) {
  size_t rows = MIN(table->rows.count, MOST_ROWS), runs = 0;
  if (!table->labels || table->rows.columns > DENDRA_MAX_CHANNELS) return false;
  for (size_t first = 0; first < rows; first = run_end(table, first, rows)) runs++;
  if (runs * LEAST_RUN > rows) return false;
  for (size_t c = 0; c < table->rows.columns; c++)
    if (table->columns[c].category_count || memory_of(table, c, rows) < LEAST_CORRELATION)
      return false;
  return true;
}

void front_hint(const dendra_table *table, const dendra_monitor *monitor) {
  if (table->named_recordings || looks_recorded(table))
    monitor_note(monitor, "these rows look like successive samples of a recording, but each is "
                          "learnt by itself; to learn from N of them at a time, give --window N");
}
