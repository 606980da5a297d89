// Checks an engine against the reference when a model is loaded. The link's checksums end before
// the engine, so one that misses its timing would otherwise answer wrongly in silence.
#include "device/fpga/probe.h"
#include "device/fpga/program.h"
#include "support/error.h"

enum { PROBE_ROWS_PER_LANE = 8 };

// Rows fill the lanes in turn.
static dendra_status check(link_session *session, const fpga_program *program, size_t rows_per_lane,
                           dendra_error *err) {
  size_t lanes = link_get_identity(session).shape.lanes;
  probe_rows probe;
  dendra_status status =
      probe_rows_create(&(random_source){1}, program->model, rows_per_lane * lanes, &probe, err);
  backend_job job = {.rows = probe.rows, .answers = probe.got};
  if (status == DENDRA_OK) status = fpga_classify(session, program, &job, err);
  size_t row = status == DENDRA_OK ? probe_next_wrong(&probe, 0) : probe.rows.count;
  if (row < probe.rows.count)
    status = fail(err, DENDRA_EDEVICE,
                  "the engine answered a test row wrongly in lane %zu; " FPGA_FAULT_ADVICE
                  "; `dendra selftest` prints a report",
                  row % lanes);
  probe_rows_release(&probe);
  return status;
}

// A model made for the purpose shows faults in cells that a few rows of the user's would miss.
static dendra_status check_lanes(link_session *session, dendra_error *err) {
  link_identity device = link_get_identity(session);
  dendra_model *model;
  TRY(probe_model(&(random_source){1}, probe_of_lanes(device.shape), &model, err));
  fpga_program *program;
  dendra_status status = fpga_prepare(&device, model, &program, err);
  if (status == DENDRA_OK) status = check(session, program, PROBE_ROWS_PER_LANE, err);
  fpga_release(program);
  dendra_model_free(model);
  return status;
}

dendra_status fpga_check(link_session *session, const fpga_program *program, dendra_error *err) {
  TRY(check_lanes(session, err));
  // The weights of several passes do not stay on the board, so there are none to check.
  return program->plan.pass_count > 1 ? DENDRA_OK : check(session, program, 1, err);
}
