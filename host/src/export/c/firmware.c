// A learner that lets the core classify: firmware encodes and learns, and the core has the
// dendrites.
#include <inttypes.h>

#include "dendra_array_defs.h"
#include "export/c/c.h"
#include "runtime/slot.h"
#include "support/bytes.h"
#include "support/error.h"

enum { A_LINE = 16, REWIND_BYTES = 1 };

static dendra_status check(const export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;
  bool suits = !model->step_count && model->pair_count < UINT16_MAX;
  for (const model_neuron *each = model->neurons; each < model->neurons + model->neuron_count;
       each++)
    suits &= each->threshold == job->learner->threshold && each->dendrite_count &&
             each->dendrite_count <= UINT16_MAX / TAU_MAX;
  if (suits) return DENDRA_OK;
  return fail(err, DENDRA_ELIMIT,
              "a core that learns needs margin votes alone, one threshold above 0, and at most %d "
              "dendrites a class; train the model with --spare",
              UINT16_MAX / TAU_MAX);
}

void c_declare_firmware(export_job *job) {
  emit(job, "\n// ---- The core. Take the answers to earlier rows before each of these. ----\n\n"
            "// Sends the core the whole model, after power-up or a fault.\n"
            "dendra_bus_status dendra_model_load(dendra_bus bus);\n"
            "// Sends it only the classes that have changed since.\n"
            "dendra_bus_status dendra_model_update(dendra_bus bus);\n"
            "// The answer of dendra_model_classify, with the dendrites run by the core.\n"
            "dendra_bus_status dendra_model_ask(dendra_bus bus, const dendra_model_value *row, "
            "uint32_t *answer);\n");
}

static void write_program(export_job *job, const core_export *core) {
  const engine_pass *pass = core->plan.passes;
  const engine_mode *mode = &pass->modes[ENGINE_WINNER];
  size_t cells = core->shape.cells, record = slot_record_size(cells),
         slots = (pass->weight_size - REWIND_BYTES) / record;
  emit(job, "\nstatic const uint8_t heads[] = {");
  for (size_t i = 0; i < slots * SLOT_HEAD_BYTES; i++)
    emit(job, "%s%u,", c_before_item(i, A_LINE),
         pass->weights[REWIND_BYTES + i / SLOT_HEAD_BYTES * record + i % SLOT_HEAD_BYTES]);
  emit(job, "\n};\n\nstatic const uint16_t cell_pairs[] = {");
  for (size_t i = 0; i < slots * cells; i++)
    emit(job, "%s%" PRIu32 ",", c_before_item(i, A_LINE), pass->cell_pairs[i]);
  emit(job, "\n};\n\nstatic const patch_program program = {heads, cell_pairs, %zu, %zu, {", slots,
       cells);
  for (size_t i = 0; i < mode->size; i++) emit(job, "%u,", mode->bytes[i]);
  uint32_t offset =
      bytes_read(mode->bytes + 1 + ARRAY_MODE_OFFSET, ARRAY_MODE_FORM - ARRAY_MODE_OFFSET);
  emit(job,
       "}, %" PRId32
       "};\n\n// The feature of each code in the core's row.\nstatic const uint16_t core_row[] = {",
       (int32_t)offset - job->learner->threshold);
  for (size_t i = 0; i < pass->row_size; i++)
    emit(job, "%s%u,", c_before_item(i, A_LINE), pass->inputs[i]);
  emit(job, "\n};\n");
}

void c_write_firmware(export_job *job, const core_export *core, shipped_set *shipped) {
  shipped_take(shipped, "dendra_bus.h"); // the header includes it
  shipped_write_c(job, shipped, "patch.h");
  write_program(job, core);
  core_write_shape(job, core);
  emit(job,
       "\ndendra_bus_status dendra_model_load(dendra_bus bus) {\n"
       "  dendra_bus_status status = dendra_bus_begin(bus, dendra_model_shape);\n"
       "  return status == DENDRA_BUS_OK ? patch_send(bus, &program, &learner, true) : "
       "status;\n}\n\n"
       "dendra_bus_status dendra_model_update(dendra_bus bus) {\n"
       "  return patch_send(bus, &program, &learner, false);\n}\n\n"
       "dendra_bus_status dendra_model_ask(dendra_bus bus, const dendra_model_value *row, uint32_t "
       "*answer) {\n"
       "  reading now;\n  int16_t sent[%1$zu];\n  bool admitted = read_row(&now, row);\n"
       "  for (size_t i = 0; i < %1$zu; i++) sent[i] = now.inputs[core_row[i]];\n"
       "  dendra_bus_status status = dendra_bus_classify(bus, sent, %1$zu, answer);\n"
       "  *answer = answer_word(answer_nearest(*answer), answer_score(*answer), admitted && "
       "answer_accepted(*answer));\n"
       "  return status;\n}\n",
       core->plan.passes->row_size);
}

// The core sees only codes, so it needs neither the front end nor notes on the guard.
static dendra_status build_core(export_job *job, core_export *core, dendra_error *err) {
  const dendra_model *model = job->model;
  dendra_export_options options = job->options;
  dendra_model behind_front = *model;
  behind_front.front = NULL;
  job->model = &behind_front;
  job->options.input = DENDRA_INPUT_CODES;
  job->options.monitor.note = NULL;
  dendra_status status = core_build(job, core, err);
  job->model = model;
  job->options = options;
  export_drop_row(job);
  return status;
}

dendra_status export_firmware(export_job *job, dendra_error *err) {
  TRY(check(job, err));
  core_export core = {0};
  dendra_status status = build_core(job, &core, err);
  if (status == DENDRA_OK) status = c_build(job, &core, err);
  core_release(&core);
  return status;
}
