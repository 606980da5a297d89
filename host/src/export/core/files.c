// The image, the test vectors and the two headers. docs/embedding.md describes them.
#include "export/core/core.h"

enum { BYTES_A_LINE = 16 };

static uint8_t answer_byte(const export_job *job, size_t index) {
  return (uint8_t)(job->test_answers[index / ANSWER_BYTES] >> index % ANSWER_BYTES * 8);
}

// ---- For $readmemh ----

static void write_hex_files(export_job *job, const core_export *core) {
  emit_file(job, "image.hex");
  for (size_t i = 0; i < core->image_size; i++) emit(job, "%02x\n", core->image[i]);

  emit_file(job, "rows.hex");
  size_t count = job->test_count * job->row_values;
  for (size_t i = 0; i < count; i++)
    emit(job, "%0*x%c", (int)job->entries->bits / 4, (uint16_t)job->test_rows[i],
         emit_separator(i, count, job->row_values));

  emit_file(job, "answers.hex");
  count = job->test_count * ANSWER_BYTES;
  for (size_t i = 0; i < count; i++)
    emit(job, "%02x%c", answer_byte(job, i), emit_separator(i, count, ANSWER_BYTES));
}

// ---- The Verilog and C headers ----

// The same constants in both languages; `directive` is "`define" or "#define".
static void write_constants(export_job *job, const core_export *core, const char *directive) {
  const struct {
    const char *comment, *name;
    size_t value;
  } constants[] = {
      {"The parameters of dendra_core. The image suits these alone.", "ENGINE", core->shape.engine},
      {NULL, "CELLS", core->shape.cells},
      {NULL, "LANES", core->shape.lanes},
      {NULL, "DEPTH", core->shape.depth},
      {NULL, "FEATURES", core->shape.features},
      {NULL, "CLASSES", core->shape.classes},
      {NULL, "ENCODER", core->encoder_words},
      {NULL, "FRONT", core->front.ring_values},
      {NULL, "PROGRAM", core->front.program_words},
      {"The sizes of what passes through it.", "IMAGE_BYTES", core->image_size},
      {NULL, "ROW_VALUES", job->row_values},
      {NULL, "CHANNELS", dendra_model_get_info(job->model).channels},
      {NULL, "VALUE_BITS", job->entries->bits},
      {NULL, "ANSWER_BYTES", ANSWER_BYTES},
      {NULL, "CLASS_COUNT", export_class_count(job)},
      {NULL, "TEST_ROWS", job->test_count},
  };
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
    if (constants[i].comment) emit(job, "\n// %s\n", constants[i].comment);
    emit(job, "%s DENDRA_MODEL_%s %zu\n", directive, constants[i].name, constants[i].value);
  }
}

static void write_verilog_header(export_job *job, const core_export *core) {
  emit_file(job, "dendra_model.vh");
  emit(job,
       "// Written by `dendra export`; names.json has the features' order and the class numbers.\n"
       "`ifndef DENDRA_MODEL_VH\n`define DENDRA_MODEL_VH\n");
  write_constants(job, core, "`define");
  emit(job, "\n`endif\n");
}

static void write_c_byte(export_job *job, uint8_t byte, size_t index, size_t count, size_t line) {
  emit(job, "%s0x%02x,%c", index % line ? "" : "  ", byte, emit_separator(index, count, line));
}

static void write_c_answer_readers(export_job *job) {
  emit(job,
       "\nstatic inline int dendra_model_nearest(const uint8_t *answer) { return answer[0]; }\n"
       "\nstatic inline int dendra_model_accepted(const uint8_t *answer) {\n"
       "  return answer[DENDRA_MODEL_ANSWER_BYTES - 1] >> 7;\n"
       "}\n"
       "\nstatic inline int32_t dendra_model_score(const uint8_t *answer) {\n"
       "  int byte = DENDRA_MODEL_ANSWER_BYTES - 1;\n"
       "  int32_t score = (answer[byte] & 0x3f) - (answer[byte] & 0x40);\n"
       "  while (--byte) score = score * 256 + answer[byte];\n"
       "  return score;\n"
       "}\n");
}

static void write_c_header(export_job *job, const core_export *core) {
  emit_file(job, "dendra_model.h");
  emit(job, "// Written by `dendra export`, for a processor that loads dendra_core and feeds it.\n"
            "#ifndef DENDRA_MODEL_H\n#define DENDRA_MODEL_H\n\n#include <stdint.h>\n");
  write_constants(job, core, "#define");
  export_write_c_description(job);

  size_t count = job->test_count * ANSWER_BYTES;
  emit(job, "\n// The bytes that m_axis_answers must give for them.\n"
            "static const uint8_t dendra_model_test_answers[] = {\n");
  for (size_t i = 0; i < count; i++) write_c_byte(job, answer_byte(job, i), i, count, ANSWER_BYTES);
  emit(job, "};\n\n// Send these bytes to s_axis_weights, with tlast on the last.\n"
            "static const uint8_t dendra_model_image[] = {\n");
  for (size_t i = 0; i < core->image_size; i++)
    write_c_byte(job, core->image[i], i, core->image_size, BYTES_A_LINE);
  emit(job, "};\n");
  if (job->options.bus) core_write_shape(job, core);
  write_c_answer_readers(job);
  emit(job, "\n#endif\n");
}

void core_write_files(export_job *job, const core_export *core) {
  write_hex_files(job, core);
  write_verilog_header(job, core);
  if (!job->learner) write_c_header(job, core); // a learner brings its own
}
