#include "train/vote/density.h"

#include <sys/param.h>

#include "support/portable_math.h"

enum { CODES = CODE_MAX + 1 };

static const double BANDWIDTH = 0.5;  // in deviations
static const double LEAST_ROWS = 0.5; // that the density counts anywhere
static const double LEAST_STAIR = 0.4;

// Where each code's values lie, with the feature's span as the unit.
static void place_codes(const model_feature *feature, double *places) {
  long double low = feature->span.low, width = (long double)feature->span.high - low;
  int last = (int)feature->cut_count - 1;
  for (int code = 0; code < CODES; code++) {
    int above = code - feature->first_code;
    places[code] = code;
    if (last < 0 || !(width > 0)) continue;
    long double middle = ((long double)feature->cuts[MIN(MAX(above - 1, 0), last)] +
                          feature->cuts[MIN(MAX(above, 0), last)]) /
                         2;
    places[code] = (double)fminl(fmaxl((middle - low) / width, -CODES), CODES);
  }
}

static double deviation_of(const double *rows, const double *places) {
  double count = 0, sum = 0, squares = 0;
  for (int code = 0; code < CODES; code++) {
    count += rows[code];
    sum += rows[code] * places[code];
    squares += rows[code] * places[code] * places[code];
  }
  return sqrt(MAX(squares - sum * sum / count, 0) / count);
}

// Turns the rows at each code into the logarithm of their density, from 0 up. The kernel is
// Laplace's, which one sweep each way applies. Words have no neighbours.
static void smooth(const model_feature *feature, double *rows) {
  double places[CODES], fading[CODES] = {0}, from_below[CODES], from_above = 0;
  place_codes(feature, places);
  double width = feature->category_count ? 0 : BANDWIDTH * deviation_of(rows, places);
  from_below[0] = rows[0];
  for (int code = 1; code < CODES; code++) {
    if (width > 0) fading[code] = portable_exp((places[code - 1] - places[code]) / width);
    from_below[code] = rows[code] + fading[code] * from_below[code - 1];
  }
  for (int code = CODE_MAX; code >= 0; code--) {
    double density = from_below[code] + from_above;
    from_above = fading[code] * (from_above + rows[code]);
    rows[code] = portable_log(1 + density / LEAST_ROWS);
  }
}

// Each run of codes that reach a height gets a vote. Writes what each code then collects, and
// returns the most.
static int build_stairs(uint16_t input, const double *heights, double stair, step_votes *votes,
                        int *sums) {
  double top = 0;
  for (int code = 0; code < CODES; code++) top = MAX(top, heights[code]);
  int stairs = (int)round(top / stair), peak = 0;
  for (int down = 0; down < stairs; down++) {
    double level = top - (down + 0.5) * stair;
    for (int lo = 0, end; lo < CODES; lo = end + 1) {
      for (end = lo; end < CODES && heights[end] >= level;) end++;
      step_box box = {{{input, (int16_t)lo, (int16_t)(end - 1)}}, .pair_count = 1};
      if (end == lo || !step_votes_add(votes, &box, 1)) continue;
      for (int code = lo; code < end; code++) sums[code]++;
    }
  }
  for (int code = 0; code < CODES; code++) peak = MAX(peak, sums[code]);
  return peak;
}

double density_stair(const coded_table *table, step_budget budget) {
  double votes = (double)step_budget_votes(budget);
  double tallest = portable_log(1 + (double)table->rows / LEAST_ROWS);
  return MAX(tallest * (double)table->features / votes, LEAST_STAIR);
}

void density_fit(const fold *rows, const dendra_model *model, double stair, step_votes *votes,
                 float *held_sums) {
  const coded_table *table = &rows->table;
  // A fold's rows stand for the whole table's, so that the model's scores are like its own.
  double unit = (double)table->rows / (double)rows->kept.count / examples_mean_weight(&rows->kept);
  for (size_t f = 0; f < table->features; f++) {
    double heights[CODES] = {0};
    for (const uint32_t *row = rows->kept.rows; row < rows->kept.rows + rows->kept.count; row++)
      heights[coded_row(table, *row)[f]] += table->goals.weights[*row] * unit;
    smooth(&model->features[table->columns[f]], heights);
    int sums[CODES] = {0}, peak = build_stairs(table->columns[f], heights, stair, votes, sums);
    votes->biases[0] -= peak;
    for (size_t i = 0; i < rows->held.count; i++)
      held_sums[i] += (float)(sums[coded_row(table, rows->held.rows[i])[f]] - peak);
  }
}
