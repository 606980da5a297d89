#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "model/encoder.h"
#include "model/reference.h"
#include "support/random_model.h"
#include "support/rows.h"

// Values on and beside each cut, then those at the ends of the number line.
enum {
  PROBES = 5,
  SPECIALS = 7,
  PROBED_ROWS = PROBES * (CODE_MAX + SPECIALS),
  PROBED_FEATURES = 6
};
static double probe(const model_feature *feature, size_t index) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0, DBL_MAX, FLT_MAX, -FLT_MAX};
  if (index / PROBES >= feature->cut_count) return specials[index % SPECIALS];
  double cut = feature->cuts[index / PROBES];
  return (double[]){cut, nextafter(cut, INFINITY), nextafter(cut, -INFINITY),
                    nextafterf((float)cut, INFINITY),
                    nextafterf((float)cut, -INFINITY)}[index % PROBES];
}

static uint8_t codes[PROBED_ROWS][PROBED_FEATURES];

static void expect_written(const dendra_model *model, const dendra_rows *rows, const char *way) {
  for (size_t row = 0; row < rows->count; row++)
    for (size_t f = 0; f < rows->columns; f++)
      if (codes[row][f] != reference_code(&model->features[f], rows_value(rows, row, f)))
        cr_assert_fail("%s, value %a", way, rows_value(rows, row, f));
  memset(codes, 0, sizeof codes);
}

static void expect_codes(const dendra_model *model, dendra_rows rows) {
  rows = rows_slice(&rows, 0, rows.count);
  REQUIRE_OK(dendra_encode(model, &rows, *codes, &err));
  expect_written(model, &rows, "all at once");
  for (size_t row = 0; row < rows.count; row++) {
    dendra_rows one = rows_slice(&rows, row, 1);
    REQUIRE_OK(dendra_encode(model, &one, codes[row], &err));
  }
  expect_written(model, &rows, "row by row");
  for (simd_level level = LEVEL_BASELINE; level < simd_best_level(); level++) {
    encoder *coder;
    REQUIRE_OK(encoder_build(model, ENCODE_EXACTLY, level, &coder, &err));
    encoder_rows(coder, &rows, *codes, PROBED_FEATURES);
    expect_written(model, &rows, "on narrower vectors");
    encoder_free(coder);
  }
}

Test(encoder, values_on_and_beside_each_cut_get_the_reference_code) {
  // The last two have no repeated cuts; in the very last, several lie within one float.
  static const double scales[PROBED_FEATURES] = {1, 1e-44, 1e37, 1e300, 1, 1e-8};
  static double doubles[PROBED_ROWS][PROBED_FEATURES];
  static float floats[PROBED_ROWS][PROBED_FEATURES];
  for (uint64_t seed = 0; seed < 9; seed++) {
    dendra_model *model = random_features(&(random_source){seed}, PROBED_FEATURES);
    for (size_t f = 0; f < PROBED_FEATURES; f++) {
      model_feature *feature = &model->features[f];
      feature->cut_count >>= (f * seed) % 9; // searches of every depth
      size_t kind = (f + seed) % PROBED_FEATURES;
      for (size_t i = 0; i < feature->cut_count; i++)
        feature->cuts[i] = kind < 4 ? feature->cuts[i] * scales[kind]
                                    : 1 + (feature->cuts[i] + (double)i) * scales[kind];
      for (size_t row = 0; row < PROBED_ROWS; row++)
        floats[row][f] = (float)(doubles[row][f] = probe(feature, (row + 99 * f) % PROBED_ROWS));
    }
    size_t count = PROBED_ROWS - 5 * seed; // leaves few or many rows after the last whole run
    expect_codes(model, (dendra_rows){doubles, DENDRA_DOUBLES, count, PROBED_FEATURES, 0, 0});
    expect_codes(model, (dendra_rows){floats, DENDRA_FLOATS, count, PROBED_FEATURES, 0, 0});
    dendra_model_free(model);
  }
}

Test(encoder, whole_numbers_get_the_reference_code_with_and_without_strays) {
  static const double strays[] = {0.5, 1e-12, -1e-12, -5, 300, -300, 70000, 3e9, -3e9, NAN};
  static double doubles[PROBED_ROWS][PROBED_FEATURES];
  static float floats[PROBED_ROWS][PROBED_FEATURES];
  for (uint64_t seed = 0; seed < 6; seed++) {
    random_source random = {seed};
    dendra_model *model = random_features(&random, PROBED_FEATURES);
    for (size_t f = 0; f < PROBED_FEATURES; f++) {
      model_feature *feature = &model->features[f];
      size_t width = 1 + random_below(&random, 250);
      feature->whole = true;
      feature->span = (dendra_span){-30, -31 + (double)width};
      for (size_t i = 0; f % 2 && i < feature->cut_count; i++)
        feature->cuts[i] = round(feature->cuts[i]);
      for (size_t row = 0; row < PROBED_ROWS; row++) {
        double stray = row % 131 == f ? strays[row / 131] : 0;
        floats[row][f] =
            (float)(doubles[row][f] = (double)random_below(&random, width) - 30 + stray);
      }
    }
    expect_codes(model, (dendra_rows){doubles, DENDRA_DOUBLES, PROBED_ROWS, PROBED_FEATURES, 0, 0});
    expect_codes(model, (dendra_rows){floats, DENDRA_FLOATS, PROBED_ROWS, PROBED_FEATURES, 0, 0});
    dendra_model_free(model);
  }
}
