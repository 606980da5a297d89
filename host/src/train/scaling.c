// Fits each feature's map from values to codes. Positions between values are worked out in long
// double, where the distance between any two doubles is finite.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"
#include "train/column.h"
#include "train/guard.h"
#include "train/short_cut.h"
#include "train/train.h"

enum {
  RANGE_FIRST = 64, // the codes of a column's least and greatest values
  RANGE_LAST = 192,
  INNER_CUTS = CODE_MAX - 2, // between codes 1 to 254; the guard has the other two
  CONSTANT_CODE = 128,
  MANY_WORDS = 32,
  GUARD_ROOM = 8,     // codes at either end, for a guard that widens as a device learns
  INFINITY_ROOM = 24, // codes beyond an infinity that training saw, for a box to enclose it
  GAP_CODE = 40       // for gaps that say something about the class
};

// The shares of a code that come from the value itself, its rank, and its rank among distinct
// values.
typedef struct {
  double linear, rank, distinct;
} blend;

static const blend NUMBER_BLEND = {0.25, 0.25, 0.5};
static const blend MANY_WORDS_BLEND = {0, 0.75, 0.25}; // common words keep codes of their own

static size_t count_distinct(const sorted_column *column) {
  size_t distinct = 0;
  for (size_t i = 0; i < column->count; i = column_run_end(column, i)) distinct++;
  return distinct;
}

// Spreads `steps` cuts over the column's range. Codes are linear between neighbouring values.
static void cut_range(const sorted_column *column, blend shares, int steps, double *cuts) {
  const double *values = column->values;
  long double range = (long double)values[column->count - 1] - values[0];
  size_t distinct = count_distinct(column), last_run = column->count - 1,
         first = column_run_end(column, 0);
  while (values[last_run - 1] == values[last_run]) last_run--;
  double least_rank = (double)first, rank_span = (double)(last_run + column->count - first);

  double below = 0;
  for (size_t run = 1, cut = 0; first < column->count; run++) {
    size_t end = column_run_end(column, first);
    double code =
        steps * (shares.linear * (double)(((long double)values[first] - values[0]) / range) +
                 shares.rank * ((double)(first + end) - least_rank) / rank_span +
                 shares.distinct * (double)run / (double)(distinct - 1));
    long double from = values[first - 1], to = values[first];
    for (; (double)cut + 0.5 <= code; cut++) {
      double place = (double)(from + (to - from) * ((double)cut + 0.5 - below) / (code - below));
      cuts[cut] = fmax(place, nextafter((double)from, INFINITY));
    }
    below = code;
    first = end;
  }
}

// Continues the codes linearly for half a range on either side. cuts[i] begins code i + 2.
static void cut_outside(const sorted_column *column, double *cuts) {
  double least = column->values[0], greatest = column->values[column->count - 1];
  long double range = (long double)greatest - least, step = range / (RANGE_LAST - RANGE_FIRST);
  for (int code = 2; code <= RANGE_FIRST; code++)
    cuts[code - 2] = finite_double(least - step * (RANGE_FIRST - code + 0.5));
  for (int code = RANGE_LAST + 1; code < CODE_MAX; code++)
    cuts[code - 2] = fmax(finite_double(greatest + step * (code - RANGE_LAST - 0.5)),
                          nextafter(greatest, DBL_MAX));
}

static void shorten_cuts(double *cuts) {
  enum { PARTS = 4 }; // a cut moves by a small part of a step
  double before = -INFINITY;
  for (int cut = 0; cut < INNER_CUTS; cut++) {
    double exact = cuts[cut], after = cut + 1 < INNER_CUTS ? cuts[cut + 1] : INFINITY;
    cuts[cut] = short_cut(exact, fmin(exact - before, after - exact) / PARTS);
    before = exact;
  }
}

static void cut_varying(const sorted_column *column, scaling_style style, model_feature *feature) {
  blend shares = {.linear = 1};
  if (style == SCALING_BLENDED && !feature->category_count) shares = NUMBER_BLEND;
  if (style == SCALING_BLENDED && feature->category_count > MANY_WORDS) shares = MANY_WORDS_BLEND;
  feature->cut_count = INNER_CUTS;
  feature->first_code = 1;
  if (style == SCALING_FULL) {
    cut_range(column, shares, INNER_CUTS, feature->cuts);
  } else {
    cut_range(column, shares, RANGE_LAST - RANGE_FIRST, feature->cuts + RANGE_FIRST - 1);
    cut_outside(column, feature->cuts);
  }
  shorten_cuts(feature->cuts);
}

// A constant's one code takes all finite values, and the codes outside it are the infinities'.
static void cut_constant(model_feature *feature, bool has_infinity) {
  feature->first_code = has_infinity ? 1 : CONSTANT_CODE;
  feature->cut_count = has_infinity ? INNER_CUTS : 0;
  for (size_t cut = 0; cut < feature->cut_count; cut++)
    feature->cuts[cut] = cut + 1 < CONSTANT_CODE ? -DBL_MAX : DBL_MAX;
}

static void spare_outer_codes(model_feature *feature, bool has_infinity) {
  size_t below = has_infinity && isinf(feature->limits.bounds.low) ? INFINITY_ROOM : GUARD_ROOM;
  size_t above = has_infinity && isinf(feature->limits.bounds.high) ? INFINITY_ROOM : GUARD_ROOM;
  feature->cut_count -= below + above;
  feature->first_code += below;
  memmove(feature->cuts, feature->cuts + below, feature->cut_count * sizeof *feature->cuts);
}

// Pearson's test of whether gaps fall more on some classes than chance would have it. Beside
// targets they are always kept apart.
static bool gaps_tell_class(const sorted_column *column) {
  enum { DEVIATIONS = 10 };
  const dendra_table *table = column->table;
  if (!column->gaps || !table->labels) return column->gaps;
  uint32_t rows[DENDRA_MAX_CLASSES] = {0}, gaps[DENDRA_MAX_CLASSES] = {0};
  for (size_t row = 0; row < table->rows.count; row++) {
    rows[table->labels[row]]++;
    gaps[table->labels[row]] += isnan(rows_value(&table->rows, row, column->index)) != 0;
  }
  double rate = (double)column->gaps / (double)table->rows.count, statistic = 0;
  for (size_t c = 0; c < table->class_count; c++) {
    double expected = rate * rows[c], excess = gaps[c] - expected;
    statistic += excess * excess / (expected * (1 - rate) + 1);
  }
  double freedom = (double)table->class_count - 1;
  return freedom > 0 && statistic > freedom + DEVIATIONS * sqrt(2 * freedom);
}

static void list_levels(const sorted_column *column, model_feature *feature) {
  feature->level_count = 0;
  if (count_distinct(column) > LEVELS_MAX) return;
  bool seen[CODE_MAX + 1] = {0};
  seen[feature->missing_code] = column->gaps > 0;
  for (size_t i = 0; i < column->count; i = column_run_end(column, i))
    seen[reference_code(feature, column->values[i])] = true;
  size_t count = 0;
  for (int code = 0; code <= CODE_MAX; code++) {
    if (!seen[code]) continue;
    if (count == LEVELS_MAX) return;
    feature->levels[count++] = (uint8_t)code;
  }
  feature->level_count = (uint8_t)count;
}

static dendra_status fit_feature(const sorted_column *column, scaling_style style,
                                 dendra_model *model, dendra_error *err) {
  model_feature *feature = &model->features[column->index];
  free(feature->cuts);
  if (!(feature->cuts = calloc(CODE_MAX, sizeof *feature->cuts))) return fail_memory(err);
  bool varies = column->count && column->values[0] < column->values[column->count - 1];
  bool has_infinity = column->has_infinity &&
                      (isinf(feature->limits.bounds.low) || isinf(feature->limits.bounds.high));
  if (varies) cut_varying(column, style, feature);
  else cut_constant(feature, has_infinity);
  if (feature->cut_count && style != SCALING_FULL) spare_outer_codes(feature, has_infinity);

  // In a column of ticks and gaps, the gap is all that there is to learn from.
  bool gaps_apart = varies ? style != SCALING_FULL && gaps_tell_class(column) : column->gaps > 0;
  feature->missing_code = gaps_apart ? GAP_CODE : reference_code(feature, feature->limits.typical);
  TRY(guard_enclose(model, column->index, err));
  list_levels(column, feature);
  return DENDRA_OK;
}

dendra_status scaling_fit(const dendra_table *table, scaling_style style, dendra_model *model,
                          dendra_error *err) {
  sorted_column column;
  dendra_status status = column_create(table, &column, err);
  for (size_t c = 0; !status && c < model->column_count; c++) {
    column_load(&column, c, model->features[c].span);
    status = fit_feature(&column, style, model, err);
  }
  column_release(&column);
  return status;
}
