// The back end of a board: one session, whose engine never changes.
#include <stdlib.h>

#include "device/fpga/fpga.h"
#include "support/error.h"

typedef struct {
  fpga_backend engine;
  link_identity identity;
} board_backend;

static dendra_status prepare(const backend *base, const dendra_model *model, void **program,
                             dendra_error *err) {
  fpga_program *prepared;
  dendra_status status =
      fpga_prepare(&((const board_backend *)base)->identity, model, &prepared, err);
  *program = prepared;
  return status;
}

static void release(void *program) { fpga_release(program); }

dendra_status fpga_backend_load(fpga_backend *self, const fpga_program *program,
                                dendra_error *err) {
  const engine_pass *first = fpga_plan(program)->passes;
  if (!self->trusted) TRY(fpga_check(self->session, program, err));
  self->loaded = program;
  return link_load(self->session, fpga_pass_program(first, fpga_brief_form(first)), err);
}

static dendra_status load(backend *base, void *program, dendra_error *err) {
  return fpga_backend_load((fpga_backend *)base, program, err);
}

dendra_status fpga_backend_classify(backend *base, backend_job *job, dendra_error *err) {
  fpga_backend *self = (fpga_backend *)base;
  return fpga_classify(self->session, self->loaded, job, err);
}

fpga_backend *fpga_backend_of(backend *base) {
  return base->calls->classify == fpga_backend_classify ? (fpga_backend *)base : NULL;
}

static void close_board(backend *base) {
  link_close(((fpga_backend *)base)->session);
  free(base);
}

dendra_status fpga_open(link_session *session, backend **out, dendra_error *err) {
  static const backend_calls calls = {.prepare = prepare,
                                      .release = release,
                                      .load = load,
                                      .classify = fpga_backend_classify,
                                      .close = close_board};
  board_backend *self = malloc(sizeof *self);
  if (!self) {
    link_close(session);
    return fail_memory(err);
  }
  *self = (board_backend){.engine = {.base = {&calls}, .session = session}};
  self->identity = link_get_identity(session);
  *out = &self->engine.base;
  return DENDRA_OK;
}
