// dendra selftest: runs test models on a device, and reports where it differs from the reference.
#include <sys/param.h>
#include <sys/utsname.h>

#include "cli.h"
#include "compile/window.h"
#include "device/device.h"
#include "device/fpga/fpga.h"
#include "device/fpga/probe.h"

enum { ROWS = 1024, MOST_LANES = 256, SOME_CLASSES = 32, STEPS_PER_NODE = 6 };

static const char *device_name = "ftdi";

static struct poptOption options[] = {{"device", 'd', POPT_ARG_STRING, &device_name, 0,
                                       "ftdi (default), ftdi:SPEC, sim, sim:BOARD or cpu",
                                       "DEVICE"},
                                      POPT_TABLEEND};

typedef struct {
  dendra_device *device;
  engine_shape shape;
  random_source random;
  size_t failures;
} selftest;

static void print_wrong_rows(selftest *self, const probe_rows *probe) {
  size_t first = probe_next_wrong(probe, 0), count = probe->rows.count, wrong = 0;
  bool in_lane[MOST_LANES] = {0};
  for (size_t row = first; row < count; row = probe_next_wrong(probe, row + 1), wrong++)
    in_lane[row % self->shape.lanes % MOST_LANES] = true;
  if (!wrong) {
    printf("%zu rows right\n", count);
    return;
  }
  self->failures++;
  printf("%zu of %zu rows WRONG, in lane", wrong, count);
  for (size_t lane = 0; lane < MOST_LANES; lane++)
    if (in_lane[lane]) printf(" %zu", lane);
  dendra_answer got = probe->got[first], wanted = probe->wanted[first];
  printf("; row %zu gave class %u and score %d, not %u and %d\n", first, got.nearest, got.score,
         wanted.nearest, wanted.score);
}

static dendra_status classify(selftest *self, const dendra_model *model, dendra_error *err) {
  probe_rows probe;
  dendra_status status = probe_rows_create(&self->random, model, ROWS, &probe, err);
  if (status == DENDRA_OK) status = dendra_device_load(self->device, model, err);
  if (status == DENDRA_OK)
    status = dendra_classify(self->device, &probe.rows, probe.got, NULL, err);
  if (status == DENDRA_OK) print_wrong_rows(self, &probe);
  else puts("not run");
  probe_rows_release(&probe);
  return status;
}

static dendra_status try_model(selftest *self, const char *name, probe_sizes sizes,
                               dendra_error *err) {
  sizes.parts = MAX(sizes.parts, 1);
  printf("%-14s", name);
  TRY(cli_flush(err));
  dendra_model *model;
  TRY(probe_model(&self->random, sizes, &model, err));
  dendra_status status = classify(self, model, err);
  dendra_model_free(model);
  return status;
}

// Each model after the first reaches far into one of the engine's memories, in one pass.
static dendra_status try_models(selftest *self, dendra_error *err) {
  engine_shape shape = self->shape;
  size_t room = shape.engine == DENDRA_ENGINE_TREE
                    ? shape.depth / STEPS_PER_NODE
                    : window_capacity(shape.depth / 8 * 7, shape.cells);
  probe_sizes lanes = probe_of_lanes(shape), features = lanes, classes = lanes, program = lanes;
  features.classes = program.classes = MIN(shape.classes, SOME_CLASSES);
  features.features = shape.features;
  features.parts = MIN(room, shape.features) / features.classes;
  program.parts = room / program.classes;
  classes.classes = shape.classes;
  classes.parts = 2;
  TRY(try_model(self, "lanes", lanes, err));
  TRY(try_model(self, "features", features, err));
  TRY(try_model(self, "classes", classes, err));
  return try_model(self, "program", program, err);
}

static void print_heading(void) {
  struct utsname system = {0};
  uname(&system);
  printf("%-14s%s on %s %s, %s\n", "dendra", dendra_version(), system.sysname, system.release,
         system.machine);
  printf("%-14s%s\n", "device", cli_printable(device_name).text);
}

// The check at each load would end the report at the first fault.
static void take_engine(selftest *self, fpga_backend *engine) {
  engine->trusted = true;
  link_identity identity = link_get_identity(engine->session);
  const char *board = design_board(identity.board_id);
  engine_shape shape = self->shape = identity.shape;
  printf("%-14s%s: ENGINE=%u CELLS=%u LANES=%u DEPTH=%u FEATURES=%u CLASSES=%u\n", "design",
         board ? board : "simulated or custom", shape.engine, shape.cells, shape.lanes, shape.depth,
         shape.features, shape.classes);
}

// The link's count of its repairs belongs in the report.
static void print_note(void *user, const char *text) {
  (void)user;
  printf("%-14s%s\n", "note", text);
}

static dendra_status run(const char *const *operands, dendra_error *err) {
  (void)operands;
  dendra_device_options chosen = {.monitor = cli_monitor(NULL)};
  chosen.monitor.note = print_note;
  selftest self = {
      .shape = {.cells = 8, .lanes = 1, .depth = 1024, .features = 128, .classes = 128},
      .random = {1}};
  dendra_status status = dendra_device_open(device_name, &chosen, &self.device, err);
  if (status == DENDRA_EINVAL) cli_usage_error("--device: %s", err->message);
  TRY(status);
  print_heading();
  fpga_backend *engine = fpga_backend_of(self.device->backend);
  if (engine) take_engine(&self, engine);
  status = try_models(&self, err);
  dendra_device_close(self.device);
  printf("%-14s%s\n", "result", status == DENDRA_OK && !self.failures ? "passed" : "FAILED");
  TRY(status);
  if (!self.failures) return DENDRA_OK;
  return fail(err, DENDRA_EDEVICE, "the device answers wrongly; %s", FPGA_FAULT_ADVICE);
}

const cli_command selftest_command = {.name = "selftest",
                                      .usage = "[--device DEVICE]",
                                      .summary = "Check a board against the reference",
                                      .options = options,
                                      .run = run};
