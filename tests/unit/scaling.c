#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "model/reference.h"
#include "support/random_model.h"
#include "train/train.h"

enum { ROWS = 200 };

// The model's one feature is fitted to the values. Even rows are of one class, odd of the other.
static dendra_model *fit(const double *values, size_t count, scaling_style style, bool guarded) {
  static const char *const classes[] = {"even", "odd"};
  uint32_t labels[ROWS];
  for (size_t i = 0; i < count; i++) labels[i] = i % 2;
  dendra_rows rows = {.data = values, .count = count, .columns = 1};
  dendra_table *table;
  dendra_model *model;
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, labels, classes, 2, &table, &err));
  REQUIRE_OK(model_create("test", 1, &model, &err));
  REQUIRE_OK(scaling_fit(table, style, guarded, model, &err));
  dendra_table_free(table);
  return model;
}

static uint8_t code_of(const dendra_model *model, double value) {
  return reference_code(model->features, value);
}

static bool passes(const dendra_model *model, double value) {
  return reference_guard(model, &(uint8_t){code_of(model, value)});
}

static void expect_rising_cuts(const model_feature *feature) {
  for (size_t i = 0; i < feature->cut_count; i++) {
    cr_assert(isfinite(feature->cuts[i]));
    cr_assert(i == 0 || feature->cuts[i - 1] <= feature->cuts[i]);
  }
}

Test(scaling, ten_ranges_out_is_stopped_and_nine_is_not_at_any_magnitude) {
  for (uint64_t seed = 0; seed < 300; seed++) {
    random_source random = {seed};
    double unit = pow(10, (int)random_below(&random, 600) - 300), values[ROWS];
    double offset = seed % 3 ? 0 : 1e6, least = INFINITY, greatest = -INFINITY;
    size_t count = 2 + random_below(&random, ROWS - 1);
    for (size_t i = 0; i < count; i++) {
      double draw = seed % 2 ? (double)(i % 9) : pow(random_unit(&random), 8);
      values[i] = (offset + draw) * unit;
      least = fmin(least, values[i]);
      greatest = fmax(greatest, values[i]);
    }
    dendra_model *model = fit(values, count, seed % 5 ? SCALING_BLENDED : SCALING_LINEAR, true);
    double range = greatest - least;
    expect_rising_cuts(model->features);
    cr_assert(abs(code_of(model, least) - 64) <= 1 && abs(code_of(model, greatest) - 192) <= 1,
              "seed %zu", seed);
    cr_assert(passes(model, least - 9 * range) && passes(model, greatest + 9 * range));
    cr_assert(!passes(model, least - 10 * range), "seed %zu", seed);
    cr_assert(!passes(model, greatest + 10 * range), "seed %zu", seed);
    cr_assert(!passes(model, INFINITY) && !passes(model, -INFINITY) && !passes(model, NAN));
    dendra_model_free(model);
  }
}

Test(scaling, the_widest_and_narrowest_ranges_keep_their_values_apart) {
  const double columns[][3] = {{-1e308, 0, 1e308},
                               {0, DBL_TRUE_MIN, 2 * DBL_TRUE_MIN},
                               {1, 1 + DBL_EPSILON, 1 + 2 * DBL_EPSILON},
                               {1, 2, 1e300}};
  for (size_t c = 0; c < sizeof columns / sizeof *columns; c++) {
    const double *values = columns[c];
    dendra_model *model = fit(values, 3, SCALING_BLENDED, true);
    expect_rising_cuts(model->features);
    for (int i = 0; i < 3; i++) {
      cr_assert(passes(model, values[i]), "column %zu", c);
      cr_assert(i == 0 || code_of(model, values[i - 1]) < code_of(model, values[i]));
    }
    cr_assert(!passes(model, INFINITY) && !passes(model, -INFINITY));
    dendra_model_free(model);
  }
}

Test(scaling, a_constant_column_accepts_any_finite_value) {
  dendra_model *model = fit((double[]){7, 7, INFINITY}, 3, SCALING_BLENDED, true);
  cr_assert(passes(model, -1e300) && passes(model, 1e300));
  cr_assert(!passes(model, INFINITY) && !passes(model, NAN));
  dendra_model_free(model);
}

Test(scaling, gaps_read_as_the_median_unless_they_tell_the_class) {
  for (size_t spacing = 3; spacing <= 4; spacing++) {
    double values[ROWS];
    for (size_t i = 0; i < ROWS; i++) values[i] = i % spacing ? (double)(i % 5) : NAN;
    dendra_model *model = fit(values, ROWS, SCALING_BLENDED, true);
    cr_assert(passes(model, NAN));
    if (spacing % 2) cr_assert_eq(code_of(model, NAN), code_of(model, 2));
    else cr_assert_lt(code_of(model, NAN), code_of(model, 0));
    cr_assert_eq(model->features->level_count, spacing % 2 ? 5 : 6);
    dendra_model_free(model);
  }
}

Test(scaling, the_full_style_takes_every_code_and_stops_nothing) {
  dendra_model *model = fit((double[]){0, 51, 255}, 3, SCALING_FULL, false);
  for (int value = 0; value <= CODE_MAX; value++) cr_assert_eq(code_of(model, value), value);
  cr_assert(passes(model, INFINITY) && passes(model, NAN));
  dendra_model_free(model);
}
