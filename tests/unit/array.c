// The scheduler and the Verilated array together, against the reference.
#include <criterion/criterion.h>
#include <stdio.h>

#include "compile/window.h"
#include "device/fpga/fpga.h"
#include "support/random_model.h"

enum { LETTER_FEATURES = 16, LETTER_CLASSES = 26 };

static const design *array_of(const char *board) {
  const design *found;
  REQUIRE_OK(design_find(board, DENDRA_ENGINE_ARRAY, &found, &err));
  return found;
}

static bool picks_winner(const char *board, const dendra_model *model) {
  engine_plan plan;
  REQUIRE_OK(engine_compile(model, &array_of(board)->shape, &plan, &err));
  bool picks = plan.passes->modes[ENGINE_WINNER].answer_size;
  engine_plan_release(&plan);
  return picks;
}

static dendra_device *open_board(const char *board, uint64_t stall_seed) {
  char name[64] = "sim";
  if (strcmp(board, "sim") != 0) snprintf(name, sizeof name, "sim:%s", board);
  return open_device(name, &(dendra_device_options){.stall_seed = stall_seed});
}

static size_t passes_on(const char *board, const dendra_model *model) {
  dendra_fit fit;
  REQUIRE_OK(dendra_model_fit(model, board, &fit, &err));
  return fit.passes;
}

// Frees the model.
static void expect_on(dendra_device *device, dendra_model *model, size_t row_count, uint64_t seed) {
  dendra_rows rows = random_codes(&(random_source){seed}, model, row_count);
  expect_reference(device, model, &rows, seed);
  free((void *)rows.data);
  dendra_model_free(model);
}

static void expect_on_board(const char *board, dendra_model *model, size_t row_count) {
  dendra_device *device = open_board(board, 0);
  expect_on(device, model, row_count, 1);
  dendra_device_close(device);
}

static void add_class(dendra_model *model, model_neuron soma) {
  char name[32];
  snprintf(name, sizeof name, "c%zu", model->neuron_count);
  REQUIRE_OK(model_add_neuron(model, name, soma, &err));
}

// A box that most codes lie in.
static void add_wide_pair(random_source *random, dendra_model *model, size_t input, int slack) {
  model_pair pair = {(uint16_t)input, (int16_t)random_below(random, (size_t)slack),
                     (int16_t)(CODE_MAX - random_below(random, (size_t)slack))};
  REQUIRE_OK(model_add_pair(model, pair, &err));
}

typedef struct {
  size_t cells, slots, features, classes;
  bool folds;
  size_t steps; // after the margin dendrites of each class
} window_sizes;

// Up to `most_pairs` neighbouring inputs, and any weight.
static void add_step(random_source *random, dendra_model *model, size_t most_pairs, bool joins) {
  int size = 1 + (int)random_below(random, WEIGHT_MAX);
  model_dendrite step = {.weight = (int16_t)(random_below(random, 2) ? size : -size),
                         .join_max = joins};
  if (joins) step.weight = model->dendrites[model->dendrite_count - 1].weight;
  REQUIRE_OK(model_add_dendrite(model, step, &err));
  size_t first = random_below(random, model->feature_count);
  for (size_t p = 1 + random_below(random, most_pairs); p; p--)
    add_wide_pair(random, model, (first + p) % model->feature_count, 100);
}

static void add_steps(random_source *random, dendra_model *model, size_t count) {
  for (size_t s = 0; model->neuron_count && s < count; s++) add_step(random, model, 3, false);
}

// As the trainer lays a model out: each dendrite reads a window of one sequence.
static dendra_model *windowed_model(window_sizes sizes) {
  random_source random = {sizes.slots};
  dendra_model *model = random_features(&random, sizes.features);
  model->sequence = calloc(sizes.slots, sizeof *model->sequence);
  model->sequence_length = sizes.slots;
  for (size_t s = 0; s < sizes.slots; s++) model->sequence[s] = (uint16_t)(s * 5 % sizes.features);
  size_t count = window_capacity(sizes.slots, sizes.cells);
  for (size_t k = 0; k < count; k++) {
    if (k / 2 * 2 * sizes.classes >= model->neuron_count * count) {
      add_steps(&random, model, sizes.steps);
      add_class(model, (model_neuron){.soma = sizes.folds ? SOMA_FOLD : SOMA_VOTE, .threshold = 9});
    }
    REQUIRE_OK(model_add_dendrite(model, (model_dendrite){.join_max = true}, &err));
    const uint16_t *window = model->sequence + window_start(k, sizes.cells);
    for (size_t p = 0; p < WINDOW_SLOTS; p++) add_wide_pair(&random, model, window[p], 40);
  }
  add_steps(&random, model, sizes.steps);
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

static dendra_model *model_that_fills(const char *board, size_t classes) {
  engine_shape shape = array_of(board)->shape;
  return windowed_model(
      (window_sizes){shape.cells, shape.depth, LETTER_FEATURES, classes, .folds = false});
}

static dendra_timing timing_on(const char *board, const dendra_model *model) {
  dendra_device *device = open_board(board, 0);
  dendra_timing timing;
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_device_timing(device, &timing, &err));
  dendra_device_close(device);
  return timing;
}

static void expect_random_models(const char *board, uint64_t first_seed, uint64_t count) {
  size_t lanes = array_of(board)->shape.lanes;
  size_t batches[] = {0, 1, lanes - 1, lanes, lanes + 1, 2 * lanes + 1, 2};
  for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
    random_source random = {seed};
    model_sizes sizes = {.dendrites = seed % 5 ? 4 : 30, .pairs = 12, .one_soma = seed % 2};
    sizes.features = 1 + random_below(&random, seed % 3 ? 8 : 200);
    sizes.classes = 1 + random_below(&random, seed % 11 > 1 ? 5 : 100);
    sizes.hidden = seed % 4 ? 0 : 3;
    sizes.step_percent = 50 * random_below(&random, 3);
    sizes.number = !random_below(&random, 6);
    sizes.stand_ins = random_below(&random, 2);
    sizes.recuts = random_below(&random, 3);
    dendra_device *device = open_board(board, seed % 3 == 1 ? seed : 0);
    expect_on(device, random_model(&random, sizes), batches[seed % 7], seed);
    dendra_device_close(device);
  }
}

Test(array, random_models_on_the_roomy_shape) { expect_random_models("sim", 0, 60); }
Test(array, random_models_on_hx8k) { expect_random_models("hx8k", 100, 60); }
Test(array, random_models_on_icebreaker) { expect_random_models("icebreaker", 200, 40); }
Test(array, random_models_on_ulx3s_25f) { expect_random_models("ulx3s-25f", 300, 20); }
Test(array, random_models_on_ulx3s_85f) { expect_random_models("ulx3s-85f", 400, 8); }

Test(array, fitted_windows_fill_each_board_in_one_pass) {
  for (size_t b = 0; dendra_board_name(b); b++) {
    const char *board = dendra_board_name(b);
    dendra_model *model = model_that_fills(board, LETTER_CLASSES);
    cr_expect_eq(passes_on(board, model), 1, "%s", board);
    expect_on_board(board, model, 3);
  }
}

Test(array, fitted_folds_fill_the_ring_too) {
  dendra_model *model = windowed_model((window_sizes){8, 512, 16, 26, .folds = true});
  cr_expect_eq(passes_on("hx8k", model), 1);
  expect_on_board("hx8k", model, 20);
}

Test(array, windows_for_another_ring_are_packed) {
  expect_on_board("icebreaker", windowed_model((window_sizes){8, 256, 16, 5, .folds = false}), 30);
  expect_on_board("hx8k", windowed_model((window_sizes){2, 1024, 16, 5, .folds = false}), 20);
}

// Classes of 1, 2 and 3 dendrites end in neighbouring slots, which the soma cannot take.
Test(array, windows_survive_classes_of_any_size) {
  for (size_t cells = 2; cells <= 8; cells *= 4) {
    dendra_model *model =
        windowed_model((window_sizes){cells, 640 / cells, 16, 20, .folds = false});
    for (size_t n = 0; n + 1 < model->neuron_count; n += 2) {
      uint32_t moved = model->neurons[n].dendrite_count - 1 - (uint32_t)n / 2 % 2;
      model->neurons[n].dendrite_count -= moved;
      model->neurons[n + 1].first_dendrite -= moved;
      model->neurons[n + 1].dendrite_count += moved;
    }
    REQUIRE_OK(model_finish(model, &err));
    expect_on_board(cells == 2 ? "icebreaker" : "hx8k", model, 30);
  }
}

Test(array, many_classes_cost_no_clocks) {
  dendra_model *few = model_that_fills("hx8k", 2), *many = model_that_fills("hx8k", 126);
  cr_expect_eq(timing_on("hx8k", many).cycles_per_row, timing_on("hx8k", few).cycles_per_row);
  dendra_model_free(few);
  expect_on_board("hx8k", many, 40);
}

Test(array, rows_and_answers_move_while_the_lanes_compute) {
  engine_shape shape = array_of("hx8k")->shape;
  dendra_model *model = model_that_fills("hx8k", LETTER_CLASSES);
  dendra_timing timing = timing_on("hx8k", model);
  cr_expect_lt(timing.cycles_per_row * shape.lanes, 1.02 * shape.depth);
  cr_expect_lt((double)timing.latency_cycles / timing.clock_hz, 5e-6);
  dendra_model_free(model);
}

Test(array, too_many_pairs_take_more_passes) {
  dendra_model *model = windowed_model((window_sizes){8, 1024, 16, 26, .folds = false});
  cr_expect_eq(passes_on("hx8k", model), 3);
  expect_on_board("hx8k", model, 40);
}

Test(array, too_many_features_take_more_passes) {
  dendra_model *model = windowed_model((window_sizes){8, 512, 617, 26, .folds = false});
  cr_expect_eq(passes_on("hx8k", model), 5);
  expect_on_board("hx8k", model, 20);
}

Test(array, too_many_classes_take_more_passes) {
  model_sizes sizes = {.features = 4, .classes = 300, .dendrites = 2, .pairs = 2, .one_soma = true};
  dendra_model *model = random_model(&(random_source){1}, sizes);
  cr_expect_eq(passes_on("sim", model), 2);
  expect_on_board("sim", model, 10);
}

Test(array, dendrites_wider_than_a_row_share_their_passes) {
  enum { FEATURES = 300, DENDRITES = 40 };
  random_source random = {1};
  dendra_model *model = random_features(&random, FEATURES);
  add_class(model, (model_neuron){0});
  for (size_t k = 0; k < DENDRITES; k++) {
    REQUIRE_OK(model_add_dendrite(model, (model_dendrite){.join_max = k % 7}, &err));
    for (size_t f = 0; f < FEATURES; f++) add_wide_pair(&random, model, f, 100);
  }
  REQUIRE_OK(model_finish(model, &err));
  cr_expect_lt(passes_on("hx8k", model), DENDRITES / 4);
  expect_on_board("hx8k", model, 5);

  for (uint64_t seed = 0; seed < 6; seed++) {
    model_sizes sizes = {.features = FEATURES,
                         .classes = 2,
                         .hidden = 1,
                         .dendrites = 6,
                         .pairs = FEATURES,
                         .step_percent = seed / 2 * 50};
    expect_on_board(seed % 2 ? "hx8k" : "icebreaker", random_model(&(random_source){seed}, sizes),
                    5);
  }
}

Test(array, a_vote_past_16_bits_is_exact) {
  enum { DENDRITES = 1200 };
  dendra_model *model = random_features(&(random_source){1}, 1);
  add_class(model, (model_neuron){.soma = SOMA_VOTE});
  for (size_t k = 0; k < DENDRITES; k++)
    REQUIRE_OK(model_add_dendrite(model, (model_dendrite){0}, &err));
  REQUIRE_OK(model_finish(model, &err));
  cr_expect_eq(passes_on("ulx3s-25f", model), 1);
  cr_expect(picks_winner("sim", model), "its totals are wide");
  expect_on_board("ulx3s-25f", model_retain(model), 2);
  expect_on_board("sim", model, 2);
}

Test(array, the_chip_picks_among_step_votes_with_thresholds_of_their_own) {
  for (uint64_t seed = 0; seed < 18; seed++) {
    const char *board = (const char *[]){"hx8k", "icebreaker", "sim"}[seed % 3];
    random_source random = {seed};
    model_sizes sizes = {.features = 9,
                         .classes = 5,
                         .dendrites = 14,
                         .pairs = 4,
                         .one_soma = true,
                         .step_percent = seed % 2 ? 60 : 100,
                         .number = seed >= 12};
    dendra_model *model = random_model(&random, sizes);
    for (size_t n = 0; n < model->neuron_count; n++) {
      model->neurons[n].inhibitory &= model->neurons[n].soma == SOMA_FOLD;
      model->neurons[n].threshold = (int32_t)random_below(&random, 600) - 300;
    }
    cr_expect(picks_winner(board, model), "seed %d", (int)seed);
    expect_on_board(board, model, 60);
  }
}

// The codes 0 and 255 give the extreme margins, which a complemented box passes by one.
Test(array, every_weight_is_exact_at_the_extreme_bounds) {
  static const int16_t los[] = {NO_LO, 0, 1, CODE_MAX}, his[] = {NO_HI, CODE_MAX, CODE_MAX - 1, 0};
  dendra_model *model = random_features(&(random_source){1}, 1);
  for (int k = 0; k < 2 * WEIGHT_MAX; k++) {
    if (k % 3 == 0) add_class(model, (model_neuron){.soma = SOMA_VOTE});
    int weight = k % 2 ? 1 + k / 2 : -1 - k / 2;
    model_dendrite step = {.weight = (int16_t)weight, .inhibitory = k / 2 % 2};
    REQUIRE_OK(model_add_dendrite(model, step, &err));
    REQUIRE_OK(model_add_pair(model, (model_pair){0, los[k / 4 % 4], his[k / 16 % 4]}, &err));
  }
  REQUIRE_OK(model_finish(model, &err));
  dendra_device *device = open_board("sim", 0);
  const uint8_t codes[] = {0, 1, 2, 127, 128, 253, 254, 255};
  expect_reference(device, model, &(dendra_rows){codes, DENDRA_CODES, sizeof codes, 1, 0, 0}, 1);
  dendra_device_close(device);
  dendra_model_free(model);
}

Test(array, steps_after_windows_leave_the_ring_full) {
  enum { CLASSES = 4, STEPS = 16, WINDOWED_SLOTS = 384 };
  for (size_t cells = 2; cells <= 8; cells *= 4) {
    const char *board = cells == 2 ? "icebreaker" : "hx8k";
    dendra_model *model =
        windowed_model((window_sizes){cells, WINDOWED_SLOTS, 16, CLASSES, .steps = STEPS});
    cr_expect(picks_winner(board, model), "%s", board);
    double clocks = timing_on(board, model).cycles_per_row * array_of(board)->shape.lanes;
    cr_expect_lt(clocks, WINDOWED_SLOTS + 2.0 * CLASSES * STEPS * (cells == 2 ? 2 : 1), "%s: %g",
                 board, clocks);
    expect_on_board(board, model, 40);
  }
}

Test(array, unions_of_any_size_cast_one_vote) {
  static const size_t sizes[] = {2, 9, 3, 700, 20, 2};
  for (size_t features = 12; features <= 300; features *= 25) {
    random_source random = {features};
    dendra_model *model = random_features(&random, features);
    for (size_t u = 0; u < 12; u++) {
      if (u % 6 == 0) add_class(model, (model_neuron){.soma = SOMA_VOTE});
      for (size_t k = 0; k < sizes[u % 6]; k++) add_step(&random, model, 12, k);
    }
    REQUIRE_OK(model_finish(model, &err));
    cr_expect_gt(passes_on("hx8k", model), 2);
    expect_on_board("hx8k", model, 20);
  }
}

Test(array, a_forest_takes_as_many_passes_as_it_needs) {
  random_source random = {1};
  dendra_model *model = random_features(&random, 20);
  for (size_t c = 0; c < 2; c++) {
    add_class(model, (model_neuron){.soma = SOMA_VOTE});
    add_steps(&random, model, 1500);
  }
  REQUIRE_OK(model_finish(model, &err));
  cr_expect(picks_winner("sim", model));
  cr_expect_lt(passes_on("hx8k", model), 12);
  expect_on_board("hx8k", model_retain(model), 5);
  expect_on_board("icebreaker", model_retain(model), 5);
  expect_on_board("sim", model, 5);
}

Test(array, any_threshold_is_exact) {
  static const int32_t thresholds[] = {-THRESHOLD_MAX, -65537, -65536,
                                       131072,         131073, THRESHOLD_MAX};
  for (size_t t = 0; t < sizeof thresholds / sizeof *thresholds; t++) {
    dendra_model *model = windowed_model((window_sizes){8, 32, 16, 3, .folds = false});
    for (size_t n = 0; n < model->neuron_count; n++) model->neurons[n].threshold = thresholds[t];
    expect_on_board("hx8k", model, 8);
  }
}

static void expect_refusal(link_identity device, const char *message) {
  dendra_model *model = windowed_model((window_sizes){8, 32, 16, 3, .folds = false});
  fpga_program *program;
  dendra_error err;
  cr_expect_eq(fpga_prepare(&device, model, &program, &err), DENDRA_EDEVICE);
  cr_expect_not_null(strstr(err.message, message), "%s", err.message);
  dendra_model_free(model);
}

Test(array, the_wrong_engine_is_refused_with_the_right_bitstream) {
  link_identity device = {{.engine = DENDRA_ENGINE_TREE}, array_of("icebreaker")->board_id};
  expect_refusal(device, "`make flash BOARD=icebreaker`");
  device.board_id = 0;
  expect_refusal(device, "ENGINE=0 in its shape");
}

Test(array, an_impossible_shape_is_refused) {
  link_identity device = {array_of("hx8k")->shape, 0};
  device.shape.cells = 9;
  expect_refusal(device, "no array has 9 cells");
}
