#include <criterion/criterion.h>
#include <stdio.h>

#include "model/reference.h"
#include "support/random_front.h"
#include "train/front/windows.h"

enum { WINDOW = 32, CHANNELS = 2, CLASSES = 3, LENGTH = 160, RECORDINGS = 12 };
enum { ROWS = LENGTH * RECORDINGS };

static const char *const class_names[CLASSES] = {"slow", "medium", "fast"};

// The classes differ in frequency alone, so no single sample tells them apart. The second channel
// is a pressure: tiny changes on a large value.
static void record(random_source *random, size_t label, size_t count, double (*out)[CHANNELS]) {
  double phase = 7 * random_unit(random), size = 0.4 + 0.2 * random_unit(random);
  for (size_t t = 0; t < count; t++) {
    out[t][0] = size * sin(phase + (double)(t * (label + 1)) * 0.45) + 0.1 * random_unit(random);
    out[t][1] = 101325 + 0.01 * random_unit(random);
  }
}

typedef struct {
  double values[ROWS][CHANNELS];
  uint32_t labels[ROWS], recordings[ROWS];
} recorded;

static recorded *record_all(void) {
  recorded *all = calloc(1, sizeof *all);
  random_source random = {1};
  for (size_t r = 0; r < RECORDINGS; r++)
    record(&random, r % CLASSES, LENGTH, all->values + r * LENGTH);
  for (uint32_t row = 0; row < ROWS; row++) {
    all->recordings[row] = row / LENGTH;
    all->labels[row] = row / LENGTH % CLASSES;
  }
  return all;
}

static dendra_table *wrap(const recorded *all) {
  dendra_table *table;
  dendra_rows rows = {.data = all->values, .count = ROWS, .columns = CHANNELS};
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, all->labels, class_names, CLASSES, &table, &err));
  REQUIRE_OK(dendra_table_set_recordings(table, all->recordings, &err));
  return table;
}

static dendra_train_options quick_options(size_t window) {
  dendra_train_options options = dendra_train_defaults();
  options.window = window;
  options.pairs = 96;
  options.epochs = 30;
  options.reject = 0; // the guard alone
  options.threads = 1;
  return options;
}

static dendra_answer classify(const dendra_model *model, double (*window)[CHANNELS]) {
  dendra_stream *stream;
  dendra_rows samples = {.data = window, .count = WINDOW, .columns = CHANNELS}, rows;
  dendra_device *device = open_device("ref", NULL);
  dendra_answer answer;
  size_t taken;
  REQUIRE_OK(dendra_stream_open(model, &stream, &err));
  REQUIRE_OK(dendra_stream_push(stream, &samples, &taken, &rows, &err));
  cr_assert_eq(rows.count, 1);
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_classify(device, &rows, &answer, NULL, &err));
  dendra_device_close(device);
  dendra_stream_close(stream);
  return answer;
}

typedef enum { DEAD, FROZEN, FROZEN_LATE, CLIPPED, FAR_OFF, GAP, FAULTS } fault;

static void spoil(double (*window)[CHANNELS], size_t channel, fault kind) {
  double first = window[0][channel], middle = channel ? 101325.005 : 0.05;
  for (size_t t = 0; t < WINDOW; t++) {
    double *value = &window[t][channel], rail = channel ? 0.001 : 0.1;
    if (kind == DEAD) *value = 0;
    if (kind == FROZEN || (kind == FROZEN_LATE && t > WINDOW / 3)) *value = first;
    if (kind == CLIPPED) *value = fmin(*value, middle - 3 * rail);
    if (kind == FAR_OFF) *value += 40 * rail;
    if (kind == GAP && t == 3) *value = NAN;
  }
}

static size_t reachable_codes(const model_feature *feature) {
  size_t codes = 1;
  for (size_t i = 0; i < feature->cut_count; i++)
    codes += !i || ceil(feature->cuts[i]) != ceil(feature->cuts[i - 1]);
  return codes;
}

Test(front_training, it_learns_frequencies_in_any_units_and_rejects_each_fault_of_each_channel) {
  recorded *all = record_all();
  dendra_table *table = wrap(all);
  dendra_train_options options = quick_options(WINDOW);
  dendra_model *model;
  REQUIRE_OK(dendra_train(table, &options, &model, &err));
  cr_expect_eq(dendra_model_get_info(model).hop, WINDOW / 2);
  for (size_t f = 0; f < model->feature_count; f++)
    cr_expect_leq(reachable_codes(&model->features[f]), FRONT_LEVELS);

  random_source random = {2};
  size_t right = 0, trials = 5 * CHANNELS * FAULTS;
  for (size_t i = 0; i < trials; i++) {
    double window[WINDOW][CHANNELS];
    size_t label = random_below(&random, CLASSES), channel = i / FAULTS % CHANNELS;
    record(&random, label, WINDOW, window);
    dendra_answer answer = classify(model, window);
    right += answer.accepted && answer.nearest == label;
    spoil(window, channel, (fault)(i % FAULTS));
    cr_expect_not(classify(model, window).accepted, "fault %zu, channel %zu", i % FAULTS, channel);
  }
  cr_expect_geq(right, trials - 3);
  dendra_model_free(model);
  dendra_table_free(table);
  free(all);
}

// A loud hum hides a faint tone, which alone tells the class.
static void record_hum(random_source *random, size_t label, double gain, size_t count,
                       double (*out)[CHANNELS]) {
  double phase = 7 * random_unit(random), hum = 0.5 + 0.1 * random_unit(random);
  for (size_t t = 0; t < count; t++) {
    double faint = 0.1 * sin(phase + (double)t * (1.5 + 0.65 * (double)label));
    out[t][0] = gain * (sin(phase + (double)t * hum) + faint + 0.05 * random_unit(random));
    out[t][1] = random_unit(random);
  }
}

Test(front_training, it_finds_a_faint_tone_beside_a_loud_one_whatever_each_recordings_gain) {
  recorded *all = record_all();
  random_source random = {3};
  for (size_t r = 0; r < RECORDINGS; r++)
    record_hum(&random, r % CLASSES, 1 + (double)r, LENGTH, all->values + r * LENGTH);
  dendra_table *table = wrap(all);
  dendra_train_options options = quick_options(WINDOW);
  dendra_model *model;
  REQUIRE_OK(dendra_train(table, &options, &model, &err));
  size_t right = 0, trials = 60;
  for (size_t i = 0; i < trials; i++) {
    double window[WINDOW][CHANNELS];
    record_hum(&random, i % CLASSES, 1 + 11 * random_unit(&random), WINDOW, window);
    right += classify(model, window).nearest == i % CLASSES;
  }
  cr_expect_geq(right, trials - 2);
  dendra_model_free(model);
  dendra_table_free(table);
  free(all);
}

Test(front_training, no_window_spans_two_recordings_two_labels_or_a_gap) {
  recorded *all = record_all();
  for (size_t row = 0; row < LENGTH; row++) all->labels[LENGTH + row] = 0; // as the first has
  for (size_t row = LENGTH / 2; row < LENGTH; row++) all->labels[2 * LENGTH + row] = 1;
  all->values[4 * LENGTH + 70][1] = NAN;
  dendra_table *table = wrap(all);
  dendra_train_options options = quick_options(WINDOW);
  window_set set = {table, &(model_front){.window = WINDOW}, &options};
  REQUIRE_OK(windows_cut(&set, &err));
  cr_expect_gt(set.count, ROWS / WINDOW);
  cr_expect_eq(set.windows[set.count - 1].group + 1, RECORDINGS + 2);
  for (const training_window *window = set.windows; window < set.windows + set.count; window++)
    for (ptrdiff_t row = window->start; row < window->start + WINDOW; row++) {
      cr_assert_eq(all->recordings[row], all->recordings[window->middle]);
      cr_assert_eq(all->labels[row], all->labels[window->middle]);
      cr_assert_not(isnan(all->values[row][1]));
    }
  free(set.windows);
  dendra_table_free(table);
  free(all);
}

Test(front_training, merging_levels_keeps_the_guard_and_the_order_of_codes) {
  for (uint64_t seed = 0; seed < 60; seed++) {
    random_source random = {seed};
    dendra_model *model = random_features(&random, 1);
    model_feature *feature = model->features;
    feature->cuts = reallocarray(feature->cuts, CODE_MAX, sizeof *feature->cuts);
    feature->first_code = (uint8_t)random_below(&random, 3);
    feature->cut_count = CODE_MAX - 2;
    for (size_t i = 0; i < feature->cut_count; i++) feature->cuts[i] = 1.5 * (double)i;
    feature->span.low = random_below(&random, 200);
    feature->span.high = feature->span.low + random_below(&random, 200);
    feature->lowest = (uint8_t)(feature->first_code + seed % 2);
    feature->highest = (uint8_t)(feature->first_code + feature->cut_count - seed / 2 % 2);
    uint8_t before[400], last = 0;
    for (int value = 0; value < 400; value++) before[value] = reference_code(feature, value - 5);
    levels_merge(model, 0);
    cr_assert_leq(reachable_codes(feature), FRONT_LEVELS);
    for (int value = 0; value < 400; value++) {
      uint8_t code = reference_code(feature, value - 5);
      cr_assert_eq(guard_admits(&code, feature->lowest, feature->highest, NO_STAND_IN),
                   guard_admits(&before[value], feature->lowest, feature->highest, NO_STAND_IN));
      cr_assert_geq(code, last);
      if (value - 5 >= feature->span.low && value - 5 <= feature->span.high)
        cr_assert_leq(abs(code - before[value]), 4);
      last = code;
    }
    dendra_model_free(model);
  }
}

Test(front_training, a_class_without_a_window_is_refused_by_name) {
  recorded *all = record_all();
  for (size_t row = 0; row < ROWS; row++) all->labels[row] = row < 5 ? 2 : row / LENGTH % 2;
  dendra_table *table = wrap(all);
  dendra_train_options options = quick_options(WINDOW);
  dendra_model *model;
  dendra_error why;
  cr_expect_eq(dendra_train(table, &options, &model, &why), DENDRA_EINVAL);
  cr_expect(strstr(why.message, "class 'fast' has no window"), "%s", why.message);
  options.window = LENGTH + 1;
  cr_expect_eq(dendra_train(table, &options, &model, &why), DENDRA_EINVAL);
  cr_expect(strstr(why.message, "no recording has 161"), "%s", why.message);
  dendra_table_free(table);
  free(all);
}
