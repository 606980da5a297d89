// A model that goes on learning: its bounds lie in RAM, as the runtime's learner wants them.
#include <inttypes.h>
#include <stdlib.h>

#include "export/c/c.h"
#include "runtime/learn_bytes.h"
#include "support/error.h"

enum { NUMBERS_A_LINE = 16 };

// Forgetting empties a class's boxes, and these would still vote.
dendra_status c_check_learner(const export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;
  if (export_takes_codes(job))
    return fail(err, DENDRA_EINVAL, "a model that learns takes values, not codes");
  for (size_t d = 0; d < model->dendrite_count; d++)
    if (!model->dendrites[d].pair_count || model->dendrites[d].inhibitory)
      return fail(err, DENDRA_ELIMIT,
                  "a device cannot learn with this model's constant votes; train it with --spare");
  return DENDRA_OK;
}

void c_declare_learner(export_job *job) {
  emit(job,
       "\n// ---- Learning. These change the model, so no other call may run at the same time. "
       "----\n\n"
       "#define DENDRA_MODEL_FULL (-1)\n#define DENDRA_MODEL_SAVED_BYTES %zu\n\n"
       "// Gives a new class one of the spare numbers, or returns DENDRA_MODEL_FULL.\n"
       "int dendra_model_enrol(const char *name);\n"
       "// False, with nothing learnt, for a class that is not in use or a row that is too far "
       "out.\n"
       "bool dendra_model_teach(int number, const dendra_model_value *row);\n"
       "void dendra_model_forget(int number);\n"
       "// The name of a class that is in use, or else NULL.\n"
       "const char *dendra_model_class_name(int number);\n"
       "// Writes what has been learnt, and returns which of two places to keep it in: 0 or 1.\n"
       "int dendra_model_save(uint8_t *bytes);\n"
       "// Takes the latest whole copy among the bytes. False, with nothing changed, if there is "
       "none.\n"
       "bool dendra_model_restore(const uint8_t *bytes, size_t size);\n",
       learn_saved_size(job->learner));
}

// The staircases tell apart every code that the guard may come to accept, and leave the guard to
// the learner.
static void write_open_staircases(export_job *job, shipped_set *shipped) {
  const dendra_model *model = job->model;
  dendra_model open = {.column_count = model->column_count,
                       .feature_count = model->feature_count,
                       .features = calloc(model->feature_count, sizeof *open.features),
                       .input_used = calloc(model->feature_count, sizeof *open.input_used)};
  job->out_of_memory |= !open.features || !open.input_used;
  for (size_t f = 0; !job->out_of_memory && f < model->feature_count; f++) {
    open.features[f] = model->features[f];
    open.features[f].stand_in = NO_STAND_IN;
    open.input_used[f] = true;
  }
  job->model = &open;
  if (!job->out_of_memory) c_write_staircases(job, shipped);
  job->model = model;
  free(open.features);
  free(open.input_used);
}

static void write_boxes(export_job *job, const learn_state *state) {
  enum { A_LINE = 5 };
  emit(job, "\nstatic const model_dendrite dendrites[] = {");
  for (size_t d = 0; d < job->model->dendrite_count; d++) {
    const model_dendrite *each = &state->dendrites[d];
    emit(job, "%s{%" PRIu32 ", %" PRIu32 ", 0, %d, %d},", c_before_item(d, A_LINE),
         each->first_pair, each->pair_count, each->join_max, each->weight);
  }
  emit(job, "\n};\n\nstatic model_pair pairs[] = {");
  for (size_t p = 0; p < state->pair_count; p++)
    emit(job, "%s{%u, %d, %d},", c_before_item(p, A_LINE), state->pairs[p].input,
         state->pairs[p].lo, state->pairs[p].hi);
  emit(job, "\n};\n\nstatic learn_guard guards[] = {");
  for (size_t f = 0; f < state->feature_count; f++) {
    learn_guard each = state->guards[f];
    emit(job, "%s{%u, %u, %u, %u},", c_before_item(f, A_LINE), each.lowest, each.highest,
         each.least, each.most);
  }
  emit(job, "\n};\n\nstatic const int16_t stand_ins[] = {");
  for (size_t f = 0; f < state->feature_count; f++)
    emit(job, "%s%d,", c_before_item(f, NUMBERS_A_LINE), job->model->features[f].stand_in);
  emit(job, "\n};\n");
}

static void write_numbers(export_job *job, const uint16_t *numbers, size_t count) {
  emit(job, "{");
  for (size_t i = 0; i < count; i++)
    emit(job, "%s%u,", c_before_item(i, NUMBERS_A_LINE), numbers[i]);
  emit(job, "},");
}

static void write_profile(export_job *job, const learn_profile *profile, size_t count) {
  emit(job, "{");
  write_numbers(job, profile->mean, count);
  write_numbers(job, profile->spread, count);
  emit(job, "},");
}

// C allows no empty array, so a model with no trained class gets one profile that is never read.
static void write_layout(export_job *job, const learn_state *state) {
  const seat_layout *layout = state->layout;
  emit(job, "\nstatic const seat_layout layout = {%u, %u, ", layout->read_count, layout->width);
  write_numbers(job, layout->reads, layout->read_count);
  write_numbers(job, layout->slacks, layout->read_count);
  emit(job, "{");
  for (size_t p = 0; p < (size_t)SEAT_DENDRITES * layout->width; p++)
    emit(job, "%s%u,", c_before_item(p, NUMBERS_A_LINE), layout->places[p]);
  emit(job, "}};\n\nstatic const learn_profile profiles[] = {");
  for (size_t c = 0; c < state->trained_count; c++)
    write_profile(job, &state->profiles[c], layout->read_count);
  emit(job, "%s};\n", state->trained_count ? "" : "{{0}, {0}}");
}

static void write_seat(export_job *job, const learn_seat *seat) {
  emit(job, "  {%" PRId32 ", %" PRId32 ", ", seat->seen, seat->rival);
  write_profile(job, &seat->profile, seat->seen ? SEAT_READS : 1);
  emit(job, " \"");
  for (const char *c = seat->name; *c; c++) emit(job, "\\%03o", (uint8_t)*c);
  emit(job, "\"},\n");
}

static void write_state(export_job *job, const learn_state *state) {
  emit(job, "\nstatic learn_class classes[] = {\n");
  for (const learn_class *each = state->classes; each < state->classes + state->class_count; each++)
    emit(job, "  {%" PRIu32 ", %" PRIu32 ", %" PRId32 ", %u, false},\n", each->first_dendrite,
         each->dendrite_count, each->threshold, each->role);
  emit(job, "};\n\nstatic learn_seat seats[] = {\n");
  for (size_t s = 0; s < state->class_count - state->trained_count; s++)
    write_seat(job, &state->seats[s]);
  emit(job,
       "};\n\nstatic learn_state learner = {dendrites, &layout, profiles, pairs, classes, seats, "
       "guards,\n  %zu, %zu, %zu, %zu, %" PRId32 ", %" PRId32 ", 0x%08" PRIx32 ", 0};\n",
       state->pair_count, state->class_count, state->trained_count, state->feature_count,
       state->threshold, state->typical_score, state->fingerprint);
}

static void write_reader(export_job *job, size_t features) {
  emit(
      job,
      "\ntypedef struct {\n  uint8_t inputs[%1$zu];\n} reading;\n\n"
      "static void encode(reading *now, const dendra_model_value *row) {\n"
      "  stairs_encode(features, %1$zu, rises, codes, row, now->inputs);\n}\n\n"
      "static bool read_row(reading *now, const dendra_model_value *row) {\n"
      "  bool admitted = true;\n  encode(now, row);\n"
      "  for (size_t f = 0; f < %1$zu; f++)\n"
      "    if (!guard_admits(&now->inputs[f], guards[f].lowest, guards[f].highest, stand_ins[f]))\n"
      "      admitted = false;\n  return admitted;\n}\n\n"
      "// The threshold may have moved from the neuron's.\n"
      "static int32_t next_total(reading *now, size_t n) {\n"
      "  return learn_score(&learner, &classes[n], now->inputs) + neurons[n].threshold;\n}\n",
      features);
}

void c_write_learner(export_job *job, shipped_set *shipped) {
  write_open_staircases(job, shipped);
  shipped_write_c(job, shipped, "dendrite.c");
  shipped_write_c(job, shipped, "learn_seat.c");
  shipped_write_c(job, shipped, "learn.c");
  shipped_write_c(job, shipped, "learn_bytes.c");
  write_boxes(job, job->learner);
  write_layout(job, job->learner);
  write_state(job, job->learner);
  write_reader(job, job->model->feature_count);
  emit(job, "\nint dendra_model_enrol(const char *name) { return learn_enrol(&learner, name); }\n"
            "void dendra_model_forget(int number) { learn_forget(&learner, (size_t)number); }\n"
            "int dendra_model_save(uint8_t *bytes) { return learn_save(&learner, bytes); }\n\n"
            "bool dendra_model_restore(const uint8_t *bytes, size_t size) {\n"
            "  return learn_restore(&learner, bytes, size);\n}\n\n"
            "bool dendra_model_teach(int number, const dendra_model_value *row) {\n"
            "  reading now;\n  encode(&now, row);\n"
            "  return learn_teach(&learner, (size_t)number, now.inputs);\n}\n\n"
            "const char *dendra_model_class_name(int number) {\n"
            "  size_t c = (size_t)number;\n"
            "  if (!learn_uses(&learner, c)) return NULL;\n"
            "  return c < learner.trained_count ? dendra_model_classes[c] : seats[c - "
            "learner.trained_count].name;\n}\n");
}
