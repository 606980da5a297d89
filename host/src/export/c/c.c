#include "export/c/c.h"

#include <inttypes.h>
#include <sys/param.h>

#include "support/error.h"

enum { ANSWERS_A_LINE = 6 };

// No score of a neuron is further from 0 than this.
static int64_t score_reach(const dendra_model *model, const model_neuron *neuron) {
  int64_t reach = neuron->soma == SOMA_VOTE ? 0 : INT16_MAX;
  for (size_t d = 0; neuron->soma == SOMA_VOTE && d < neuron->dendrite_count; d++) {
    const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + d];
    if (!dendrite_continues_step(dendrite))
      reach += dendrite->weight ? imaxabs(dendrite->weight) : TAU_MAX;
  }
  return reach + imaxabs(neuron->threshold);
}

static dendra_status check(const export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;

  int64_t reach = 0;
  for (size_t c = 0; c < model->class_count; c++) {
    int64_t own = score_reach(model, &model->neurons[model->class_neurons[c]]);
    reach = model->output == DENDRA_OUTPUT_NUMBER ? reach + own : MAX(reach, own);
  }
  TRY(export_check_scores(-reach, reach, err));
  return export_check_classes(model, err);
}

static void write_header(export_job *job, const core_export *core) {
  emit_file(job, "dendra_model.h");
  emit(job,
       "// Written by `dendra export --as c`. Compile dendra_model.c with your program.\n"
       "#ifndef DENDRA_MODEL_H\n#define DENDRA_MODEL_H\n\n"
       "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n%s"
       "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
       "#define DENDRA_MODEL_ROW_VALUES %zu\n#define DENDRA_MODEL_CLASS_COUNT %zu\n"
       "#define DENDRA_MODEL_TEST_ROWS %zu\n\n"
       "typedef %s dendra_model_value;\n\n"
       "// Answers one row. It keeps nothing between calls, so any thread or interrupt may call "
       "it.\n"
       "uint32_t dendra_model_classify(const %s *row);\n\n"
       "// The parts of an answer: bits 0 to 7, bits 8 to 30, and bit 31.\n"
       "int dendra_model_nearest(uint32_t answer);\n"
       "int32_t dendra_model_score(uint32_t answer);\n"
       "bool dendra_model_accepted(uint32_t answer);\n",
       core ? "#include \"dendra_bus.h\"\n\n" : "", job->row_size, export_class_count(job),
       job->test_count, export_c_value_type(job), export_c_value_type(job));
  if (job->model->front) c_declare_stream(job);
  if (job->learner) c_declare_learner(job);
  if (core) c_declare_firmware(job);
  export_write_c_description(job);
  emit(job, "\n// The answers that they must get.\nstatic const uint32_t "
            "dendra_model_test_answers[] = {\n");
  for (size_t i = 0; i < job->test_count; i++)
    emit(job, "%s0x%08" PRIx32 ",%c", i % ANSWERS_A_LINE ? "" : "  ", job->test_answers[i],
         emit_separator(i, job->test_count, ANSWERS_A_LINE));
  emit(job, "};\n\n#ifdef __cplusplus\n}\n#endif\n#endif\n");
}

static void write_neurons(export_job *job) {
  static const char *const somas[] = {
      [SOMA_FOLD] = "SOMA_FOLD", [SOMA_VOTE] = "SOMA_VOTE", [SOMA_TREE] = "SOMA_TREE"};
  emit(job, "\n// ---- The model ----\n\nstatic const neuron_entry neurons[] = {\n");
  for (size_t n = 0; n < job->model->neuron_count; n++) {
    const model_neuron *neuron = &job->model->neurons[n];
    emit(job, "  {%" PRId32 ", %" PRIu32 ", %s, %d, %d, %d, %u, %u}, // ", neuron->threshold,
         neuron->dendrite_count + neuron->node_count, somas[neuron->soma], neuron->inhibitory,
         neuron->strict, neuron->hidden, neuron->off_code, neuron->on_code);
    emit_quoted(job, neuron->name);
    emit(job, "\n");
  }
  emit(job, "};\n");
}

static void write_race(export_job *job) {
  const dendra_model *model = job->model;
  emit(job, "  neuron_race race;\n  race_start(&race);\n  for (size_t n = 0; n < %zu; n++)\n    ",
       model->neuron_count);
  if (model->class_count < model->neuron_count)
    emit(job, "now.inputs[%zu + n] = ", model->feature_count);
  emit(job, "race_enter(&race, &neurons[n], next_total(&now, n));\n"
            "  return race_winner(&race, admitted);\n");
}

static void write_functions(export_job *job) {
  emit(job,
       "\nuint32_t dendra_model_classify(const %s *row) {\n"
       "  reading now;\n  bool admitted = read_row(&now, row);\n",
       export_c_value_type(job));
  switch (job->model->output) {
  case DENDRA_OUTPUT_CLASS: write_race(job); break;
  case DENDRA_OUTPUT_NUMBER:
    emit(job, "  int32_t up = next_total(&now, 0), down = next_total(&now, 1);\n"
              "  return neurons_number(neurons, up, down, admitted);\n");
    break;
  }
  emit(job, "}\n\n"
            "int dendra_model_nearest(uint32_t answer) { return answer_nearest(answer); }\n"
            "int32_t dendra_model_score(uint32_t answer) { return answer_score(answer); }\n"
            "bool dendra_model_accepted(uint32_t answer) { return answer_accepted(answer); }\n");
}

static void write_source(export_job *job, const core_export *core) {
  shipped_set shipped = {0};
  emit_file(job, "dendra_model.c");
  emit(job,
       "// Written by `dendra export --as c`: dendra's runtime, and then the model.\n"
       "#include \"dendra_model.h\"\n\n"
       "#define RUNTIME_API static inline\n"
       "#ifdef __GNUC__\n#pragma GCC diagnostic ignored \"-Wunused-function\"\n#endif\n"
       "#if defined(__GNUC__) && !defined(__clang__) // these would call on libraries\n"
       "#pragma GCC optimize(\"no-jump-tables\", \"no-tree-loop-distribute-patterns\")\n#endif\n");
  shipped_write_c(job, &shipped, "neurons.h");
  write_neurons(job);
  if (job->learner) c_write_learner(job, &shipped);
  else if (c_suits_branches(job)) c_write_branches(job);
  else c_write_tables(job, &shipped);
  write_functions(job);
  if (job->model->front) c_write_stream(job, &shipped);
  if (core) c_write_firmware(job, core, &shipped);
}

dendra_status c_build(export_job *job, const core_export *core, dendra_error *err) {
  TRY(check(job, err));
  if (job->learner) TRY(c_check_learner(job, err));
  TRY(export_plan_usual_row(job, err));
  write_header(job, core);
  write_source(job, core);
  return DENDRA_OK;
}

dendra_status export_c(export_job *job, dendra_error *err) { return c_build(job, NULL, err); }
