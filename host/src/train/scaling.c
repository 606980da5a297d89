// Fits each feature's map from values to codes. Positions between values are worked out in long
// double, where the distance between any two doubles is finite.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"
#include "train/train.h"

enum {
  RANGE_FIRST = 64, // the codes of a column's least and greatest values
  RANGE_LAST = 192,
  CONSTANT_CODE = 128,
  GAP_CODE = 40 // for gaps that say something about the class
};

// A little short of the promised ten, so that no rounding of "ten ranges out" slips through.
static const double GUARD_RANGES = 9.75;

// The shares of a code that come from the value itself, its rank, and its rank among distinct
// values.
typedef struct {
  double linear, rank, distinct;
} blend;

typedef struct {
  double *values, *spare; // the finite values, sorted
  size_t count, distinct, gaps;
  size_t *class_rows, *class_gaps;
} column_summary;

static uint64_t sort_key(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

// By radix: qsort would take longer than the training of a long table.
static void sort_values(column_summary *column) {
  uint64_t varying = 0;
  for (size_t i = 0; i < column->count; i++)
    varying |= sort_key(column->values[i]) ^ sort_key(column->values[0]);
  for (int shift = 0; shift < 64; shift += 8) {
    if (!(uint8_t)(varying >> shift)) continue;
    double *from = column->values, *to = column->spare;
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < column->count; i++) starts[(uint8_t)(sort_key(from[i]) >> shift) + 1]++;
    for (int digit = 0; digit < UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < column->count; i++)
      to[starts[(uint8_t)(sort_key(from[i]) >> shift)]++] = from[i];
    column->values = to;
    column->spare = from;
  }
}

static void summarise(const dendra_table *table, size_t feature, column_summary *column) {
  column->count = column->distinct = column->gaps = 0;
  memset(column->class_gaps, 0, table->class_count * sizeof *column->class_gaps);
  for (size_t row = 0; row < table->rows.count; row++) {
    double value = rows_value(&table->rows, row, feature);
    if (isfinite(value)) column->values[column->count++] = value;
    if (!isnan(value)) continue;
    column->gaps++;
    column->class_gaps[table->labels[row]]++;
  }
  sort_values(column);
  for (size_t i = 0; i < column->count; i++)
    column->distinct += i == 0 || column->values[i] != column->values[i - 1];
}

static double finite_double(long double value) {
  return (double)fminl(fmaxl(value, -DBL_MAX), DBL_MAX);
}

static size_t run_end(const column_summary *column, size_t first) {
  size_t end = first;
  while (end < column->count && column->values[end] == column->values[first]) end++;
  return end;
}

// Spreads `steps` cuts over the column's range. Codes are linear between neighbouring values.
static void cut_range(const column_summary *column, blend shares, int steps, double *cuts) {
  const double *values = column->values;
  long double range = (long double)values[column->count - 1] - values[0];
  size_t last_run = column->count - 1, first = run_end(column, 0);
  while (values[last_run - 1] == values[last_run]) last_run--;
  double least_rank = (double)first, rank_span = (double)(last_run + column->count - first);

  double below = 0;
  for (size_t run = 1, cut = 0; first < column->count; run++) {
    size_t end = run_end(column, first);
    double code =
        steps * (shares.linear * (double)(((long double)values[first] - values[0]) / range) +
                 shares.rank * ((double)(first + end) - least_rank) / rank_span +
                 shares.distinct * (double)run / (double)(column->distinct - 1));
    long double from = values[first - 1], to = values[first];
    for (; (double)cut + 0.5 <= code; cut++) {
      double place = (double)(from + (to - from) * ((double)cut + 0.5 - below) / (code - below));
      cuts[cut] = fmax(place, nextafter((double)from, INFINITY));
    }
    below = code;
    first = end;
  }
}

// Continues the codes linearly for half a range on either side.
static void cut_outside(const column_summary *column, double *cuts) {
  double least = column->values[0], greatest = column->values[column->count - 1];
  long double range = (long double)greatest - least, step = range / (RANGE_LAST - RANGE_FIRST);
  for (int cut = 0; cut < RANGE_FIRST; cut++)
    cuts[cut] = finite_double(least - step * (RANGE_FIRST - cut - 0.5));
  for (int cut = RANGE_LAST; cut < CODE_MAX; cut++)
    cuts[cut] = fmax(finite_double(greatest + step * (cut - RANGE_LAST + 0.5)),
                     nextafter(greatest, DBL_MAX));
}

static void cut_guard(const column_summary *column, double *cuts) {
  double least = column->values[0], greatest = column->values[column->count - 1];
  long double distance = ((long double)greatest - least) * GUARD_RANGES;
  cuts[0] = finite_double(least - distance);
  cuts[CODE_MAX - 1] = fmax(finite_double(greatest + distance), cuts[CODE_MAX - 2]);
}

// Moves each cut by a small part of a step to a short decimal, which files and rules then show.
static void shorten_cuts(double *cuts) {
  enum { PARTS = 4, EXACT_POWER = 22 };
  double before = -INFINITY;
  for (int cut = 0; cut < CODE_MAX; cut++) {
    double exact = cuts[cut], after = cut + 1 < CODE_MAX ? cuts[cut + 1] : INFINITY;
    double power = floor(log10(fmin(exact - before, after - exact) / PARTS));
    before = exact;
    if (!(fabs(power) <= EXACT_POWER)) continue;
    double unit = pow(10, fabs(power)), digits = round(power < 0 ? exact * unit : exact / unit);
    if (fabs(digits) < 1e12) cuts[cut] = power < 0 ? digits / unit : digits * unit;
  }
}

static void cut_varying(const column_summary *column, scaling_style style, bool guarded,
                        model_feature *feature) {
  bool blended = style == SCALING_BLENDED && !feature->category_count;
  blend shares = blended ? (blend){0.25, 0.25, 0.5} : (blend){.linear = 1};
  feature->cut_count = CODE_MAX;
  feature->first_code = 0;
  if (style == SCALING_FULL) {
    cut_range(column, shares, CODE_MAX, feature->cuts);
  } else {
    cut_range(column, shares, RANGE_LAST - RANGE_FIRST, feature->cuts + RANGE_FIRST);
    cut_outside(column, feature->cuts);
  }
  shorten_cuts(feature->cuts);
  if (guarded) cut_guard(column, feature->cuts);
}

// Every finite value shares one code, and the guard sees only the infinities.
static void cut_constant(bool guarded, model_feature *feature) {
  feature->first_code = CONSTANT_CODE;
  feature->cut_count = 0;
  if (!guarded) return;
  feature->first_code--;
  feature->cuts[feature->cut_count++] = -DBL_MAX;
  feature->cuts[feature->cut_count++] = DBL_MAX;
}

// Pearson's test of whether gaps fall more on some classes than chance would have it.
static bool gaps_tell_class(const dendra_table *table, const column_summary *column) {
  enum { DEVIATIONS = 10 };
  double rate = (double)column->gaps / (double)table->rows.count, statistic = 0;
  for (size_t c = 0; c < table->class_count; c++) {
    double expected = rate * (double)column->class_rows[c];
    double excess = (double)column->class_gaps[c] - expected;
    statistic += excess * excess / (expected * (1 - rate) + 1);
  }
  double freedom = (double)table->class_count - 1;
  return freedom > 0 && statistic > freedom + DEVIATIONS * sqrt(2 * freedom);
}

static void list_levels(const column_summary *column, model_feature *feature) {
  feature->level_count = 0;
  if (column->distinct > LEVELS_MAX) return;
  bool seen[CODE_MAX + 1] = {0};
  seen[feature->missing_code] = column->gaps > 0;
  for (size_t i = 0; i < column->count; i = run_end(column, i))
    seen[reference_code(feature, column->values[i])] = true;
  size_t count = 0;
  for (int code = 0; code <= CODE_MAX; code++) {
    if (!seen[code]) continue;
    if (count == LEVELS_MAX) return;
    feature->levels[count++] = (uint8_t)code;
  }
  feature->level_count = (uint8_t)count;
}

static void fit_feature(const dendra_table *table, const column_summary *column,
                        scaling_style style, bool guarded, model_feature *feature) {
  bool varies = column->distinct > 1;
  if (varies) cut_varying(column, style, guarded, feature);
  else cut_constant(guarded, feature);

  if (guarded && !column->gaps) feature->missing_code = 0;
  else if (varies && style != SCALING_FULL && gaps_tell_class(table, column))
    feature->missing_code = GAP_CODE;
  else if (varies)
    feature->missing_code = reference_code(feature, column->values[column->count / 2]);
  else feature->missing_code = CONSTANT_CODE;

  feature->lowest = !guarded ? 0 : varies ? 1 : CONSTANT_CODE;
  feature->highest = !guarded ? CODE_MAX : varies ? CODE_MAX - 1 : CONSTANT_CODE;
  list_levels(column, feature);
}

dendra_status scaling_fit(const dendra_table *table, scaling_style style, bool guarded,
                          dendra_model *model, dendra_error *err) {
  size_t rows = table->rows.count;
  double *values = malloc(2 * rows * sizeof *values);
  size_t *counts = calloc(2 * table->class_count, sizeof *counts);
  bool allocated = values && counts;
  if (allocated) {
    column_summary column = {.values = values,
                             .spare = values + rows,
                             .class_rows = counts,
                             .class_gaps = counts + table->class_count};
    for (size_t row = 0; row < rows; row++) column.class_rows[table->labels[row]]++;
    for (size_t f = 0; allocated && f < model->feature_count; f++) {
      model_feature *feature = &model->features[f];
      free(feature->cuts);
      allocated = (feature->cuts = calloc(CODE_MAX, sizeof *feature->cuts)) != NULL;
      if (!allocated) break;
      summarise(table, f, &column);
      fit_feature(table, &column, style, guarded && style != SCALING_FULL, feature);
    }
  }
  free(values);
  free(counts);
  return allocated ? DENDRA_OK : fail_memory(err);
}
