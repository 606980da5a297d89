// Tells a clock or a counter from a real feature that the table happens to be sorted by. A model
// that learns a clock rejects every later recording; one that loses the feature may learn nothing.
#include <stdlib.h>
#include <sys/param.h>

#include "table/sheet.h"
#include "table/table.h"

// The fewest rows that make a pattern more than chance.
enum { NAMED_ROWS = 4, COUNTED_ROWS = 8, STEADY_ROWS = 16, UNSTEADY_ROWS = 32 };
enum { BINS = 8, PAUSES_ONE_IN = 20, NEAR_ZERO_STEPS = 2, FAR_FROM_ZERO_STEPS = 1000 };
// The steps between sorted random values vary by 0.85 of their mean or more; a clock's, by less.
static const double steady_variation = 0.65, telling = 0.1;
static const double first_epoch_second = 1e9, first_day = 19700101, last_day = 20991231;

static const char *const clock_words[] = {
    "t",      "ts",      "time",  "timestamp", "stamp",   "date",         "datetime", "clock",
    "uptime", "elapsed", "epoch", "unix",      "utc",     "millis",       "micros",   "ms",
    "us",     "ns",      "sec",   "secs",      "seconds", "milliseconds", "tick",     "ticks",
    "frame",  "sample",  "seq",   "counter",   "zeit",    "temps",        "tiempo",   NULL};
static const char *const filler_words[] = {"s",      "min",    "h",      "in",  "since",
                                           "start",  "no",     "number", "log", "sensor",
                                           "device", "system", "local",  NULL};

// ---- How much a column tells of the label ----

static size_t bin_of(double value, double low, double high) {
  return high > low ? MIN((size_t)((value - low) / (high - low) * BINS), BINS - 1) : 0;
}

// The share of the label's variance that bins of the column explain, beyond what chance would.
static double strength(const sheet *s, size_t column) {
  size_t target = s->target;
  double low = INFINITY, high = -INFINITY, rows[BINS + 1] = {0}, squares = 0;
  size_t classes = MIN(MAX(s->classes.count, 1), CENSUS_FEW); // others are pooled with these
  double sums[CENSUS_FEW][BINS + 1] = {0}, total = (double)s->row_count;
  for (size_t row = 0; row < s->row_count; row++) {
    double value = *sheet_value(s, row, column);
    if (isfinite(value)) low = MIN(low, value / 2), high = MAX(high, value / 2);
  }
  for (size_t row = 0; row < s->row_count; row++) {
    double value = *sheet_value(s, row, column);
    double outcome =
        s->options.target ? *sheet_value(s, row, target) - *sheet_value(s, 0, target) : 1;
    size_t bin = isfinite(value) ? bin_of(value / 2, low, high) : BINS;
    rows[bin]++;
    sums[s->labels[row] % classes][bin] += outcome;
    squares += outcome * outcome;
  }
  double within = squares, overall = squares, used = 0;
  for (size_t c = 0; c < classes; c++) {
    double sum = 0;
    for (size_t bin = 0; bin <= BINS; bin++) {
      if (rows[bin] > 0) within -= sums[c][bin] * sums[c][bin] / rows[bin];
      used += !c && rows[bin] > 0;
      sum += sums[c][bin];
    }
    overall -= sum * sum / total;
  }
  return overall > 0 && total > used ? 1 - within / (total - used) / (overall / (total - 1)) : 0;
}

static bool others_tell(const sheet *s, size_t column) {
  for (size_t i = 0; i < s->column_count; i++)
    if (i != column && is_learnt(&s->columns[i]) && strength(s, i) > 2 * telling) return true;
  return false;
}

// ---- How a column runs down the table ----

typedef struct {
  size_t steps, ties;
  size_t restarts, sudden_restarts; // the second are within one class of one recording
  bool overlaps;                    // a later run comes back over the start of the one before
  double least, usual_step, variation;
} course;

static void measure_steps(course *c, double *steps) {
  sort_numbers(steps, c->steps);
  size_t count = c->steps - c->steps / PAUSES_ONE_IN;
  double sum = 0, squares = 0;
  for (size_t i = 0; i < count; i++) sum += steps[i], squares += steps[i] * steps[i];
  c->usual_step = steps[c->steps / 2];
  c->variation =
      c->usual_step > 0 ? sqrt(MAX(squares * (double)count / (sum * sum) - 1, 0)) : INFINITY;
}

// Direction is 1, or -1 for a log that has its newest row first. False if it turns too often.
static bool follow(const sheet *s, size_t column, int direction, double *steps, course *c) {
  *c = (course){.least = INFINITY};
  double last = NAN, start = NAN, previous_start = INFINITY;
  for (size_t row = 0; row < s->row_count; row++) {
    double value = direction * *sheet_value(s, row, column);
    if (!isfinite(value)) continue;
    bool at_break =
        row && (s->groups[row] != s->groups[row - 1] || s->labels[row] != s->labels[row - 1]);
    if (value < last) {
      if (++c->restarts * COUNTED_ROWS > s->row_count) return false;
      c->sudden_restarts += !at_break;
      previous_start = start;
    }
    if (value >= last) steps[c->steps++] = value - last;
    else start = value;
    c->ties += value == last;
    c->overlaps |= value >= previous_start;
    c->least = MIN(c->least, direction * value);
    last = value;
  }
  if (c->ties == c->steps || 2 * c->steps < s->row_count) return false;
  measure_steps(c, steps);
  return true;
}

// ---- The verdict ----

// Seconds since 1970, or days such as 20260302, in any order.
static bool holds_dates(const sheet *s, size_t column) {
  for (size_t row = 0; row < s->row_count; row++) {
    double value = *sheet_value(s, row, column);
    if (value < first_epoch_second && (value < first_day || value > last_day)) return false;
  }
  return true;
}

// Ages from 18 to 79 and a sweep of frequencies rise as evenly as a clock. They decide the label,
// and either nothing else does or they start where no clock would.
static bool is_sweep(const sheet *s, size_t column, const course *c) {
  const char *name = s->columns[column].name;
  if (s->options.samples || c->overlaps || names_count_parts(name, clock_words).among) return false;
  if (strength(s, column) < telling) return false;
  double start = c->least / c->usual_step;
  bool odd_start = start < 0 || (start > NEAR_ZERO_STEPS && start < FAR_FROM_ZERO_STEPS);
  return (odd_start && !table_default_place(name)) || !others_tell(s, column);
}

const char *sheet_find_clock(const sheet *s, size_t column, double *scratch) {
  static const char clock[] = "it is a clock", counter[] = "it numbers the rows";
  const char *name = s->columns[column].name;
  name_parts parts = names_count_parts(name, clock_words);
  bool named =
      parts.among && parts.among + names_count_parts(name, filler_words).among == parts.parts;
  if (parts.among && holds_dates(s, column)) return clock;
  course c;
  if (!follow(s, column, 1, scratch, &c) && !follow(s, column, -1, scratch, &c)) return NULL;
  bool counts = c.usual_step == 1 && c.variation == 0;
  if (named && s->row_count >= NAMED_ROWS) return counts ? counter : clock;
  if (c.sudden_restarts || s->row_count < COUNTED_ROWS) return NULL;
  if (counts && (c.least == 0 || c.least == 1)) return counter;
  if (s->row_count < STEADY_ROWS) return NULL;
  if (holds_dates(s, column) && !c.restarts) return clock;
  if (c.variation < steady_variation)
    return is_sweep(s, column, &c) ? NULL : counts ? counter : clock;
  if (c.ties || c.restarts || s->options.samples || s->row_count < UNSTEADY_ROWS) return NULL;
  bool tells = strength(s, column) >= telling;
  return !tells && others_tell(s, column) ? "it only rises or falls, as a clock does" : NULL;
}
