// How much a column, on its own, tells of the label or the target.
#include <sys/param.h>

#include "table/sheet.h"

enum { BINS = 8, GAP_BIN = BINS, POOLED_CLASSES = 20 };
// By chance, the explained share is about 4 / rows either way.
static const double beyond_chance_rows = 15, surely_telling = 0.2, most_telling = 0.5;

// A class counts as an outcome of 0 or 1 for each row; a target is the only outcome.
typedef struct {
  double rows[BINS + 1], sums[POOLED_CLASSES][BINS + 1], squares;
} binned;

// Halves, so that the range cannot overflow.
static dendra_span halved_range(const sheet *s, size_t column) {
  dendra_span range = {INFINITY, -INFINITY};
  for (size_t row = 0; row < s->row_count; row++) {
    double half = *sheet_value(s, row, column) / 2;
    if (isfinite(half)) range = (dendra_span){MIN(range.low, half), MAX(range.high, half)};
  }
  return range;
}

static size_t find_bin(double value, dendra_span halved) {
  if (!isfinite(value)) return GAP_BIN;
  double width = halved.high - halved.low;
  return width > 0 ? MIN((size_t)((value / 2 - halved.low) / width * BINS), BINS - 1) : 0;
}

static binned bin_rows(const sheet *s, size_t column) {
  binned b = {0};
  dendra_span halved = halved_range(s, column);
  for (size_t row = 0; row < s->row_count; row++) {
    size_t bin = find_bin(*sheet_value(s, row, column), halved);
    double outcome = 1;
    if (s->options.target)
      outcome = *sheet_value(s, row, s->target) - *sheet_value(s, 0, s->target);
    b.rows[bin]++;
    b.sums[s->labels[row] % POOLED_CLASSES][bin] += outcome;
    b.squares += outcome * outcome;
  }
  return b;
}

// The share of the outcomes' variance that the bins explain: an adjusted R squared.
static double explained_share(const binned *b, double rows) {
  double within = b->squares, overall = b->squares, used_bins = 0;
  for (size_t bin = 0; bin <= BINS; bin++) used_bins += b->rows[bin] > 0;
  for (size_t c = 0; c < POOLED_CLASSES; c++) {
    double sum = 0;
    for (size_t bin = 0; bin <= BINS; bin++) {
      if (b->rows[bin] > 0) within -= b->sums[c][bin] * b->sums[c][bin] / b->rows[bin];
      sum += b->sums[c][bin];
    }
    overall -= sum * sum / rows;
  }
  if (overall <= 0 || rows <= used_bins) return 0;
  return 1 - (within / (rows - used_bins)) / (overall / (rows - 1));
}

telling sheet_column_tells(const sheet *s, size_t column) {
  binned b = bin_rows(s, column);
  double rows = (double)s->row_count, share = explained_share(&b, rows);
  if (share > most_telling) return TELLS_MOST;
  return share > MIN(beyond_chance_rows / rows, surely_telling) ? TELLS_SOME : TELLS_NOTHING;
}

telling sheet_others_tell(const sheet *s, size_t column) {
  telling most = TELLS_NOTHING;
  for (size_t i = 0; i < s->column_count && most != TELLS_MOST; i++) {
    telling other =
        i != column && is_learnt(&s->columns[i]) ? sheet_column_tells(s, i) : TELLS_NOTHING;
    most = MAX(most, other);
  }
  return most;
}
