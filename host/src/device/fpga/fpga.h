// Runs models on an engine at the far end of a link.
#pragma once

#include "compile/engine.h"
#include "device/backend.h"
#include "device/fpga/link/link.h"

#define FPGA_FAULT_ADVICE                                                                          \
  "load the bitstream again, try another USB port or cable, or build it with a lower CORE_HZ"

typedef struct fpga_program fpga_program;

// What a board's back end and the simulator's both begin with.
typedef struct {
  backend base;
  link_session *session;
  const fpga_program *loaded;
  bool trusted; // a load does not check the engine, as the caller means to
} fpga_backend;

// The back end of a board. It owns the session from this call on, even if it fails.
dendra_status fpga_open(link_session *session, backend **out, dendra_error *err);
// NULL for a back end that has no engine.
fpga_backend *fpga_backend_of(backend *base);
dendra_status fpga_backend_load(fpga_backend *self, const fpga_program *program, dendra_error *err);
dendra_status fpga_backend_classify(backend *base, backend_job *job, dendra_error *err);

// Borrows the model. A model for the other engine is refused with the bitstream that it needs.
dendra_status fpga_prepare(const link_identity *device, const dendra_model *model,
                           fpga_program **out, dendra_error *err);
void fpga_release(fpga_program *program);
const engine_plan *fpga_plan(const fpga_program *program);
// What the engine is sent before the rows of a pass.
link_program fpga_pass_program(const engine_pass *pass, engine_form form);
// The form that a pass answers in when no scores are asked for.
engine_form fpga_brief_form(const engine_pass *pass);

// Fails unless each lane gives the reference's answers, to a test model and then to this one.
dendra_status fpga_check(link_session *session, const fpga_program *program, dendra_error *err);
dendra_status fpga_classify(link_session *session, const fpga_program *program, backend_job *job,
                            dendra_error *err);
