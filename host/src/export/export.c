// dendra_model_export: choose a shape, compile the model for it, and gather the image.
#include "export/export.h"

#include <stdlib.h>
#include <sys/param.h>

#include "dendra_encoder.h"
#include "support/error.h"

// The shapes that dendra_core can be built in. Its memories are no cheaper below the least sizes.
enum {
  DEFAULT_CELLS = 8,
  MOST_CELLS = 8,
  DEFAULT_LANES = 2,
  MOST_LANES = 128,
  LEAST_DEPTH = 256,
  MOST_DEPTH = 1 << 16,
  LEAST_FEATURES = 32,
  MOST_FEATURES = 1024,
  LEAST_CLASSES = 32,
  MOST_CLASSES = 256
};

static unsigned power_of_two(size_t wanted, unsigned least, unsigned most) {
  while (least < wanted && least < most) least *= 2;
  return least;
}

static dendra_status check_request(const dendra_model *model, const dendra_export_options *options,
                                   dendra_error *err) {
  if (options->input > DENDRA_INPUT_CODES) return fail(err, DENDRA_EINVAL, "unknown kind of input");
  if (options->board && (options->cells || options->lanes))
    return fail(err, DENDRA_EINVAL, "a board has its own cells and lanes");
  if (options->cells && model->engine == DENDRA_ENGINE_TREE)
    return fail(err, DENDRA_EINVAL, "the tree engine has no cells to set");
  if (options->cells > MOST_CELLS || !powerof2(options->cells))
    return fail(err, DENDRA_EINVAL, "cells must be 1, 2, 4 or 8, not %u", options->cells);
  if (options->lanes > MOST_LANES)
    return fail(err, DENDRA_EINVAL, "the core has at most %d lanes, not %u", MOST_LANES,
                options->lanes);
  if (model->class_count != model->neuron_count)
    return fail(err, DENDRA_ELIMIT,
                "the core cannot run hidden neurons by itself: they need a host between passes");
  return DENDRA_OK;
}

static dendra_status compile_for_board(export_job *job, const char *board, dendra_error *err) {
  const design *found;
  TRY(design_find(board, job->model->engine, &found, err));
  job->shape = found->shape;
  return engine_compile(job->model, &job->shape, &job->plan, err);
}

// Doubles the depth until the model fits one pass.
static dendra_status compile_smallest(export_job *job, const dendra_export_options *options,
                                      dendra_error *err) {
  dendra_model_info info = dendra_model_get_info(job->model);
  unsigned default_cells = info.engine == DENDRA_ENGINE_TREE ? 1 : DEFAULT_CELLS;
  unsigned cells = options->cells ? options->cells : default_cells;
  job->shape = (engine_shape){
      .engine = info.engine,
      .cells = cells,
      .lanes = options->lanes ? options->lanes : DEFAULT_LANES,
      .depth = power_of_two(info.pairs / cells + info.nodes, LEAST_DEPTH, MOST_DEPTH),
      .features = power_of_two(info.used_features, LEAST_FEATURES, MOST_FEATURES),
      .classes = power_of_two(info.classes, LEAST_CLASSES, MOST_CLASSES)};
  for (;; job->shape.depth *= 2) {
    dendra_status status = engine_compile(job->model, &job->shape, &job->plan, err);
    bool too_small = status == DENDRA_ELIMIT || job->plan.pass_count > 1;
    if (!too_small || job->shape.depth == MOST_DEPTH) return status;
    engine_plan_release(&job->plan);
  }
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
  if (!job->plan.passes->modes[ENGINE_WINNER].answer_size)
    return fail(err, DENDRA_ELIMIT,
                "the core cannot pick this model's winner by itself: its classes must share one "
                "soma, threshold and limiter");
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

// The answers would still be right for the integers that can be sent, but of little use.
static void note_unreachable(const export_job *job, const dendra_monitor *monitor) {
  if (job->input == DENDRA_INPUT_CODES) return;
  input_range range = export_input_range(job->input);
  for (size_t f = 0; f < job->model->feature_count; f++) {
    const model_feature *feature = &job->model->features[f];
    if (!feature->cut_count || !job->model->input_used[f]) continue;
    double low = feature->cuts[feature->cut_count / 4];
    double high = feature->cuts[feature->cut_count * 3 / 4];
    if (high < range.least || high > range.most || low > range.most ||
        low < range.least - (high - low) / 2) {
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
  TRY(check_request(job->model, options, err));
  TRY(options->board ? compile_for_board(job, options->board, err)
                     : compile_smallest(job, options, err));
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
