#include "device/fpga/program.h"

#include <stdlib.h>

#include "support/error.h"

static dendra_status refuse_engine(const link_identity *device, const dendra_model *model,
                                   dendra_error *err) {
  bool wants_trees = model->engine == DENDRA_ENGINE_TREE;
  const char *has = wants_trees ? "array" : "tree", *needs = wants_trees ? "tree" : "array";
  const char *board = design_board(device->board_id);
  if (!board)
    return fail(err, DENDRA_EDEVICE,
                "the design has the %s engine, and this model needs the %s engine: "
                "build it with ENGINE=%d in its shape",
                has, needs, model->engine);
  const design *needed;
  TRY(design_find(board, model->engine, &needed, err));
  return fail(err, DENDRA_EDEVICE,
              "the board runs the %s engine, and this model needs the %s engine: "
              "load it with `make flash BOARD=%s%s`",
              has, needs, board, wants_trees ? " ENGINE=tree" : "");
}

dendra_status fpga_prepare(const link_identity *device, const dendra_model *model,
                           fpga_program **out, dendra_error *err) {
  *out = NULL;
  if (device->shape.engine != model->engine) return refuse_engine(device, model, err);
  fpga_program *program = calloc(1, sizeof *program);
  if (!program) return fail_memory(err);
  program->model = model;
  dendra_status status = engine_compile(model, &device->shape, &program->plan, err);
  if (status == DENDRA_OK) status = encoder_create(model, &program->encoder, err);
  if (status == DENDRA_OK) *out = program;
  else fpga_release(program);
  return status;
}

void fpga_release(fpga_program *program) {
  if (!program) return;
  encoder_free(program->encoder);
  engine_plan_release(&program->plan);
  free(program);
}

const engine_plan *fpga_plan(const fpga_program *program) { return &program->plan; }

link_program fpga_pass_program(const engine_pass *pass, engine_form form) {
  return (link_program){.weights = {pass->weights, pass->weight_size},
                        .mode = {pass->modes[form].bytes, pass->modes[form].size}};
}

engine_form fpga_brief_form(const engine_pass *pass) {
  return pass->modes[ENGINE_WINNER].answer_size ? ENGINE_WINNER : ENGINE_TOTALS;
}

dendra_status dendra_model_fit(const dendra_model *model, const char *board, dendra_fit *out,
                               dendra_error *err) {
  if (!model || !board || !out) return fail(err, DENDRA_EINVAL, "a model and a board are needed");
  *out = (dendra_fit){0};
  const design *target;
  TRY(design_find(board, model->engine, &target, err));
  out->capacity = (size_t)target->shape.cells * target->shape.depth;
  engine_plan plan;
  TRY(engine_compile(model, &target->shape, &plan, err));
  out->passes = plan.pass_count;
  engine_plan_release(&plan);
  return DENDRA_OK;
}
