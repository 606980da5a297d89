#include "export/logic/logic.h"

#include <stdlib.h>

#include "support/error.h"

enum { MOST_STAGES = 1024 };

static dendra_status check(const export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;
  if (job->options.stages > MOST_STAGES)
    return fail(err, DENDRA_EINVAL, "logic has at most %d stages", MOST_STAGES);
  if (model->front)
    return fail(err, DENDRA_ELIMIT,
                "logic takes rows, and this model takes samples through a front end; export it as "
                "the core or as C");
  if (model->margin_count || model->node_count)
    return fail(err, DENDRA_ELIMIT,
                "logic holds step votes alone, and this model has %s; train one without by "
                "`dendra train DATA.csv --method rules -o MODEL.json`",
                model->node_count ? "Bell's trees" : "margins");
  return export_check_classes(model, err);
}

static dendra_status write_files(logic_design *design, dendra_error *err) {
  logic_pipeline pipeline;
  if (!logic_make_pipeline(design, &pipeline)) return fail_memory(err);
  logic_write_module(design, &pipeline);
  logic_write_bench(design->job, pipeline.stages);
  export_write_fusesoc(design->job);
  monitor_note(&design->job->options.monitor,
               "the logic has %zu LUT4 in %u levels and %zu registers before synthesis, and "
               "answers in %u clocks",
               pipeline.gates, pipeline.levels, pipeline.registers, pipeline.stages);
  free(pipeline.nodes);
  return DENDRA_OK;
}

dendra_status export_logic(export_job *job, dendra_error *err) {
  TRY(check(job, err));
  TRY(export_plan_usual_row(job, err));
  logic_design design = {.job = job};
  dendra_status status =
      netlist_create(&design.net) ? logic_make_answer(&design, err) : fail_memory(err);
  if (status == DENDRA_OK) status = write_files(&design, err);
  netlist_release(&design.net);
  free(design.tests);
  return status;
}
