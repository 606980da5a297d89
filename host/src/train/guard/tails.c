// Distances are in long double, where that between any two doubles is finite.
#include "train/guard/tails.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

#include "support/rows.h"

enum {
  TAIL_ROWS = 4,    // a tail's length is the distance from its end to this many rows inward
  STRAY_RANGES = 2, // a stray lies more than this many ranges out,
  STRAY_TAILS = 12, // and this many lengths of the tail
  CLASS_PARTS = 4   // far values that one row in this many of a class has are no strays
};
// Wild values may fill six rows, but no more than one in six, or else one row in a hundred.
enum { WILD_ROWS = 6, WILD_ONE_IN = 6, WILD_ONE_IN_MANY = 100 };
static const double LEAST_REACH = 0.95, MOST_REACH = 9.75; // in ranges
static const double tail_lengths[TOLERANCES] = {0, 1, 2, 4, 8, 16, 32};
static const double stray_factors[TOLERANCES] = {1, 1, 1.5, 2, 4, 8, 16};

// A column seen from one end, with the values negated for the low end, so that outward is upward.
typedef struct {
  const sorted_column *column;
  const size_t *class_rows;
  int sign;
  size_t infinite; // values at this end
  size_t skipped;  // at the other end
} side;

static long double value_at(const side *self, size_t depth) {
  size_t count = self->column->count, place = MIN(depth, count - 1 - self->skipped);
  return self->sign * self->column->values[self->sign > 0 ? count - 1 - place : place];
}

static long double tail_length(const side *self, size_t depth) {
  return value_at(self, depth) - value_at(self, depth + TAIL_ROWS);
}

// Far values at the other end count for no more than twice the distance to the far quartile.
static long double range_from(const side *self, size_t depth) {
  size_t count = self->column->count;
  long double end = value_at(self, depth), whole = end - value_at(self, count);
  long double most = 2 * (end - value_at(self, MAX(count - 1 - count / 4, depth)));
  return most > 0 ? fminl(whole, most) : whole;
}

static long double bound_from(const side *self, size_t depth, size_t tolerance) {
  long double range = range_from(self, depth);
  long double reach = tail_lengths[tolerance] * tail_length(self, depth);
  return value_at(self, depth) + fminl(fmaxl(reach, LEAST_REACH * range), MOST_REACH * range);
}

static size_t most_strays(size_t rows) {
  return rows < FEWEST_TO_JUDGE ? 0 : MAX(MIN(1 + rows / 30, 3), rows / 400);
}

static bool marks_a_class(const side *self, long double beyond) {
  const dendra_table *table = self->column->table;
  size_t far_rows[DENDRA_MAX_CLASSES] = {0};
  for (size_t row = 0; table->labels && row < table->rows.count; row++) {
    if (!(self->sign * rows_value(&table->rows, row, self->column->index) > beyond)) continue;
    uint32_t label = table->labels[row];
    if (++far_rows[label] * CLASS_PARTS >= self->class_rows[label]) return true;
  }
  return false;
}

static bool infinity_is_ordinary(const side *self) {
  return self->infinite > most_strays(self->column->count) ||
         (self->infinite && marks_a_class(self, DBL_MAX));
}

// How far beyond the value at this depth a stray must lie.
static long double stray_distance(const side *self, size_t depth) {
  return fmaxl(STRAY_RANGES * range_from(self, depth), STRAY_TAILS * tail_length(self, depth));
}

// A few more rows than usual may be strays if they are wild, as a logger's -9999 is.
static bool has_strays_above(const side *self, size_t depth) {
  bool few = depth <= most_strays(self->column->count);
  long double end = value_at(self, depth);
  long double apart = stray_factors[few ? 0 : TOLERANCES - 1] * stray_distance(self, depth);
  return range_from(self, few ? depth : depth + TAIL_ROWS) > 0 &&
         value_at(self, depth - 1) - end > apart && !marks_a_class(self, end);
}

// Each is measured from the ordinary values, so that a lesser stray cannot hide a greater.
static size_t count_strays(const side *self, size_t tolerance) {
  size_t rows = self->column->count, strays = 0;
  if (rows < FEWEST_TO_JUDGE || infinity_is_ordinary(self)) return 0;
  size_t depth = MAX(MIN(rows / WILD_ONE_IN, WILD_ROWS), rows / WILD_ONE_IN_MANY);
  while (depth && !has_strays_above(self, depth)) depth--;
  long double apart = stray_factors[tolerance] * stray_distance(self, depth);
  while (strays < depth && value_at(self, strays) - value_at(self, depth) > apart) strays++;
  return strays;
}

static void fit_side(const side *self, size_t strays, size_t tolerance, double *ordinary,
                     double *bound, double *foreseen) {
  long double end = value_at(self, strays);
  *ordinary = (double)(self->sign * end);
  *bound = *foreseen = self->sign * (double)INFINITY;
  if (infinity_is_ordinary(self)) return;
  *bound = finite_double(self->sign * bound_from(self, strays, tolerance));
  // With one row apart from a constant, no tolerance would have helped.
  if (range_from(self, strays + 1) > 0) end = fminl(end, bound_from(self, strays + 1, tolerance));
  *foreseen = (double)(self->sign * end);
}

void tails_fit(const sorted_column *column, const size_t *class_rows, bool recalls,
               column_tails out[TOLERANCES]) {
  side low = {column, class_rows, .sign = -1}, high = {column, class_rows, .sign = 1};
  const dendra_rows *rows = &column->table->rows;
  for (size_t row = 0; column->has_infinity && row < rows->count; row++) {
    double value = rows_value(rows, row, column->index);
    if (isinf(value)) (value < 0 ? &low : &high)->infinite++;
  }
  for (size_t t = 0; t < TOLERANCES; t++) {
    low.skipped = high.skipped = 0;
    size_t leniency = recalls ? TOLERANCES - 1 : t;
    size_t below = count_strays(&low, leniency), above = count_strays(&high, leniency);
    low.skipped = above;
    high.skipped = below;
    fit_side(&low, below, t, &out[t].ordinary.low, &out[t].bounds.low, &out[t].foreseen.low);
    fit_side(&high, above, t, &out[t].ordinary.high, &out[t].bounds.high, &out[t].foreseen.high);
  }
}

// Where zero lies well beyond the tail it is a dead sensor's reading. Elsewhere it is ordinary.
double tails_floor(const double *sorted, size_t count) {
  enum { FLOOR_PARTS = 4, SLACK_PARTS = 128 };
  if (count < FEWEST_TO_JUDGE || sorted[0] < 0) return -INFINITY;
  size_t next = 1; // among whole numbers from 1, zero is only one step further
  while (next < count - 1 && sorted[next] == sorted[0]) next++;
  double tail = sorted[TAIL_ROWS] - sorted[0];
  if (sorted[0] > fmax(tail, sorted[next] - sorted[0])) return sorted[0] / FLOOR_PARTS;
  return -fmax(FLOOR_PARTS * tail, sorted[count - 1] / SLACK_PARTS);
}
