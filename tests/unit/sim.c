// The `sim` device. What its engines compute is tested with them.
#include "sim.h"
#include "device/fpga/sim_timing.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "compile/design.h"
#include "support/echo.h"
#include "support/random_model.h"

static link_session *open_session(const char *name, uint64_t stall_seed, transport **line) {
  dendra_device_options options = {.timeout_ms = 2000, .stall_seed = stall_seed};
  const sim_plugin *plugin;
  link_session *session;
  REQUIRE_OK(sim_find_plugin(name, &plugin, &err));
  REQUIRE_OK(sim_line_open(plugin, &options, line, &err));
  REQUIRE_OK(link_open(*line, &options, &session, &err));
  return session;
}

Test(sim, each_design_reports_the_shape_of_its_file) {
  const design *each;
  for (size_t i = 0; (each = design_at(i)); i++) {
    transport *line;
    link_session *session = open_session(each->name, 0, &line);
    link_identity identity = link_get_identity(session);
    cr_assert_arr_eq(&identity.shape, &each->shape, sizeof each->shape, "%s", each->name);
    link_close(session);
  }
}

Test(sim, stalls_cost_time_and_change_no_answer) {
  uint64_t ends[4];
  for (uint64_t seed = 0; seed < 4; seed++) {
    transport *line;
    link_session *session = open_session("echo", seed, &line);
    echo_model model = echo_make((echo_sizes){100, 2, 1}, seed);
    echo_expect(session, &model, 300);
    ends[seed] = line->now_ns(line);
    if (seed) cr_assert_gt(ends[seed], ends[0]);
    link_close(session);
  }
}

// The echo engine overlaps nothing, so both figures are the sum of its three phases.
Test(sim, timing_is_the_engines_alone) {
  static const echo_sizes cases[] = {
      {1, 1, 1}, {16, 4, 10}, {1000, 1, 1}, {1, 1000, 1}, {3, 3, 9000}};
  transport *line;
  link_session *session = open_session("echo", 5, &line);
  for (const echo_sizes *sizes = cases; sizes < cases + sizeof cases / sizeof *cases; sizes++) {
    echo_model model = echo_make(*sizes, 1);
    echo_expect(session, &model, 1);
    dendra_timing timing = {0};
    REQUIRE_OK(sim_add_timing(session, line, sizes->row_size, sizes->answer_size, &timing, &err));
    size_t cycles = sizes->row_size + sizes->pause + sizes->answer_size;
    cr_assert_float_eq(timing.cycles_per_row, cycles, 1e-9, "%f, not %zu", timing.cycles_per_row,
                       cycles);
    cr_assert_eq(timing.latency_cycles, cycles);
  }
  link_close(session);
}

Test(sim, timing_leaves_the_model_loaded_and_gives_the_boards_clock) {
  random_source random = {3};
  dendra_model *model = random_model(&random, (model_sizes){6, 3, 0, 5, 4, true});
  dendra_rows rows = random_codes(&random, model, 20);
  dendra_device *device = open_device("sim:hx8k", NULL);
  const design *board;
  dendra_timing timing;
  REQUIRE_OK(design_find("hx8k", DENDRA_ENGINE_ARRAY, &board, &err));
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_device_timing(device, &timing, &err));
  cr_assert_eq(timing.clock_hz, board->core_hz);
  cr_assert(timing.cycles_per_row >= 1 && timing.cycles_per_row < timing.latency_cycles);
  expect_reference(device, model, &rows, 3);
  dendra_device_close(device);
  free((void *)rows.data);
  dendra_model_free(model);
}
