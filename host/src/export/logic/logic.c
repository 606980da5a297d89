#include "export/logic/logic.h"

#include <stdlib.h>

#include "support/error.h"

enum { MOST_STAGES = 1024 };

static dendra_status check_votes(const dendra_model *model, dendra_error *err) {
  if (!model->margin_count && !model->node_count) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "logic holds step votes alone, and this model has %s; train one without by "
              "`dendra train DATA.csv --method rules -o MODEL.json`",
              model->node_count ? "Bell's trees" : "margins");
}

static dendra_status check(const export_job *job, dendra_error *err) {
  if (job->options.stages > MOST_STAGES)
    return fail(err, DENDRA_EINVAL, "logic has at most %d stages", MOST_STAGES);
  if (job->model->front)
    return fail(err, DENDRA_ELIMIT,
                "logic takes rows, and this model takes samples through a front end; export it as "
                "the core or as C");
  TRY(check_votes(job->model, err));
  return export_check_classes(job->model, err);
}

// The caller releases both, even after a failure.
static dendra_status build(logic_design *design, logic_pipeline *pipeline, dendra_error *err) {
  if (!netlist_create(&design->net)) return fail_memory(err);
  TRY(logic_make_answer(design, err));
  return logic_make_pipeline(design, pipeline) ? DENDRA_OK : fail_memory(err);
}

static void release(logic_design *design, logic_pipeline *pipeline) {
  netlist_release(&design->net);
  free(design->tests);
  free(pipeline->nodes);
}

static void write_files(const logic_design *design, const logic_pipeline *pipeline) {
  logic_write_module(design, pipeline);
  logic_write_bench(design->job, pipeline->stages);
  export_write_fusesoc(design->job);
  monitor_note(&design->job->options.monitor,
               "the logic has %zu LUT4 in %u levels and %zu registers before synthesis, and "
               "answers in %u clocks",
               pipeline->gates, pipeline->levels, pipeline->registers, pipeline->stages);
}

dendra_status export_logic(export_job *job, dendra_error *err) {
  TRY(check(job, err));
  TRY(export_plan_usual_row(job, err));
  logic_design design = {.job = job};
  logic_pipeline pipeline = {0};
  dendra_status status = build(&design, &pipeline, err);
  if (status == DENDRA_OK) write_files(&design, &pipeline);
  release(&design, &pipeline);
  return status;
}

dendra_status dendra_model_luts(const dendra_model *model, size_t *luts, dendra_error *err) {
  if (!model || !luts) return fail(err, DENDRA_EINVAL, "a count of LUTs needs a model and a place");
  TRY(check_votes(model, err));
  export_job job = {.model = model,
                    .options = {.as = DENDRA_AS_LOGIC, .input = DENDRA_INPUT_CODES}};
  logic_design design = {.job = &job};
  logic_pipeline pipeline = {0};
  dendra_status status = export_lay_out_row(&job, NULL, 0, err);
  if (status == DENDRA_OK) status = build(&design, &pipeline, err);
  *luts = pipeline.gates;
  release(&design, &pipeline);
  export_release(&job);
  return status;
}
