// dendra_model_export: compile the model, gather its image, and write the folder.
#include "export/export.h"

#include <stdlib.h>
#include <sys/param.h>

#include "dendra_encoder.h"
#include "support/error.h"

static dendra_status check_model(const dendra_model *model, dendra_error *err) {
  if (model->class_count == model->neuron_count) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "the core cannot run hidden neurons by itself: they need a host between passes");
}

static dendra_status check_plan(const export_job *job, dendra_error *err) {
  engine_shape shape = job->shape;
  bool tree = shape.engine == DENDRA_ENGINE_TREE;
  if (job->plan.pass_count > 1)
    return fail(err, DENDRA_ELIMIT,
                "the core must hold the model whole, but needs %zu passes with room for %u %s, "
                "%u features and %u classes",
                job->plan.pass_count, shape.cells * shape.depth, tree ? "nodes" : "pairs",
                shape.features, shape.classes);
  if (job->plan.passes->piece_count > job->model->class_count)
    return fail(err, DENDRA_ELIMIT,
                "a class has so many dendrites that its vote could pass the core's 16 bits; "
                "train with fewer pairs");
  if (!job->plan.passes->modes[ENGINE_WINNER].answer_size)
    return fail(err, DENDRA_ELIMIT,
                "the core cannot pick this model's winner by itself: its classes must share one "
                "soma, threshold and limiter, and a vote must have the response 1");
  return DENDRA_OK;
}

static dendra_status make_image(export_job *job, dendra_error *err) {
  const engine_pass *pass = job->plan.passes;
  const engine_mode *mode = &pass->modes[ENGINE_WINNER];
  bool raw = job->input != DENDRA_INPUT_CODES;
  job->row_size = raw ? job->model->feature_count : pass->row_size;
  job->answer_size = mode->answer_size;

  char *bytes = NULL;
  FILE *image = open_memstream(&bytes, &job->image_size);
  if (!image) return fail_memory(err);
  if (raw) job->encoder_words = roundup(export_encoder_table(job, image), ENCODER_MIN_WORDS);
  fwrite(pass->weights, 1, pass->weight_size, image);
  fwrite(mode->bytes, 1, mode->size, image);
  bool whole = !ferror(image);
  whole = fclose(image) == 0 && whole;
  job->image = (uint8_t *)bytes;
  return whole ? DENDRA_OK : fail_memory(err);
}

// The answers would still be right for the integers that can be sent, but of little use. The
// outer cuts belong to margins and the guard, so the middle half stands for a feature's values.
static void note_unreachable(const export_job *job, const dendra_monitor *monitor) {
  if (job->input == DENDRA_INPUT_CODES) return;
  input_range range = export_input_range(job->input);
  for (size_t f = 0; f < job->model->feature_count; f++) {
    const model_feature *feature = &job->model->features[f];
    if (!feature->cut_count || !job->model->input_used[f]) continue;
    double low = feature->cuts[feature->cut_count / 4];
    double high = feature->cuts[feature->cut_count * 3 / 4];
    if (low < range.least || high > range.most) {
      monitor_note(monitor,
                   "feature \"%s\" has values from %g to %g, but this core takes only integers "
                   "from %d to %d",
                   feature->name, low, high, range.least, range.most);
      return;
    }
  }
}

static dendra_status run(export_job *job, const char *folder, const dendra_export_options *options,
                         dendra_error *err) {
  if (options->input > DENDRA_INPUT_CODES) return fail(err, DENDRA_EINVAL, "unknown kind of input");
  TRY(check_model(job->model, err));
  TRY(export_compile(job, options, err));
  TRY(check_plan(job, err));
  TRY(make_image(job, err));
  TRY(export_make_vectors(job, err));
  note_unreachable(job, &options->monitor);
  TRY(monitor_progress(&options->monitor, 1, err));
  return export_write_folder(job, folder, err);
}

dendra_status dendra_model_export(const dendra_model *model, const char *folder,
                                  const dendra_export_options *options, dendra_error *err) {
  if (!model || !folder) return fail(err, DENDRA_EINVAL, "an export needs a model and a folder");
  dendra_export_options chosen = options ? *options : (dendra_export_options){0};
  export_job job = {.model = model, .input = chosen.input};
  dendra_status status = run(&job, folder, &chosen, err);
  engine_plan_release(&job.plan);
  free(job.image);
  free(job.rows);
  free(job.answers);
  return status;
}
