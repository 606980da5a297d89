// An export for dendra_core: compile the model, and gather its image.
#include "export/core/core.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "dendra_encoder.h"
#include "dendra_front.h"
#include "support/error.h"

static dendra_status check_model(const dendra_model *model, dendra_error *err) {
  if (model->class_count == model->neuron_count) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "the core cannot run hidden neurons by itself: they need a host between passes");
}

static dendra_status check_plan(const dendra_model *model, const core_export *core,
                                dendra_error *err) {
  engine_shape shape = core->shape;
  bool tree = shape.engine == DENDRA_ENGINE_TREE;
  if (core->plan.pass_count > 1)
    return fail(err, DENDRA_ELIMIT,
                "the core must hold the model whole, but needs %zu passes with room for %u %s, "
                "%u features and %u classes",
                core->plan.pass_count, shape.cells * shape.depth, tree ? "nodes" : "pairs",
                shape.features, shape.classes);
  if (core->plan.passes->piece_count > model->class_count)
    return fail(err, DENDRA_ELIMIT,
                "a class has so many dendrites that its vote could pass the 16 bits of this core; "
                "give it more depth, or train with fewer pairs");
  if (!core->plan.passes->modes[ENGINE_WINNER].answer_size)
    return fail(
        err, DENDRA_ELIMIT,
        core->plan.passes->needs_room
            ? "the core needs more depth to pick this model's winner by itself"
            : "the core cannot pick this model's winner by itself: its classes must share one soma "
              "and limiter, folds one threshold, and a vote must have the response 1");
  return DENDRA_OK;
}

static dendra_status size_encoder(const export_job *job, core_export *core, dendra_error *err) {
  size_t needed = core->encoder_words, asked = job->options.encoder;
  if (asked && (asked < ENCODER_MIN_WORDS || export_takes_codes(job)))
    return fail(err, DENDRA_EINVAL, "an encoder has at least %d words, and rows of codes need none",
                ENCODER_MIN_WORDS);
  if (asked && asked < needed)
    return fail(err, DENDRA_ELIMIT, "the encoder must have at least %zu words, not %zu", needed,
                asked);
  core->encoder_words = asked ? asked : roundup(needed, ENCODER_MIN_WORDS);
  return DENDRA_OK;
}

static dendra_status fill_image(const export_job *job, core_export *core, FILE *image,
                                dendra_error *err) {
  const engine_pass *pass = core->plan.passes;
  const engine_mode *mode = &pass->modes[ENGINE_WINNER];
  if (job->model->front) TRY(core_write_front_program(job->model->front, image, &core->front, err));
  if (!export_takes_codes(job))
    TRY(core_write_encoder_table(job, pass, image, &core->encoder_words, err));
  TRY(size_encoder(job, core, err));
  fwrite(pass->weights, 1, pass->weight_size, image);
  fwrite(mode->bytes, 1, mode->size, image);
  return fflush(image) != 0 || ferror(image) ? fail_memory(err) : DENDRA_OK;
}

static dendra_status make_image(const export_job *job, core_export *core, dendra_error *err) {
  char *bytes = NULL;
  FILE *image = open_memstream(&bytes, &core->image_size);
  if (!image) return fail_memory(err);
  dendra_status status = fill_image(job, core, image, err);
  fclose(image);
  core->image = (uint8_t *)bytes;
  return status;
}

static size_t kilobits(size_t words, size_t bits) { return howmany(words * bits, 1024); }

static void note_memories(const export_job *job, const core_export *core) {
  const dendra_monitor *monitor = &job->options.monitor;
  monitor_note(monitor,
               "memory: %zu kbit for the weights, %zu for the encoder's table, and %zu more if the "
               "image is kept in a ROM",
               kilobits(core->plan.passes->weight_size, CHAR_BIT),
               kilobits(core->encoder_words, ENCODER_OUTSIDE_BIT + 1),
               kilobits(core->image_size, CHAR_BIT));
  if (job->model->front)
    monitor_note(monitor,
                 "the front end: %zu kbit for samples, %zu for its program, and about %zu clocks "
                 "a window",
                 kilobits(core->front.ring_values, EXPORT_VALUE_BITS),
                 kilobits(core->front.program_words, FRONT_FINAL_BIT + 1), core->front.clocks);
}

dendra_status core_build(export_job *job, core_export *core, dendra_error *err) {
  TRY(check_model(job->model, err));
  TRY(core_compile(job, core, err));
  TRY(check_plan(job->model, core, err));
  TRY(export_plan_row(job, core->plan.passes->inputs, core->plan.passes->row_size, err));
  TRY(make_image(job, core, err));
  if (job->model->front) TRY(export_make_test_windows(job, err));
  core_write_files(job, core);
  (job->options.bus ? core_write_bus_module : core_write_module)(job, core);
  note_memories(job, core);
  return DENDRA_OK;
}

void core_release(core_export *core) {
  engine_plan_release(&core->plan);
  free(core->image);
}

dendra_status export_core(export_job *job, dendra_error *err) {
  core_export core = {0};
  dendra_status status = core_build(job, &core, err);
  core_release(&core);
  return status;
}
