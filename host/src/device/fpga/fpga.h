// Runs models on an engine at the far end of a link.
#pragma once

#include "compile/engine.h"
#include "device/backend.h"
#include "device/fpga/link/link.h"

// The back end of a board. It owns the session from this call on, even if it fails.
dendra_status fpga_open(link_session *session, backend **out, dendra_error *err);

// Its parts, for a back end that chooses the session by the model.
typedef struct fpga_program fpga_program;

// Borrows the model. A model for the other engine is refused with the bitstream that it needs.
dendra_status fpga_prepare(const link_identity *device, const dendra_model *model,
                           fpga_program **out, dendra_error *err);
void fpga_release(fpga_program *program);
const engine_plan *fpga_plan(const fpga_program *program);
// What the engine is sent before the rows of a pass.
link_program fpga_pass_program(const engine_pass *pass, engine_form form);
// The form that a pass answers in when no scores are asked for.
engine_form fpga_brief_form(const engine_pass *pass);

dendra_status fpga_load(link_session *session, const fpga_program *program, dendra_error *err);
dendra_status fpga_classify(link_session *session, const fpga_program *program, backend_job *job,
                            dendra_error *err);
