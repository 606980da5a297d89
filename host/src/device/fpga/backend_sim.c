// The `sim` device: the code that runs a board, talking to a Verilated design. Loading a model
// for the other engine swaps the design, as a new bitstream would.
#include <stdlib.h>
#include <string.h>

#include "device/fpga/fpga.h"
#include "device/fpga/sim_timing.h"
#include "sim.h"
#include "support/error.h"

typedef struct {
  const sim_plugin *plugin;
  link_identity identity;
  unsigned core_hz;
} sim_design;

typedef struct {
  sim_design design;
  fpga_program *compiled;
} sim_program;

typedef struct {
  fpga_backend engine;
  dendra_device_options options; // with a copy of the waveform's name
  const char *board;             // NULL for a design that only its file's name identifies
  sim_design first;              // the one that was opened

  const sim_plugin *running;
  transport *line;  // the session's
  unsigned core_hz; // of the design that runs
} sim_backend;

static dendra_status start_session(const sim_plugin *plugin, const dendra_device_options *options,
                                   transport **line, link_session **out, dendra_error *err) {
  TRY(sim_line_open(plugin, options, line, err));
  return link_open(*line, options, out, err);
}

static dendra_status switch_to(sim_backend *self, const sim_plugin *plugin, dendra_error *err) {
  if (self->running == plugin) return DENDRA_OK;
  link_close(self->engine.session);
  self->engine.session = NULL;
  self->running = NULL;
  TRY(start_session(plugin, &self->options, &self->line, &self->engine.session, err));
  self->running = plugin;
  return DENDRA_OK;
}

// Asks a design for its shape without disturbing the one that is running.
static dendra_status survey(const sim_backend *self, dendra_engine engine, sim_design *out,
                            dendra_error *err) {
  const design *known;
  TRY(design_find(self->board, engine, &known, err));
  if (sim_find_plugin(known->name, &out->plugin, err)) return DENDRA_EDEVICE;
  transport *line;
  link_session *session;
  dendra_device_options plain = {.timeout_ms = self->options.timeout_ms};
  TRY(start_session(out->plugin, &plain, &line, &session, err));
  out->identity = link_get_identity(session);
  out->core_hz = known->core_hz;
  link_close(session);
  return DENDRA_OK;
}

static dendra_status prepare(const backend *base, const dendra_model *model, void **out,
                             dendra_error *err) {
  const sim_backend *self = (const sim_backend *)base;
  sim_design chosen = self->first;
  if (self->board && model->engine != chosen.identity.shape.engine)
    TRY(survey(self, model->engine, &chosen, err));

  sim_program *program = malloc(sizeof *program);
  if (!program) return fail_memory(err);
  program->design = chosen;
  dendra_status status = fpga_prepare(&chosen.identity, model, &program->compiled, err);
  if (status) free(program);
  else *out = program;
  return status;
}

static void release(void *program) {
  fpga_release(((sim_program *)program)->compiled);
  free(program);
}

static dendra_status load(backend *base, void *program, dendra_error *err) {
  sim_backend *self = (sim_backend *)base;
  const sim_program *chosen = program;
  TRY(switch_to(self, chosen->design.plugin, err));
  self->core_hz = chosen->design.core_hz;
  return fpga_backend_load(&self->engine, chosen->compiled, err);
}

static dendra_status timing(backend *base, dendra_timing *out, dendra_error *err) {
  sim_backend *self = (sim_backend *)base;
  const engine_plan *plan = fpga_plan(self->engine.loaded);
  *out = (dendra_timing){.clock_hz = self->core_hz};
  for (const engine_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
    engine_form form = fpga_brief_form(pass);
    TRY(link_load(self->engine.session, fpga_pass_program(pass, form), err));
    TRY(sim_add_timing(self->engine.session, self->line, pass->row_size,
                       pass->modes[form].answer_size, out, err));
  }
  return DENDRA_OK;
}

static void close_sim(backend *base) {
  sim_backend *self = (sim_backend *)base;
  link_close(self->engine.session);
  free((char *)self->options.waveform);
  free(self);
}

// A name that is no board's may still be a plug-in's, built for a shape of the user's own.
static dendra_status open_first(sim_backend *self, const char *name, dendra_error *err) {
  const design *known;
  dendra_status status = design_find(name, DENDRA_ENGINE_ARRAY, &known, err);
  if (status == DENDRA_OK) {
    self->board = known->board;
    self->first.core_hz = known->core_hz;
    if (sim_find_plugin(known->name, &self->first.plugin, err)) return DENDRA_EDEVICE;
  } else {
    dendra_error why;
    dendra_status found = sim_find_plugin(name, &self->first.plugin, &why);
    if (found == DENDRA_EIO) return status;
    if (found) return fail(err, found, "%s", why.message);
  }
  TRY(switch_to(self, self->first.plugin, err));
  self->first.identity = link_get_identity(self->engine.session);
  return DENDRA_OK;
}

dendra_status backend_open_sim(const char *spec, const dendra_device_options *options,
                               backend **out, dendra_error *err) {
  static const backend_calls calls = {.prepare = prepare,
                                      .release = release,
                                      .load = load,
                                      .classify = fpga_backend_classify,
                                      .timing = timing,
                                      .close = close_sim};
  sim_backend *self = malloc(sizeof *self);
  if (!self) return fail_memory(err);
  *self = (sim_backend){.engine.base = {&calls}, .options = *options};
  self->options.waveform = options->waveform ? strdup(options->waveform) : NULL;
  dendra_status status = options->waveform && !self->options.waveform
                             ? fail_memory(err)
                             : open_first(self, spec ? spec : "sim", err);
  if (status) close_sim(&self->engine.base);
  else *out = &self->engine.base;
  return status;
}
