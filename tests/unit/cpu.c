#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "device/cpu/layout.h"
#include "model/encoder_simd.h"
#include "model/reference.h"
#include "support/random_model.h"
#include "support/rows.h"

Test(cpu, random_models_give_the_reference_bits) {
  static const size_t batches[] = {0, 1, 2, 31, 255, 256, 257, 700};
  dendra_device *device = open_device("cpu", &(dendra_device_options){.threads = 3});
  for (uint64_t seed = 0; seed < 48; seed++) {
    random_source random = {seed};
    model_sizes sizes = {.dendrites = seed % 5 ? 4 : 40, .pairs = 9, .one_soma = seed % 2};
    sizes.features = 1 + random_below(&random, seed % 3 ? 8 : 200);
    sizes.classes = 1 + random_below(&random, seed % 7 ? 5 : 100);
    sizes.hidden = random_below(&random, 3);
    dendra_model *model = random_model(&random, sizes);
    dendra_rows rows = random_codes(&random, model, batches[seed % 8]);
    expect_reference(device, model, &rows, seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
  dendra_device_close(device);
}

static void expect_every_format(dendra_device *device, random_source *random,
                                const dendra_model *model, size_t count, uint64_t seed) {
  dendra_rows codes = random_codes(random, model, count);
  dendra_rows doubles = random_values(random, model, count), floats = doubles;
  float *narrowed = calloc(count * floats.columns + 1, sizeof *narrowed);
  for (size_t i = 0; i < count * floats.columns; i++)
    narrowed[i] = (float)((const double *)doubles.data)[i];
  floats.data = narrowed, floats.format = DENDRA_FLOATS;
  const dendra_rows *forms[] = {&codes, &doubles, &floats};
  for (size_t i = 0; i < 3; i++) {
    expect_reference(device, model, forms[i], seed);
    free((void *)forms[i]->data);
  }
}

Test(cpu, steps_stand_ins_recuts_and_numbers_give_the_reference_bits) {
  static const size_t batches[] = {1, 3, 32, 70, 129, 256, 300};
  dendra_device *device = open_device("cpu", NULL);
  for (uint64_t seed = 0; seed < 60; seed++) {
    random_source random = {seed};
    model_sizes sizes = {.dendrites = seed % 4 ? 6 : 50, .pairs = 5, .one_soma = seed % 2};
    sizes.features = 1 + random_below(&random, 20);
    sizes.classes = 1 + random_below(&random, 6);
    sizes.hidden = random_below(&random, 2);
    sizes.step_percent = 50 * (seed % 3);
    sizes.stand_ins = random_below(&random, 2);
    sizes.recuts = random_below(&random, 4);
    sizes.number = seed % 5 == 0;
    dendra_model *model = random_model(&random, sizes);
    expect_every_format(device, &random, model, batches[seed % 7], seed);
    dendra_model_free(model);
  }
  dendra_device_close(device);
}

Test(cpu, threads_do_not_disturb_each_other) {
  random_source random = {1};
  dendra_model *model = random_model(&random, (model_sizes){20, 2, 0, 3, 9, true});
  dendra_rows rows = random_codes(&random, model, 150000);
  dendra_device *device = open_device("cpu", &(dendra_device_options){.threads = 4});
  expect_reference(device, model, &rows, 1);
  dendra_device_close(device);
  free((void *)rows.data);
  dendra_model_free(model);
}

Test(cpu, features_with_few_levels_give_the_reference_bits_on_and_off_them) {
  enum { FEATURES = 9, ROWS = 3 * TILE_ROWS - 9 };
  dendra_device *device = open_device("cpu", NULL);
  for (uint64_t seed = 0; seed < 12; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(&random, (model_sizes){FEATURES, 3, seed % 2, 12, 8, false});
    dendra_rows rows = random_codes(&random, model, ROWS);
    uint8_t(*codes)[FEATURES] = (void *)rows.data;
    for (size_t f = seed % 3; f < FEATURES; f++) {
      model_feature *feature = &model->features[f];
      feature->level_count = f % 2 ? LEVELS_MAX : (uint8_t)(1 + random_below(&random, LEVELS_MAX));
      for (size_t i = 0; i < feature->level_count; i++) feature->levels[i] = codes[i][f];
      for (size_t row = 0; row < ROWS; row++)
        if (row < TILE_ROWS || row >= TILE_ROWS + seed)
          codes[row][f] = feature->levels[random_below(&random, feature->level_count)];
    }
    expect_reference(device, model, &rows, seed);
    free(codes);
    dendra_model_free(model);
  }
  dendra_device_close(device);
}

Test(cpu, votes_past_sixteen_bits_do_not_overflow) {
  enum { DENDRITES = 1200, ROWS = 300 };
  random_source random = {1};
  dendra_model *model = random_features(&random, 1);
  REQUIRE_OK(model_add_neuron(model, "M", (model_neuron){.soma = SOMA_VOTE}, &err));
  for (int k = 0; k < DENDRITES; k++) {
    REQUIRE_OK(model_add_dendrite(model, (model_dendrite){0}, &err));
    REQUIRE_OK(model_add_pair(model, (model_pair){0, 0, NO_HI}, &err));
  }
  REQUIRE_OK(model_finish(model, &err));
  dendra_device *device = open_device("cpu", NULL);
  dendra_rows rows = random_codes(&random, model, ROWS);
  expect_reference(device, model, &rows, 1);
  dendra_answer answer;
  dendra_rows top = {(uint8_t[]){200}, DENDRA_CODES, 1, 1, 0, 0};
  REQUIRE_OK(dendra_classify(device, &top, &answer, NULL, &err));
  cr_expect_eq(answer.score, DENDRITES * TAU_MAX);
  free((void *)rows.data);
  dendra_device_close(device);
  dendra_model_free(model);
}

// What a processor without AVX2, or an Arm one, runs.
Test(cpu, the_baseline_kernels_give_the_reference_bits) {
  enum { FEATURES = 6, CLASSES = 4, INPUTS = FEATURES + CLASSES + 1 };
  for (uint64_t seed = 0; seed < 8; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(&random, (model_sizes){FEATURES, CLASSES, 1, 20, 5, false});
    dendra_rows rows = random_codes(&random, model, TILE_ROWS);
    const uint8_t(*codes)[FEATURES] = rows.data;
    _Alignas(TILE_ALIGNMENT) tile_codes tile[INPUTS + FEATURES];
    for (size_t row = 0; row < TILE_ROWS; row++)
      for (size_t f = 0; f < FEATURES; f++) tile[f][row] = codes[row][f];
    tile_program tiles;
    row_program lone;
    REQUIRE_OK(tile_program_build(model, &tiles, &err));
    REQUIRE_OK(row_program_build(model, &lone, &err));
    dendra_answer answers[TILE_ROWS];
    int32_t from_tile[TILE_ROWS][CLASSES], from_row[CLASSES], wanted[CLASSES];
    classify_tile_baseline(&tiles, tile, TILE_ROWS, answers, (int32_t *)from_tile,
                           &(tile_strays){0});
    for (size_t row = 0; row < TILE_ROWS; row++) {
      uint8_t inputs[INPUTS];
      memcpy(inputs, codes[row], FEATURES);
      score_row_baseline(&lone, inputs, from_row);
      reference_scores(model, inputs, wanted);
      cr_assert(!memcmp(from_tile[row], wanted, sizeof wanted) &&
                !memcmp(from_row, wanted, sizeof wanted));
    }
    tile_program_release(&tiles);
    row_program_release(&lone);
    free((void *)rows.data);
    dendra_model_free(model);
  }
}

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

// In long runs and row by row, on this processor and on the baseline.
static void expect_codes(const dendra_model *model, dendra_rows rows) {
  static uint8_t codes[3][PROBED_ROWS][PROBED_FEATURES];
  encoder *coder;
  REQUIRE_OK(encoder_create(model, &coder, &err));
  REQUIRE_OK(dendra_encode(model, &rows, **codes, &err));
  rows = rows_slice(&rows, 0, rows.count);
  encode_cells_baseline(coder, &rows, *codes[1], PROBED_FEATURES, 1);
  for (size_t row = 0; row < rows.count; row++) {
    dendra_rows one = rows_slice(&rows, row, 1);
    encoder_rows(coder, &one, codes[2][row], 0);
    for (size_t f = 0; f < rows.columns; f++) {
      uint8_t wanted = reference_code(&model->features[f], rows_value(&one, 0, f));
      for (size_t way = 0; way < 3; way++)
        if (codes[way][row][f] != wanted)
          cr_assert_fail("way %zu, value %a", way, rows_value(&one, 0, f));
    }
  }
  encoder_free(coder);
}

Test(cpu, values_on_and_beside_each_cut_get_the_reference_code) {
  // The last two have no repeated cuts; in the very last, several lie within one float.
  static const double scales[PROBED_FEATURES] = {1, 1e-44, 1e37, 1e300, 1, 1e-8};
  static double doubles[PROBED_ROWS][PROBED_FEATURES];
  static float floats[PROBED_ROWS][PROBED_FEATURES];
  for (uint64_t seed = 0; seed < 6; seed++) {
    dendra_model *model = random_features(&(random_source){seed}, PROBED_FEATURES);
    for (size_t f = 0; f < PROBED_FEATURES; f++) {
      model_feature *feature = &model->features[f];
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

Test(cpu, any_strides_give_the_reference_bits) {
  enum { ROWS = 300, FEATURES = 7 };
  random_source random = {5};
  dendra_model *model = random_model(&random, (model_sizes){FEATURES, 3, 0, 6, 4, true});
  float by_column[FEATURES][ROWS];
  for (size_t f = 0; f < FEATURES; f++)
    for (size_t row = 0; row < ROWS; row++)
      by_column[f][row] = (float)random_unit(&random) * 100 - 45;
  dendra_rows backwards = {&by_column[0][ROWS - 1],   DENDRA_FLOATS,    ROWS, FEATURES,
                           -(ptrdiff_t)sizeof(float), sizeof *by_column};
  dendra_device *device = open_device("cpu", NULL);
  expect_reference(device, model, &backwards, 5);
  dendra_device_close(device);
  dendra_model_free(model);
}
