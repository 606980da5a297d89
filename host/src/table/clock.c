// Tells a clock or a counter from a real feature that the table happens to be sorted by. A model
// that learns a clock rejects every later recording; one that loses the feature may learn nothing.
#include <stdlib.h>
#include <sys/param.h>

#include "table/sheet.h"
#include "table/table.h"

// The fewest rows that make a pattern more than chance.
enum { NAMED_ROWS = 4, COUNTED_ROWS = 8, STEADY_ROWS = 16, UNSTEADY_ROWS = 32 };
enum { PAUSES_ONE_IN = 20, NEAR_ZERO_STEPS = 2, FAR_FROM_ZERO_STEPS = 1000 };
// The steps between sorted random values vary by 0.85 of their mean or more; a clock's, by less.
static const double steady_variation = 0.65;
static const double first_epoch_second = 1e9, first_day = 19700101, last_day = 20991231;

static const char *const clock_words[] = {
    "t",      "ts",      "time",  "timestamp", "stamp",   "date",         "datetime", "clock",
    "uptime", "elapsed", "epoch", "unix",      "utc",     "millis",       "micros",   "ms",
    "us",     "ns",      "sec",   "secs",      "seconds", "milliseconds", "tick",     "ticks",
    "frame",  "sample",  "seq",   "counter",   "zeit",    "temps",        "tiempo",   NULL};
static const char *const filler_words[] = {"s",      "min",    "h",      "in",  "since",
                                           "start",  "no",     "number", "log", "sensor",
                                           "device", "system", "local",  NULL};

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
  if (!sheet_column_tells(s, column)) return false;
  double start = c->least / c->usual_step;
  bool odd_start = start < 0 || (start > NEAR_ZERO_STEPS && start < FAR_FROM_ZERO_STEPS);
  return (odd_start && !table_default_place(name)) || !sheet_others_tell(s, column);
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
  return !sheet_column_tells(s, column) && sheet_others_tell(s, column)
             ? "it only rises or falls, as a clock does"
             : NULL;
}
