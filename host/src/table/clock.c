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
static const double steady_variation = 0.65, exact_variation = 0.1;
// The middle half of a clock's rows covers half of its range, and of a bell curve's much less.
static const double least_middle_share = 0.35;
static const double first_second = 1e9, last_second = 4e9, first_day = 19700101,
                    last_day = 20991231;

static const char *const clock_words[] = {
    "t",        "ts",           "time",   "timestamp", "stamp", "date",   "day",
    "datetime", "clock",        "uptime", "elapsed",   "epoch", "unix",   "utc",
    "millis",   "micros",       "ms",     "us",        "ns",    "sec",    "secs",
    "seconds",  "milliseconds", "tick",   "ticks",     "frame", "sample", "seq",
    "counter",  "zeit",         "temps",  "tiempo",    NULL};
static const char *const filler_words[] = {"s",      "min",    "h",      "in",  "since",
                                           "start",  "no",     "number", "log", "sensor",
                                           "device", "system", "local",  NULL};

// ---- How a column runs down the table ----

typedef struct {
  size_t steps, ties, longest_tie;
  size_t restarts, sudden_restarts; // the second are within one class of one recording
  bool overlaps;                    // a later run comes back over the start of the one before
  double least, usual_step, variation;
  double middle_share;
} course;

static void measure_steps(course *c, double *steps) {
  double middle = 0, whole = 0;
  for (size_t i = 0, tie = 0; i < c->steps; i++) {
    tie = steps[i] > 0 ? 0 : tie + 1;
    c->longest_tie = MAX(c->longest_tie, tie);
    whole += steps[i];
    if (4 * i >= c->steps && 4 * i < 3 * c->steps) middle += steps[i];
  }
  c->middle_share = middle / whole;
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

// Seconds since 1970 or their thousandths, millionths or billionths; or days such as 20260302,
// perhaps with six more digits for the time.
static bool is_date(double value) {
  double day = value > last_day ? value / 1e6 : value;
  if (day >= first_day && day <= last_day) return true;
  for (int i = 0; i < 3 && value >= last_second; i++) value /= 1000;
  return value >= first_second && value < last_second;
}

static bool holds_dates(const sheet *s, size_t column) {
  for (size_t row = 0; row < s->row_count; row++)
    if (!isnan(*sheet_value(s, row, column)) && !is_date(*sheet_value(s, row, column)))
      return false;
  return true;
}

// Ages from 18 to 79 and a sweep of frequencies rise as evenly as a clock, but they tell the label.
// The more the other columns tell, the less is lost by taking them for one.
static bool is_even_clock(const sheet *s, size_t column, const course *c, bool hinted) {
  if (hinted || s->options.samples || c->overlaps || !sheet_column_tells(s, column)) return true;
  telling others = sheet_others_tell(s, column);
  if (!others) return false;
  if (others == TELLS_MOST && (c->usual_step != 1 || c->variation > 0)) return true;
  double start = c->least / c->usual_step;
  double latest = others == TELLS_MOST ? (double)s->row_count : FAR_FROM_ZERO_STEPS;
  return table_default_place(s->columns[column].name) || (start >= 0 && start <= NEAR_ZERO_STEPS) ||
         start > latest;
}

// The times of random events are like sorted readings, so they go only where little is lost.
static bool is_uneven_clock(const sheet *s, size_t column, const course *c, bool hinted) {
  if (c->restarts || s->row_count < UNSTEADY_ROWS || (!hinted && (c->ties || s->options.samples)))
    return false;
  if (fabs(c->middle_share - 0.5) > 0.5 - least_middle_share) return false;
  telling others = sheet_others_tell(s, column);
  if (!others) return false;
  return hinted || others == TELLS_MOST || !sheet_column_tells(s, column);
}

// A clock that is slower than its logger holds each of many values for about as many rows.
static bool is_coarse_clock(const sheet *s, size_t column, const course *c) {
  size_t ticks = c->steps - c->ties;
  return c->ties && ticks >= COUNTED_ROWS && c->longest_tie <= c->ties / ticks + 1 &&
         sheet_others_tell(s, column) == TELLS_MOST;
}

static bool is_unnamed_clock(const sheet *s, size_t column, const course *c, bool hinted) {
  bool exact = c->variation < exact_variation;
  if (c->sudden_restarts || s->row_count < (exact ? COUNTED_ROWS : STEADY_ROWS)) return false;
  if (exact && c->usual_step == 1 && (c->least == 0 || c->least == 1)) return true;
  if (!c->restarts && (holds_dates(s, column) || is_coarse_clock(s, column, c))) return true;
  return c->variation < steady_variation ? is_even_clock(s, column, c, hinted)
                                         : is_uneven_clock(s, column, c, hinted);
}

void sheet_drop_clock(sheet *s, size_t column, double *scratch) {
  sheet_column *judged = &s->columns[column];
  name_parts parts = names_count_parts(judged->name, clock_words);
  bool hinted = parts.among; // as t_rel is; Time (s) is named
  bool named =
      hinted && parts.among + names_count_parts(judged->name, filler_words).among == parts.parts;
  course c;
  if (hinted && holds_dates(s, column)) {
    judged->dropped = "it holds dates or times";
  } else if (follow(s, column, 1, scratch, &c) || follow(s, column, -1, scratch, &c)) {
    bool is_clock = named ? s->row_count >= NAMED_ROWS : is_unnamed_clock(s, column, &c, hinted);
    if (is_clock)
      judged->dropped =
          c.usual_step == 1 && c.variation == 0 ? "it numbers the rows" : "it runs like a clock";
    judged->is_sorted = !is_clock && !c.restarts && c.steps - c.ties >= COUNTED_ROWS;
  }
}
