// dendra_model_export: check the options, let the target make its files, and write the folder.
#include "export/export.h"

#include <stdlib.h>

#include "support/error.h"

static dendra_status check_options(const dendra_export_options *options, dendra_error *err) {
  if (options->input > DENDRA_INPUT_CODES) return fail(err, DENDRA_EINVAL, "unknown kind of input");
  if (options->as > DENDRA_AS_C) return fail(err, DENDRA_EINVAL, "unknown kind of export");
  bool shaped = options->board || options->cells || options->lanes || options->depth ||
                options->features || options->classes || options->encoder || options->bus;
  if (shaped && options->as != DENDRA_AS_CORE)
    return fail(err, DENDRA_EINVAL,
                "a board, a bus and the parameters of the core apply only to the core");
  if ((options->bits || options->stages) && options->as != DENDRA_AS_LOGIC)
    return fail(err, DENDRA_EINVAL, "bits and stages apply only to an export as logic");
  if (options->bits && options->input == DENDRA_INPUT_CODES)
    return fail(err, DENDRA_EINVAL, "codes have as few bits as they need, so bits cannot be set");
  if (options->bus > DENDRA_PORTS_AXI_LITE) return fail(err, DENDRA_EINVAL, "unknown kind of bus");
  if (options->spare && options->as != DENDRA_AS_C && !options->bus)
    return fail(err, DENDRA_EINVAL, "spare classes need a processor: export as c, or give a bus");
  if (options->bits > EXPORT_BITS_MAX)
    return fail(err, DENDRA_EINVAL, "a value has at most %d bits", EXPORT_BITS_MAX);
  return DENDRA_OK;
}

static dendra_status make_files(export_job *job, dendra_error *err) {
  switch (job->options.as) {
  case DENDRA_AS_CORE: return (job->learner ? export_firmware : export_core)(job, err);
  case DENDRA_AS_LOGIC: return export_logic(job, err);
  case DENDRA_AS_C: break;
  }
  return export_c(job, err);
}

static dendra_status run(export_job *job, const char *folder, dendra_error *err) {
  if (!job->options.bits) job->options.bits = EXPORT_VALUE_BITS;
  TRY(export_take_name(job, err));
  TRY(make_files(job, err));
  export_write_names(job);
  for (size_t i = 0; i < job->file_count; i++)
    job->out_of_memory |= fflush(job->files[i].stream) != 0 || ferror(job->files[i].stream);
  if (job->out_of_memory) return fail_memory(err);
  TRY(monitor_progress(&job->options.monitor, 1, err));
  return export_write_folder(job, folder, err);
}

void export_release(export_job *job) {
  for (size_t i = 0; i < job->file_count; i++) {
    fclose(job->files[i].stream);
    free(job->files[i].text);
  }
  export_drop_row(job);
}

dendra_status dendra_model_export(const dendra_model *model, const char *folder,
                                  const dendra_export_options *options, dendra_error *err) {
  if (!model || !folder) return fail(err, DENDRA_EINVAL, "an export needs a model and a folder");
  export_job job = {.model = model, .options = options ? *options : (dendra_export_options){0}};
  TRY(check_options(&job.options, err));
  open_model open = {0};
  dendra_status status = DENDRA_OK;
  if (job.options.spare ||
      (job.options.as == DENDRA_AS_C && model->learning.spare + model->learning.seat_count)) {
    status = learning_open(model, job.options.spare, &open, err);
    job.model = open.model;
    job.learner = &open.state;
  }
  if (status == DENDRA_OK) status = run(&job, folder, err);
  export_release(&job);
  learning_release(&open);
  return status;
}
