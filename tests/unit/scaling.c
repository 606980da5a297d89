#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "model/reference.h"
#include "support/random_model.h"
#include "train/guard.h"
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
  double rate = guarded ? 0.005 : DENDRA_REJECT_OFF;
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, labels, classes, 2, &table, &err));
  REQUIRE_OK(model_create("test", 1, &model, &err));
  REQUIRE_OK(guard_fit(table, &rate, false, &(dendra_monitor){0}, model, &err));
  REQUIRE_OK(scaling_fit(table, style, model, &err));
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

Test(scaling, one_range_out_is_stopped_and_the_table_is_not_at_any_magnitude) {
  for (uint64_t seed = 0; seed < 300; seed++) {
    random_source random = {seed};
    double unit = pow(10, (int)random_below(&random, 600) - 300), values[ROWS];
    double offset = seed % 3 ? 0 : 1e6, least = INFINITY, greatest = -INFINITY;
    size_t count = 20 + random_below(&random, ROWS - 19);
    for (size_t i = 0; i < count; i++) {
      double draw = seed % 2 ? (double)(i % 9) : random_unit(&random);
      values[i] = (offset + draw) * unit;
      least = fmin(least, values[i]);
      greatest = fmax(greatest, values[i]);
    }
    dendra_model *model = fit(values, count, seed % 5 ? SCALING_BLENDED : SCALING_LINEAR, true);
    double range = greatest - least;
    expect_rising_cuts(model->features);
    cr_assert(abs(code_of(model, least) - 64) <= 1 && abs(code_of(model, greatest) - 192) <= 1,
              "seed %zu", seed);
    cr_assert(passes(model, least) && passes(model, greatest + range / 2), "seed %zu", seed);
    cr_assert(!passes(model, least - range) && !passes(model, greatest + range), "seed %zu", seed);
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

Test(scaling, a_constant_column_accepts_its_value_alone) {
  const double constants[] = {0, 0.1, -7, 65535};
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
    double value = constants[i];
    dendra_model *model = fit((double[]){value, value, value}, 3, SCALING_BLENDED, true);
    cr_assert(passes(model, value) && passes(model, (float)value));
    cr_assert(!passes(model, value + 1) && !passes(model, value - 1) && !passes(model, NAN));
    dendra_model_free(model);
  }
}

Test(scaling, spikes_on_either_side_move_no_cut) {
  for (uint64_t seed = 0; seed < 50; seed++) {
    random_source random = {seed};
    double values[ROWS] = {9999, -9999, seed % 2 ? 9.9e37 : INFINITY};
    for (size_t i = 3; i < ROWS; i++)
      values[i] = 60 + 4 * (random_unit(&random) + random_unit(&random));
    scaling_style style = (scaling_style)(seed % 3);
    dendra_model *spiked = fit(values, ROWS, style, true),
                 *clean = fit(values + 3, ROWS - 3, style, true);
    cr_assert_arr_eq(spiked->features->cuts, clean->features->cuts, CODE_MAX * sizeof(double));
    cr_assert(!passes(spiked, 90) && !passes(spiked, 30));
    dendra_model_free(spiked);
    dendra_model_free(clean);
  }
}

Test(scaling, a_refused_code_gives_way_to_the_median) {
  dendra_model *model = fit((double[]){1, 2, 3, 4, 5}, 5, SCALING_BLENDED, true);
  const double refused[] = {NAN, 100, -100};
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
    uint8_t code = code_of(model, refused[i]);
    cr_assert_not(reference_guard(model, &code));
    cr_assert_eq(code, code_of(model, 3));
  }
  dendra_model_free(model);
}

Test(scaling, a_short_decimal_has_one_code_as_a_float_and_as_a_double) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    double values[ROWS];
    for (size_t i = 0; i < ROWS; i++) values[i] = (double)random_below(&random, 500) / 100 - 1;
    dendra_model *model = fit(values, ROWS, SCALING_BLENDED, true);
    for (int i = -9000; i < 9000; i++)
      cr_assert_eq(code_of(model, i / 1000.0), code_of(model, (float)(i / 1000.0)), "%d", i);
    dendra_model_free(model);
  }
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

Test(scaling, the_full_style_takes_every_code_but_the_guards) {
  dendra_model *model = fit((double[]){1, 51, 254}, 3, SCALING_FULL, false);
  for (int value = 1; value < CODE_MAX; value++) cr_assert_eq(code_of(model, value), value);
  cr_assert(passes(model, INFINITY) && passes(model, NAN));
  dendra_model_free(model);
}
