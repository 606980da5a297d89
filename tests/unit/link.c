// The protocol from end to end: the host's code, a faulty line and the Verilog.
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "device/fpga/link/frame.h"
#include "support/echo.h"
#include "support/random_model.h"
#include "support/test_line.h"
#include "support/text.h"

enum { TIMEOUT_MS = 200, MS = 1000000 };

static const echo_sizes LETTER = {.row_size = 16, .answer_size = 4, .pause = 1};

typedef struct {
  line_controls controls;
  transport *line;
  link_session *session;
  char note[256];
  bool patient; // waits as long as the library does by default
} bench;

static void keep_note(void *user, const char *text) {
  text_format(((bench *)user)->note, sizeof((bench *)user)->note, "%s", text);
}

static dendra_status try_connect(bench *self, dendra_error *err) {
  dendra_device_options options = {.timeout_ms = self->patient ? 10 * TIMEOUT_MS : TIMEOUT_MS,
                                   .monitor = {.note = keep_note, .user = self}};
  return link_open(self->line, &options, &self->session, err);
}

static void start(bench *self, line_speed speed, uint64_t seed) {
  self->line = test_line_open(speed, &self->controls, seed);
  REQUIRE_OK(try_connect(self, &err));
}

// A whole run on a new board. It leaves the counts and the note in the bench.
static void run(bench *self, line_speed speed, echo_sizes sizes, size_t rows, uint64_t seed) {
  echo_model model = echo_make(sizes, seed);
  start(self, speed, seed);
  echo_expect(self->session, &model, rows);
  link_close(self->session);
}

static uint64_t now(const bench *self) { return self->line->now_ns(self->line); }

Test(link, reports_the_shape_of_the_design) {
  bench self = {0};
  start(&self, FT2232H_SPEED, 1);
  link_identity expected = {{DENDRA_ENGINE_ARRAY, 2, 3, 70000, 300, 400}, 0};
  link_identity identity = link_get_identity(self.session);
  cr_assert_arr_eq(&identity, &expected, sizeof expected);
  link_close(self.session);
}

Test(link, carries_rows_and_answers_of_any_size_without_repairs) {
  static const size_t sizes[] = {1, 63, 64, 65, 239, 240, 241, 245, 246, 1021, 2500};
  const size_t count = sizeof sizes / sizeof *sizes;
  bench self = {0};
  start(&self, FT231X_SPEED, 1);
  for (size_t i = 0; i < count; i++) {
    echo_model model = echo_make((echo_sizes){sizes[i], sizes[count - 1 - i], 1}, 1);
    for (size_t rows = 0; rows <= 3; rows++) echo_expect(self.session, &model, rows);
  }
  link_close(self.session);
  cr_assert_str_empty(self.note);
  cr_assert_eq(self.controls.overruns, 0);
}

Test(link, counts_wrap_many_times) {
  bench self = {0};
  run(&self, FT2232H_SPEED, (echo_sizes){50, 50, 1}, 3000, 1);
  cr_assert_gt(self.controls.moved[TO_BOARD], 2 << 16);
  cr_assert_gt(self.controls.moved[TO_HOST], 2 << 16);
  cr_assert_str_empty(self.note);
}

Test(link, fills_the_line_in_simulated_time) {
  const line_speed speeds[] = {FT2232H_SPEED, FT231X_SPEED};
  const size_t rows = 4000;
  for (size_t i = 0; i < 2; i++) {
    bench self = {0};
    echo_model model = echo_make(LETTER, 1);
    start(&self, speeds[i], 1);
    echo_expect(self.session, &model, 0);
    uint64_t began = now(&self);
    echo_expect(self.session, &model, rows);
    double seconds = (double)(now(&self) - began) * 1e-9;
    double share = (double)(rows * LETTER.row_size) / seconds / (double)speeds[i].bytes_per_second;
    cr_assert_gt(share, 0.85, "line %zu: %f", i, share);
    link_close(self.session);
  }
}

Test(link, slows_down_for_a_slow_engine) {
  bench self = {0};
  run(&self, FT2232H_SPEED, (echo_sizes){16, 4, 400}, 2000, 1);
  cr_assert_lt(self.controls.moved[TO_BOARD], 2000 * 16 * 3 / 2);
  cr_assert_str_empty(self.note);
}

Test(link, waits_for_an_engine_that_is_long_silent) {
  bench self = {0};
  run(&self, FT231X_SPEED, (echo_sizes){16, 4, 60000}, 2, 1);
  cr_assert_str_empty(self.note);
}

Test(link, sends_only_the_parts_that_changed) {
  bench self = {0};
  echo_model first = echo_make(LETTER, 1), other_mode = echo_make((echo_sizes){3, 9, 2}, 1);
  echo_model other_weights = echo_make(LETTER, 2);
  const size_t weight_size = echo_program(&first).weights.size;
  start(&self, FT2232H_SPEED, 1);
  echo_expect(self.session, &first, 1);
  size_t before = self.controls.moved[TO_BOARD];
  echo_expect(self.session, &first, 0);
  cr_assert_eq(self.controls.moved[TO_BOARD], before);
  echo_expect(self.session, &other_mode, 1);
  cr_assert_lt(self.controls.moved[TO_BOARD], before + weight_size);
  echo_expect(self.session, &other_weights, 20);
  link_close(self.session);
}

Test(link, survives_one_fault_anywhere) {
  bench clean = {0};
  run(&clean, FT2232H_SPEED, LETTER, 20, 1);
  for (line_direction direction = 0; direction < DIRECTIONS; direction++) {
    size_t stride = direction == TO_BOARD ? 11 : 2;
    for (size_t at = 1; at <= clean.controls.moved[direction]; at += stride) {
      bench self = {.controls.fault = 1 + at % (FAULTS - 1)};
      self.controls.fault_at[direction] = at;
      run(&self, FT2232H_SPEED, LETTER, 20, at);
    }
  }
}

// Each run meets other faults. LINK_SEED repeats those of an earlier run.
Test(link, survives_a_noisy_line_and_says_so) {
  static const struct {
    double rate;
    echo_sizes sizes;
    size_t rows;
  } cases[] = {{1e-4, {16, 4, 1}, 2000}, {1e-3, {16, 4, 1}, 500},  {1e-2, {16, 4, 1}, 60},
               {3e-4, {3000, 4, 1}, 8},  {3e-4, {8, 1000, 1}, 20}, {1e-3, {16, 4, 500}, 300}};
  const char *chosen = getenv("LINK_SEED");
  uint64_t seed = chosen ? strtoull(chosen, NULL, 10) : (uint64_t)time(NULL);
  fprintf(stderr, "LINK_SEED=%llu\n", (unsigned long long)seed);
  size_t count = 2 * sizeof cases / sizeof *cases, noted = 0;
  for (size_t i = 0; i < count; i++) {
    bench self = {.controls.error_rate = {cases[i / 2].rate, cases[i / 2].rate}, .patient = true};
    run(&self, i % 2 ? FT231X_SPEED : FT2232H_SPEED, cases[i / 2].sizes, cases[i / 2].rows,
        seed * count + i);
    noted += strstr(self.note, "repaired") != NULL;
  }
  cr_assert_gt(noted, count / 2, "by chance, a quiet line may need no repair");
}

Test(link, damaged_greetings_do_not_slow_the_handshake) {
  bench self = {.controls.error_rate = {[TO_HOST] = 1}};
  self.line = test_line_open(FT231X_SPEED, &self.controls, 1);
  cr_assert_eq(try_connect(&self, NULL), DENDRA_ETIMEOUT);
  cr_assert_gt(self.controls.moved[TO_BOARD], 10 * (LINK_HEADER_SIZE + LINK_CRC_SIZE + 2));
}

Test(link, greets_a_line_that_is_slower_than_it_claims) {
  bench self = {0};
  self.line = test_line_open(FT231X_SPEED, &self.controls, 1);
  self.line->round_trip_ns /= 20;
  REQUIRE_OK(try_connect(&self, &err));
  link_close(self.session);
}

Test(link, reloads_after_a_reset_at_any_stage) {
  size_t noticed = 0;
  for (size_t at = 1; at < 2200; at += 53) {
    bench self = {.controls.reset_at = at};
    run(&self, FT2232H_SPEED, LETTER, 100, at);
    noticed += strstr(self.note, " 1 resets") != NULL;
  }
  cr_assert_gt(noticed, 0);
}

Test(link, a_stalled_host_loses_no_reply) {
  bench self = {.controls = {.stall_at = 2000, .stall_ns = 2ULL * TIMEOUT_MS * MS}};
  run(&self, FT231X_SPEED, (echo_sizes){4, 40, 1}, 600, 1);
  cr_assert_eq(self.controls.stall_at, 0);
  cr_assert_eq(self.controls.overruns, 0);
  cr_assert_str_empty(self.note);
}

Test(link, ignores_stale_bytes_at_opening) {
  for (uint64_t seed = 0; seed < 8; seed++) {
    bench self = {0};
    random_source random = {seed};
    uint8_t stale[3000];
    for (size_t i = 0; i < sizeof stale; i++) stale[i] = random_bits(&random) | seed % 2;
    self.line = test_line_open(FT2232H_SPEED, &self.controls, seed);
    for (line_direction direction = 0; direction < DIRECTIONS; direction++)
      test_line_inject(self.line, direction, stale, random_below(&random, sizeof stale));
    REQUIRE_OK(try_connect(&self, &err));
    echo_model model = echo_make(LETTER, seed);
    echo_expect(self.session, &model, 20);
    link_close(self.session);
    cr_assert_str_empty(self.note);
  }
}

Test(link, takes_over_from_an_owner_that_died_at_any_stage) {
  for (size_t at = 20; at < 6000; at += 331) {
    bench self = {.controls.unplug_at = at};
    echo_model old = echo_make((echo_sizes){7, 30, 9}, 1), new = echo_make(LETTER, 2);
    size_t answered = 0;
    start(&self, FT2232H_SPEED, at);
    dendra_status status = link_load(self.session, echo_program(&old), NULL);
    if (!status) status = echo_try(self.session, &old, 2000, &answered, NULL);
    cr_assert(status == DENDRA_EDEVICE && answered < 2000);
    test_line_retain(self.line);
    link_close(self.session);

    self.controls.unplug_at = 0;
    REQUIRE_OK(try_connect(&self, &err));
    echo_expect(self.session, &new, 50);
    link_close(self.session);
  }
}

Test(link, a_mute_board_fails_at_the_deadline) {
  bench self = {.controls.mute = true};
  self.line = test_line_open(FT2232H_SPEED, &self.controls, 1);
  test_line_retain(self.line);
  cr_assert_eq(try_connect(&self, NULL), DENDRA_ETIMEOUT);
  cr_assert_eq(now(&self) / MS, TIMEOUT_MS);
  self.line->close(self.line);
}

Test(link, a_hopeless_line_fails_in_time_and_a_mended_one_goes_on) {
  for (line_direction direction = 0; direction < DIRECTIONS; direction++) {
    bench self = {0};
    echo_model model = echo_make(LETTER, 1);
    start(&self, FT2232H_SPEED, 1);
    echo_expect(self.session, &model, 10);

    self.controls.error_rate[direction] = 0.7;
    uint64_t began = now(&self);
    size_t answered;
    cr_assert_eq(echo_try(self.session, &model, 100, &answered, NULL), DENDRA_ETIMEOUT);
    cr_assert_leq((now(&self) - began) / MS, TIMEOUT_MS);

    self.controls.error_rate[direction] = 0;
    echo_expect(self.session, &model, 100);
    link_close(self.session);
  }
}

// Rows get through and handshakes work, but no answer is ever short enough to arrive whole.
Test(link, sending_again_for_ever_is_not_progress) {
  bench self = {0};
  echo_model model = echo_make((echo_sizes){16, 5000, 1}, 1);
  start(&self, FT2232H_SPEED, 1);
  echo_expect(self.session, &model, 1);
  self.controls.error_rate[TO_HOST] = 5e-3;
  size_t answered;
  cr_assert_eq(echo_try(self.session, &model, 10, &answered, NULL), DENDRA_ETIMEOUT);
  cr_assert_eq(answered, 0);
  link_close(self.session);
}
