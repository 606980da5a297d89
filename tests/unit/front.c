#include <criterion/criterion.h>
#include <sys/param.h>

#include "model/front_simd.h"
#include "support/random_front.h"
#include "support/rows.h"

static dendra_model *windowed_model(random_source *random, size_t channels, size_t window) {
  model_sizes sizes = {.features = 24, .classes = 3, .dendrites = 3, .pairs = 3};
  dendra_model *model = random_model(random, sizes);
  random_front(random, model, channels, window);
  return model;
}

Test(front, features_of_a_window_worked_out_by_hand) {
  const int16_t window[] = {1, 10, 4, 10, 9, 20, 3, 20, 3, 40, -8, 0}; // two channels
  const struct {
    front_feature feature;
    int16_t value;
  } cases[] = {
      {{FRONT_LEVEL, FRONT_TOTAL, .width = 1, .to = 6}, 12},
      {{FRONT_LEVEL, FRONT_TOTAL, .width = 1, .shift = 1, .from = 4, .to = 6}, -3}, // rounds down
      {{FRONT_LEVEL, FRONT_HIGHEST, .width = 2, .to = 6}, 13},
      {{FRONT_LEVEL, FRONT_LOWEST, .channel = 1, .width = 3, .to = 6}, 40},
      {{FRONT_SLOPE, FRONT_STRENGTH, .width = 1, .lag = 1, .to = 6}, 25}, // 3, 5, -6, 0, -11
      {{FRONT_SLOPE, FRONT_NEGATIVES, .width = 1, .lag = 1, .to = 6}, 2},
      {{FRONT_SLOPE, FRONT_CROSSINGS, .width = 1, .lag = 1, .to = 6}, 3},
      {{FRONT_SLOPE, FRONT_ZEROS, .width = 1, .lag = 1, .to = 6}, 1},
      {{FRONT_CURVE, FRONT_TOTAL, .width = 2, .lag = 2, .to = 6}, -5 - 2 * 12 + 5},
      {{FRONT_JERK, FRONT_TOTAL, .width = 1, .lag = 1, .to = 4}, 3 - 27 + 12 - 1},
      {{FRONT_WAVE, FRONT_TOTAL, .width = 1, .lag = 1, .to = 4}, 3 - 9 + 4 - 1},
      {{FRONT_STEP, FRONT_TOTAL, .width = 1, .lag = 1, .to = 4}, 3 + 9 - 4 - 1},
      {{FRONT_TOGETHER, FRONT_TOTAL, .other = 1, .width = 1, .lag = 4, .to = 5}, 2 + 30},
      {{FRONT_APART, FRONT_TOTAL, .other = 1, .width = 1, .lag = 4, .to = 5}, 2 - 30}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    cr_expect_eq(front_value(&cases[i].feature, window, 2), cases[i].value, "case %zu", i);
}

Test(front, a_relative_feature_is_its_share_of_itself_plus_its_base) {
  const int16_t cases[][3] = {{100, 300, 2048}, {1, 2, 2730},  {INT16_MAX, INT16_MAX, 4096},
                              {-5, 9, 0},       {7, -9, 8191}, {0, 0, 8191}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    int16_t base = 1;
    cr_expect_eq(front_column(&(front_feature){0}, cases[i][1], &base), cases[i][1]);
    cr_expect_eq(front_column(&(front_feature){.relative = true}, cases[i][0], &base), cases[i][2]);
    cr_expect_eq(base, cases[i][1]);
  }
}

static double gain_of(front_filter filter, double cycles_in_32) {
  double real = 0, imaginary = 0;
  for (int box = 0; box < front_shapes[filter].boxes; box++) {
    real += front_shapes[filter].weights[box] * cos(box * cycles_in_32 * M_PI / 16);
    imaginary += front_shapes[filter].weights[box] * sin(box * cycles_in_32 * M_PI / 16);
  }
  return hypot(real, imaginary);
}

Test(front, a_band_passes_its_own_frequency_and_a_ninth_of_distant_ones) {
  for (front_filter filter = FRONT_BAND; filter < FRONT_FILTERS; filter++) {
    int centre = atoi(front_filter_names[filter] + strlen("band"));
    cr_expect_eq(gain_of(filter, 0), 0);
    for (int eighths = 0; eighths <= 16 * 8; eighths++)
      if (abs(eighths - 8 * centre) > 4 * 8)
        cr_expect_leq(gain_of(filter, eighths / 8.0), gain_of(filter, centre) / 9, "%d", centre);
  }
}

Test(front, every_filter_keeps_to_the_taps_and_the_26_bits_of_the_verilog) {
  for (front_filter filter = 0; filter < FRONT_FILTERS; filter++)
    for (uint16_t lag = 0; lag <= 3; lag++) {
      front_feature feature = {filter, .width = 2, .lag = lag};
      front_tap taps[FRONT_TAPS_MAX];
      int count = front_taps(&feature, taps), gain = 0;
      cr_expect_geq(count, 2);
      for (int i = 0; i < count; i++) cr_expect_leq(abs(taps[i].weight), 6);
      for (int box = 0; box < FRONT_BOXES_MAX; box++)
        gain += abs(front_shapes[filter].weights[box]);
      cr_expect_leq(gain * front_most_width(&feature), 1 << 10);
    }
}

// Pushes the samples in pieces of any length, and requires the runtime's rows.
static void expect_runtime(random_source *random, dendra_stream *stream, const model_front *front,
                           size_t count) {
  size_t channels = front->channel_count, wanted, seen = 0;
  int16_t *samples = random_signal(random, channels, count);
  int16_t *expected = front_rows(front, samples, count, &wanted);
  cr_assert_eq(wanted, count < front->window ? 0 : (count - front->window) / front->hop + 1);
  float *values = calloc(count + 1, channels * sizeof *values);
  for (size_t i = 0; i < count * channels; i++) values[i] = samples[i];
  dendra_rows all = {.data = values, .format = DENDRA_FLOATS, .columns = channels}, windows;
  for (size_t first = 0, taken; first < count; first += taken) {
    size_t length = 1 + random_below(random, count - first);
    dendra_rows piece = rows_slice(&all, first, length);
    REQUIRE_OK(dendra_stream_push(stream, &piece, &taken, &windows, &err));
    cr_assert_leq(seen + windows.count, wanted);
    for (size_t i = 0; i < windows.count * windows.columns; i++)
      if (((const float *)windows.data)[i] != expected[seen * windows.columns + i])
        cr_assert_fail("window %zu, feature %zu", seen + i / windows.columns, i % windows.columns);
    seen += windows.count;
  }
  cr_assert_eq(seen, wanted);
  free(values);
  free(expected);
  free(samples);
}

Test(front, the_stream_gives_the_runtimes_rows_however_it_is_fed) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    random_source random = {seed};
    size_t window = seed == 0 ? DENDRA_MAX_WINDOW : 1 + random_below(&random, seed % 4 ? 40 : 700);
    dendra_model *model = windowed_model(&random, 1 + random_below(&random, 4), window);
    dendra_stream *stream;
    REQUIRE_OK(dendra_stream_open(model, &stream, &err));
    expect_runtime(&random, stream, model->front, window + 1 + random_below(&random, 2500));
    dendra_stream_restart(stream);
    expect_runtime(&random, stream, model->front, window - 1 + seed % 2);
    dendra_stream_close(stream);
    dendra_model_free(model);
  }
}

Test(front, the_largest_totals_do_not_overflow_on_any_processor) {
  enum { WINDOW = DENDRA_MAX_WINDOW, WIDTH = FRONT_WIDTH_MAX };
  static int16_t window[WINDOW];
  static uint32_t sums[WINDOW + 1 + FRONT_SUMS_SPARE];
  for (size_t t = 0; t < WINDOW; t++) {
    window[t] = t / WIDTH % 2 ? INT16_MAX : INT16_MIN;
    sums[t + 1] = sums[t] + (uint32_t)window[t];
  }
  for (front_pool pool = 0; pool < FRONT_POOLS; pool++) {
    front_feature jerk = {FRONT_JERK, pool, .width = WIDTH, .lag = WIDTH, .to = WINDOW};
    jerk.shift = pool == FRONT_STRENGTH ? 24 : pool <= FRONT_HIGHEST ? 11 : 0;
    int64_t picked, baseline;
    SIMD_PICK(front_totals)(&jerk, 1, (front_sums){sums, 0}, &picked);
    front_totals_baseline(&jerk, 1, (front_sums){sums, 0}, &baseline);
    cr_expect_eq(picked, baseline);
    cr_expect_eq(front_saturate(picked >> jerk.shift), front_value(&jerk, window, 1));
    if (pool == FRONT_STRENGTH) cr_expect_gt(picked, INT64_C(1) << 37);
  }
}

Test(front, a_sample_is_scaled_rounded_and_saturated) {
  front_channel channel = {.scale = 10, .offset = 2};
  const double values[] = {2.25, 1.75, 2.04, 3278.7, 1e300, -INFINITY};
  const int16_t samples[] = {3, -3, 0, INT16_MAX, INT16_MAX, INT16_MIN};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++)
    cr_expect_eq(front_sample(&channel, values[i]), samples[i], "%g", values[i]);
  cr_expect_eq(front_sample(&(front_channel){.scale = 1}, nextafter(0.5, 0)), 0);
}

Test(front, a_gap_spoils_its_channels_features_in_the_windows_that_hold_it) {
  enum { WINDOW = 8, COUNT = 30, GAP = 13 };
  dendra_model *model = windowed_model(&(random_source){1}, 2, WINDOW);
  model->front->hop = 1;
  double values[COUNT][2] = {[GAP] = {0, NAN}};
  dendra_stream *stream;
  dendra_rows samples = {.data = values, .count = COUNT, .columns = 2}, windows;
  size_t taken;
  REQUIRE_OK(dendra_stream_open(model, &stream, &err));
  REQUIRE_OK(dendra_stream_push(stream, &samples, &taken, &windows, &err));
  cr_assert_eq(windows.count, COUNT - WINDOW + 1);
  windows = rows_slice(&windows, 0, windows.count);
  for (size_t start = 0; start < windows.count; start++)
    for (size_t f = 0; f < windows.columns; f++) {
      const front_feature *feature = &model->front->features[f], *base = feature;
      while (base->relative) base--;
      bool spoilt = start <= GAP && GAP < start + WINDOW &&
                    (feature->channel || feature->other || base->channel || base->other);
      cr_expect_eq(isnan(rows_value(&windows, start, f)) != 0, spoilt);
    }
  samples.columns = 1;
  cr_expect_eq(dendra_stream_push(stream, &samples, &taken, &windows, NULL), DENDRA_EINVAL);
  dendra_stream_close(stream);
  dendra_model_free(model);
}

Test(front, it_survives_the_model_file_and_a_feature_that_cannot_be_computed_is_refused) {
  dendra_model *model = windowed_model(&(random_source){2}, 3, 50), *loaded;
  model->front->channels[1].scale = 0.1;
  model->front->channels[2].offset = -9.81;
  char *text;
  dendra_error why;
  REQUIRE_OK(dendra_model_print(model, &text, &err));
  REQUIRE_OK(dendra_model_parse(text, strlen(text), &loaded, &err));
  const model_front *front = loaded->front;
  for (size_t f = 0; f < front->feature_count; f++) // but for the padding
    cr_expect_arr_eq(&front->features[f], &model->front->features[f],
                     offsetof(front_feature, relative) + 1);
  cr_expect(front->channels[1].scale == 0.1 && front->channels[2].offset == -9.81);
  cr_expect(front->window == 50 && front->hop == model->front->hop);
  cr_expect_str_eq(dendra_model_channel_name(loaded, 2), "channel 2");
  dendra_model_free(loaded);
  dendra_text_free(text);

  const front_feature faulty[] = {
      {FRONT_CURVE, .width = 11, .lag = 20, .to = 50},
      {FRONT_BAND, .width = FRONT_BAND_WIDTH_MAX + 1, .lag = 1, .to = 50},
      {.width = 1, .to = 50, .relative = true}};
  for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++) {
    model->front->features[0] = faulty[i];
    REQUIRE_OK(dendra_model_print(model, &text, &err));
    cr_expect_eq(dendra_model_parse(text, strlen(text), &loaded, &why), DENDRA_EFORMAT);
    cr_expect(strstr(why.message, "front.features[0]"), "%s", why.message);
    dendra_text_free(text);
  }
  dendra_model_free(model);
}

Test(front, smoothing_gives_the_latest_of_the_commonest_answers) {
  const char *answers = "aabaabbb--b-", *smoothed = "aaaaaabbb---"; // a dash is a rejection
  const int latest[] = {0, 1, 1, 3, 4, 4, 6, 7, 7, 9, 9, 11};
  dendra_smoother smoother = {.span = 3};
  for (int i = 0; answers[i]; i++) {
    bool accepted = answers[i] != '-';
    dendra_answer answer = {i, accepted ? (uint16_t)answers[i] : (uint16_t)i, accepted};
    answer = dendra_smooth(&smoother, answer);
    cr_expect_eq(answer.accepted ? answer.nearest : '-', smoothed[i], "answer %d", i);
    cr_expect_eq(answer.score, latest[i], "answer %d", i);
  }
}
