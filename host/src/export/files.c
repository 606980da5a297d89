// The text of each exported file. docs/embedding.md describes them.
#include <jansson.h>
#include <string.h>

#include "export/export.h"

enum { BYTES_A_LINE = 16 };

static const char *feature_name(const export_job *job, size_t position) {
  return dendra_model_feature_name(job->model, export_row_feature(job, position));
}

static const char *class_name(const export_job *job, size_t number) {
  return dendra_model_class_name(job->model, number);
}

static char separator(size_t index, size_t count, size_t line) {
  return (index + 1) % line == 0 || index + 1 == count ? '\n' : ' ';
}

// ---- For $readmemh ----

static void write_hex_bytes(const uint8_t *bytes, size_t count, size_t line, FILE *file) {
  for (size_t i = 0; i < count; i++) fprintf(file, "%02x%c", bytes[i], separator(i, count, line));
}

static bool write_image(const export_job *job, FILE *file) {
  write_hex_bytes(job->image, job->image_size, 1, file);
  return true;
}

static bool write_rows(const export_job *job, FILE *file) {
  int digits = job->input == DENDRA_INPUT_CODES ? 2 : 4;
  size_t count = EXPORT_VECTORS * job->row_size;
  for (size_t i = 0; i < count; i++)
    fprintf(file, "%0*x%c", digits, (uint16_t)job->rows[i], separator(i, count, job->row_size));
  return true;
}

static bool write_answers(const export_job *job, FILE *file) {
  write_hex_bytes(job->answers, EXPORT_VECTORS * job->answer_size, job->answer_size, file);
  return true;
}

// ---- The Verilog and C headers ----

// The same constants in both languages; `directive` is "`define" or "#define".
static void write_constants(const export_job *job, const char *directive, FILE *file) {
  const struct {
    const char *comment, *name;
    size_t value;
  } constants[] = {
      {"The parameters of dendra_core. The image suits these alone.", "ENGINE", job->shape.engine},
      {NULL, "CELLS", job->shape.cells},
      {NULL, "LANES", job->shape.lanes},
      {NULL, "DEPTH", job->shape.depth},
      {NULL, "FEATURES", job->shape.features},
      {NULL, "CLASSES", job->shape.classes},
      {NULL, "ENCODER", job->encoder_words},
      {"The sizes of what passes through it.", "IMAGE_BYTES", job->image_size},
      {NULL, "ROW_VALUES", job->row_size},
      {NULL, "VALUE_BITS", job->input == DENDRA_INPUT_CODES ? 8 : 16},
      {NULL, "ANSWER_BYTES", job->answer_size},
      {NULL, "CLASS_COUNT", job->model->class_count},
      {NULL, "TEST_ROWS", EXPORT_VECTORS},
  };
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
    if (constants[i].comment) fprintf(file, "\n// %s\n", constants[i].comment);
    fprintf(file, "%s DENDRA_MODEL_%s %zu\n", directive, constants[i].name, constants[i].value);
  }
}

static bool write_verilog_header(const export_job *job, FILE *file) {
  fputs("// Written by `dendra export`; names.json has the features' order and the class numbers.\n"
        "`ifndef DENDRA_MODEL_VH\n`define DENDRA_MODEL_VH\n",
        file);
  write_constants(job, "`define", file);
  fputs("\n`endif\n", file);
  return true;
}

// Octal escapes end by themselves, and leave no quote, trigraph or control character.
static void write_c_string(const char *text, FILE *file) {
  fputc('"', file);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c >= ' ' && *c <= '~' && !strchr("\"\\?", *c)) fputc(*c, file);
    else fprintf(file, "\\%03o", *c);
  }
  fputc('"', file);
}

static void write_c_names(const export_job *job, const char *array,
                          const char *(*name)(const export_job *, size_t), size_t count,
                          FILE *file) {
  fprintf(file, "static const char *const dendra_model_%s[] = {\n", array);
  for (size_t i = 0; i < count; i++) {
    fprintf(file, "  /* %zu */ ", i);
    write_c_string(name(job, i), file);
    fputs(",\n", file);
  }
  fputs("};\n", file);
}

static void write_c_bytes(const char *array, const uint8_t *bytes, size_t count, size_t line,
                          FILE *file) {
  fprintf(file, "static const uint8_t dendra_model_%s[] = {\n", array);
  for (size_t i = 0; i < count; i++)
    fprintf(file, "%s0x%02x,%c", i % line ? "" : "  ", bytes[i], separator(i, count, line));
  fputs("};\n", file);
}

static void write_c_rows(const export_job *job, FILE *file) {
  static const char *const types[] = {[DENDRA_INPUT_SIGNED] = "int16_t",
                                      [DENDRA_INPUT_UNSIGNED] = "uint16_t",
                                      [DENDRA_INPUT_CODES] = "uint8_t"};
  size_t count = EXPORT_VECTORS * job->row_size;
  fprintf(file, "static const %s dendra_model_test_rows[] = {\n", types[job->input]);
  for (size_t i = 0; i < count; i++)
    fprintf(file, "%s%d,%c", i % job->row_size ? "" : "  ", job->rows[i],
            separator(i, count, job->row_size));
  fputs("};\n", file);
}

static const char c_answer_reader[] =
    "\nstatic inline int dendra_model_nearest(const uint8_t *answer) { return answer[0]; }\n"
    "\nstatic inline int dendra_model_accepted(const uint8_t *answer) {\n"
    "  return answer[DENDRA_MODEL_ANSWER_BYTES - 1] >> 7;\n"
    "}\n"
    "\nstatic inline int32_t dendra_model_score(const uint8_t *answer) {\n"
    "  int byte = DENDRA_MODEL_ANSWER_BYTES - 1;\n"
    "  int32_t score = (answer[byte] & 0x3f) - (answer[byte] & 0x40);\n"
    "  while (--byte) score = score * 256 + answer[byte];\n"
    "  return score;\n"
    "}\n";

static bool write_c_header(const export_job *job, FILE *file) {
  fputs("// Written by `dendra export`, for a processor that loads dendra_core and feeds it.\n"
        "#ifndef DENDRA_MODEL_H\n#define DENDRA_MODEL_H\n\n#include <stdint.h>\n",
        file);
  write_constants(job, "#define", file);
  fputs("\n// The features in a row's order, and the classes by number.\n", file);
  write_c_names(job, "features", feature_name, job->row_size, file);
  write_c_names(job, "classes", class_name, job->model->class_count, file);
  fputs("\n// Send these bytes to s_axis_weights, with tlast on the last.\n", file);
  write_c_bytes("image", job->image, job->image_size, BYTES_A_LINE, file);
  fputs("\n// Rows for s_axis_rows, and the bytes that m_axis_answers must then give.\n", file);
  write_c_rows(job, file);
  write_c_bytes("test_answers", job->answers, EXPORT_VECTORS * job->answer_size, job->answer_size,
                file);
  fprintf(file, "%s\n#endif\n", c_answer_reader);
  return true;
}

// ---- names.json ----

// Jansson's builders release their arguments and pass a NULL on, so one check covers them all.
static json_t *append(json_t *array, json_t *item) {
  if (json_array_append_new(array, item) == 0) return array;
  json_decref(array);
  return NULL;
}

static json_t *feature_json(const export_job *job, size_t position) {
  const model_feature *feature = &job->model->features[export_row_feature(job, position)];
  if (!feature->category_count || job->input == DENDRA_INPUT_CODES)
    return json_pack("{ss}", "name", feature->name);
  json_t *words = json_array();
  for (size_t c = 0; c < feature->category_count; c++)
    words = append(words, json_string(feature->categories[c]));
  return json_pack("{ss so}", "name", feature->name, "categories", words);
}

static bool write_names(const export_job *job, FILE *file) {
  json_t *row = json_array(), *classes = json_array();
  for (size_t position = 0; position < job->row_size; position++)
    row = append(row, feature_json(job, position));
  for (size_t c = 0; c < job->model->class_count; c++)
    classes = append(classes, json_pack("{si ss}", "number", (int)c, "name", class_name(job, c)));
  json_t *names = json_pack("{so so}", "row", row, "classes", classes);
  bool written = names && json_dumpf(names, file, JSON_INDENT(2)) == 0;
  json_decref(names);
  fputc('\n', file);
  return written;
}

const export_file export_files[EXPORT_FILES] = {
    {"image.hex", write_image},         {"dendra_model.vh", write_verilog_header},
    {"dendra_model.h", write_c_header}, {"names.json", write_names},
    {"rows.hex", write_rows},           {"answers.hex", write_answers}};
