// The back end of a board: one session, whose engine never changes.
#include <stdlib.h>

#include "device/fpga/fpga.h"
#include "support/error.h"

typedef struct {
  backend base;
  link_session *session;
  link_identity identity;
  const fpga_program *loaded;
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

static dendra_status load(backend *base, void *program, dendra_error *err) {
  board_backend *self = (board_backend *)base;
  TRY(fpga_load(self->session, program, err));
  self->loaded = program;
  return DENDRA_OK;
}

static dendra_status classify(backend *base, backend_job *job, dendra_error *err) {
  board_backend *self = (board_backend *)base;
  return fpga_classify(self->session, self->loaded, job, err);
}

static void close_board(backend *base) {
  link_close(((board_backend *)base)->session);
  free(base);
}

dendra_status fpga_open(link_session *session, backend **out, dendra_error *err) {
  static const backend_calls calls = {.prepare = prepare,
                                      .release = release,
                                      .load = load,
                                      .classify = classify,
                                      .close = close_board};
  board_backend *self = malloc(sizeof *self);
  if (!self) {
    link_close(session);
    return fail_memory(err);
  }
  *self = (board_backend){.base = {&calls}, .session = session};
  self->identity = link_get_identity(session);
  *out = &self->base;
  return DENDRA_OK;
}
