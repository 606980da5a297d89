#include <criterion/criterion.h>
#include <math.h>

#include "model/reference.h"
#include "model/tile.h"
#include "support/cpu_levels.h"
#include "support/random_model.h"
#include "support/rows.h"

Test(cpu, random_models_give_the_reference_bits) {
  static const size_t batches[] = {0, 1, 2, 31, 255, 256, 257, 513};
  for (uint64_t seed = 0; seed < 32; seed++) {
    random_source random = {seed};
    model_sizes sizes = {.dendrites = seed % 5 ? 4 : 40, .pairs = 9, .one_soma = seed % 2};
    sizes.features = 1 + random_below(&random, seed % 3 ? 8 : 200);
    sizes.classes = 1 + random_below(&random, seed % 7 ? 5 : 100);
    sizes.hidden = random_below(&random, 3);
    dendra_model *model = random_model(&random, sizes);
    dendra_rows rows = random_codes(&random, model, batches[seed % 8]);
    expect_every_level(model, &rows, seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
}

// Frees the rows.
static void expect_doubles_and_floats(const dendra_model *model, dendra_rows doubles,
                                      uint64_t seed) {
  size_t cells = doubles.count * doubles.columns;
  float *narrowed = calloc(cells, sizeof *narrowed);
  for (size_t i = 0; i < cells; i++) narrowed[i] = (float)((const double *)doubles.data)[i];
  dendra_rows floats = doubles;
  floats.data = narrowed, floats.format = DENDRA_FLOATS;
  expect_every_level(model, &doubles, seed);
  expect_every_level(model, &floats, seed);
  free((void *)doubles.data);
  free(narrowed);
}

static void expect_every_format(random_source *random, const dendra_model *model, size_t count,
                                uint64_t seed) {
  dendra_rows codes = random_codes(random, model, count);
  expect_every_level(model, &codes, seed);
  free((void *)codes.data);
  expect_doubles_and_floats(model, random_values(random, model, count), seed);
}

Test(cpu, steps_stand_ins_recuts_and_numbers_give_the_reference_bits) {
  static const size_t batches[] = {1, 3, 32, 70, 129, 256, 300};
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
    expect_every_format(&random, model, batches[seed % 7], seed);
    dendra_model_free(model);
  }
}

// Few votes make many ties.
Test(cpu, classes_of_step_votes_alone_give_the_reference_bits) {
  for (uint64_t seed = 0; seed < 16; seed++) {
    random_source random = {seed};
    model_sizes sizes = {6, seed % 4 ? 1 + seed : 300, 0, seed % 3 ? 3 : 12, 6, true, 100};
    dendra_model *model = random_model(&random, sizes);
    for (size_t n = 0; n < model->neuron_count; n++) {
      model->neurons[n].inhibitory = false;
      model->neurons[n].threshold += (int32_t)random_below(&random, 3);
    }
    if (seed == 1) model->neurons[0].threshold = THRESHOLD_MAX;
    dendra_rows rows = random_codes(&random, model, 40 + 35 * seed);
    expect_every_level(model, &rows, seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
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
  enum { FEATURES = 9, ROWS = 2 * TILE_ROWS_MAX + 40 };
  for (uint64_t seed = 0; seed < 12; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(
        &random, (model_sizes){FEATURES, 3, seed % 2, 12, 8, false, seed % 3 * 30, true});
    dendra_rows rows = random_codes(&random, model, ROWS);
    uint8_t(*codes)[FEATURES] = (void *)rows.data;
    for (size_t f = seed % 3; f < FEATURES; f++) {
      model_feature *feature = &model->features[f];
      feature->level_count = f % 2 ? LEVELS_MAX : (uint8_t)(1 + random_below(&random, LEVELS_MAX));
      for (size_t i = 0; i < feature->level_count; i++) feature->levels[i] = codes[i][f];
      for (size_t row = 0; row < ROWS; row++)
        if (row < TILE_ROWS_MAX || row >= TILE_ROWS_MAX + 2 * seed)
          codes[row][f] = feature->levels[random_below(&random, feature->level_count)];
    }
    expect_every_level(model, &rows, seed);
    free(codes);
    dendra_model_free(model);
  }
}

// One soma on one feature. Its dendrites fire from code 1 up, or in a union, on one code each.
static dendra_model *many_votes(size_t count, model_dendrite dendrite) {
  dendra_model *model = random_features(&(random_source){1}, 1);
  REQUIRE_OK(model_add_neuron(model, "M", (model_neuron){.soma = SOMA_VOTE}, &err));
  for (size_t k = 0; k < count; k++) {
    model_dendrite next = dendrite;
    next.join_max &= k > 0;
    REQUIRE_OK(model_add_dendrite(model, next, &err));
    int16_t point = (int16_t)(k / 4 * 2);
    model_pair pair = dendrite.join_max ? (model_pair){0, point, point} : (model_pair){0, 1, NO_HI};
    REQUIRE_OK(model_add_pair(model, pair, &err));
  }
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

Test(cpu, large_somas_and_long_unions_give_the_reference_bits) {
  const model_dendrite kinds[] = {
      {0}, {.weight = WEIGHT_MAX}, {.weight = -WEIGHT_MAX}, {.weight = 5, .join_max = true}};
  for (uint64_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
    dendra_model *model = many_votes(kinds[kind].join_max ? 450 : 1200, kinds[kind]);
    dendra_rows rows = random_codes(&(random_source){kind}, model, 70);
    expect_every_level(model, &rows, kind);
    free((void *)rows.data);
    dendra_model_free(model);
  }
}

// Guards a column, and fills it with values on and just below its accepted cuts. One row gets a
// value at the guard's edge, or a gap.
static void guard_column(random_source *random, model_feature *feature, const dendra_rows *rows) {
  size_t cuts = feature->cut_count;
  if (cuts < 8) return;
  feature->lowest = feature->first_code + 2;
  feature->highest = feature->first_code + cuts - 2;
  feature->stand_in = random_below(random, 2) ? feature->highest : NO_STAND_IN;
  double edges[] = {feature->cuts[1], feature->cuts[cuts - 2], NAN};
  size_t odd_row = random_below(random, 3 * rows->count);
  for (size_t row = 0; row < rows->count; row++) {
    double value = row == odd_row ? edges[random_below(random, 3)]
                                  : feature->cuts[3 + random_below(random, cuts - 6)];
    if (random_below(random, 2)) value = nextafterf((float)value, -INFINITY);
    ((double *)rows->data)[row * rows->columns + feature->column] = value;
  }
}

// The device then takes its short ways: a few thresholds, the sieve, or a range check alone.
Test(cpu, columns_that_are_read_little_or_not_at_all_are_still_guarded) {
  static const size_t batches[] = {30, 67, 130, 255, 600};
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    model_sizes sizes = {16 + 3 * seed, 3, seed % 3 == 0, 4 + seed, 4, true, seed % 4 ? 100 : 90};
    dendra_model *model = random_model(&random, sizes);
    dendra_rows rows = random_values(&random, model, batches[seed % 5]);
    for (size_t f = 0; f < sizes.features; f++) guard_column(&random, &model->features[f], &rows);
    expect_doubles_and_floats(model, rows, seed);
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
  expect_every_level(model, &backwards, 5);
  dendra_rows forwards = {by_column, DENDRA_FLOATS, ROWS,
                          FEATURES,  sizeof(float), sizeof *by_column};
  expect_every_level(model, &forwards, 5);
  dendra_model_free(model);
}
