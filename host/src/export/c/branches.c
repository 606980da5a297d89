// A model of step votes as `if` statements. No code is computed: a test of a code becomes a
// comparison with the least integer that has it. A gap, and a value that the guard refuses, are
// first replaced by an integer that passes the same tests as their code does.
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "export/c/c.h"

// Code takes twice the flash of tables, and far longer to compile.
enum { MOST_PAIRS = 16384 };

// The least input with this code or more.
static int64_t threshold(const export_job *job, size_t feature, int code) {
  return export_takes_codes(job) ? code : export_code_start(job, feature, code);
}

// The inputs that pass the same tests as a code of a feature; none if most < least.
static integer_range alike(const export_job *job, size_t feature, int code) {
  const dendra_model *model = job->model;
  int below = 0, above = CODE_MAX + 1; // the nearest tests
  for (const model_dendrite *d = model->dendrites; d < model->dendrites + model->dendrite_count;
       d++)
    for (size_t p = d->first_pair; p < d->first_pair + d->pair_count; p++) {
      if (model->pairs[p].input != feature) continue;
      code_run run = step_run(d, model->pairs[p]);
      for (int side = 0, test = run.from; side < 2; side++, test = run.until) {
        if (test <= code) below = MAX(below, test);
        else above = MIN(above, test);
      }
    }
  return (integer_range){below ? threshold(job, feature, below) : job->range.least - 1,
                         above <= CODE_MAX ? threshold(job, feature, above) - 1
                                           : job->range.most + 1};
}

static bool can_replace(const export_job *job, size_t feature, int code) {
  integer_range inputs = alike(job, feature, code);
  return inputs.least <= inputs.most;
}

// Small constants make short instructions.
static int64_t replacement(const export_job *job, size_t feature, int code) {
  integer_range inputs = alike(job, feature, code);
  return MIN(MAX(0, inputs.least), inputs.most);
}

bool c_suits_branches(const export_job *job) {
  const dendra_model *model = job->model;
  if (model->margin_count || !model->step_count || model->class_count < model->neuron_count ||
      model->pair_count > MOST_PAIRS)
    return false;
  for (size_t f = 0; !export_takes_codes(job) && f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    if (!model->input_used[f]) continue;
    if (feature->stand_in != NO_STAND_IN && !can_replace(job, f, feature->stand_in)) return false;
    if (job->columns[feature->column].gap_is_reserved &&
        !can_replace(job, f, feature->missing_code))
      return false;
  }
  return true;
}

// ---- Reading the row ----

static void write_guard(export_job *job, size_t f, const char *opening) {
  const model_feature *feature = &job->model->features[f];
  int64_t least = threshold(job, f, feature->lowest),
          beyond = threshold(job, f, feature->highest + 1);
  if (least <= job->range.least && beyond > job->range.most) return;
  emit(job, "  %s (value < %" PRId64 " || value >= %" PRId64 ") admitted = false", opening, least,
       beyond);
  if (job->model->input_used[f] && feature->stand_in != NO_STAND_IN)
    emit(job, ", value = %" PRId64, replacement(job, f, feature->stand_in));
  emit(job, ";\n");
}

static void write_feature(export_job *job, size_t f, size_t place) {
  const model_feature *feature = &job->model->features[f];
  const export_column *column = &job->columns[feature->column];
  bool used = job->model->input_used[f];
  emit(job, "\n  value = row[%zu]; // ", place);
  emit_quoted(job, feature->name);
  emit(job, "\n");
  if (column->gap_is_reserved)
    emit(job, "  if (value == %" PRId64 ") value = %" PRId64 "; // a gap\n", column->gap.value,
         used ? replacement(job, f, feature->missing_code) : 0);
  if (!export_takes_codes(job)) write_guard(job, f, column->gap_is_reserved ? "else if" : "if");
  if (used) emit(job, "  now->x[%zu] = value;\n", f);
}

static void write_reader(export_job *job) {
  const dendra_model *model = job->model;
  emit(job,
       "\ntypedef struct {\n  int32_t x[%zu];\n} reading;\n\n"
       "static bool read_row(reading *now, const %s *row) {\n"
       "  bool admitted = true;\n  int32_t value;\n",
       model->feature_count, export_c_value_type(job));
  for (size_t e = 0; e < job->row_size; e++) {
    if (export_takes_codes(job)) write_feature(job, job->entries[e].feature, e);
    else FOR_FEATURES_OF(job, e, f) write_feature(job, f, e);
  }
  emit(job, "  (void)now, (void)value;\n  return admitted;\n}\n");
}

// ---- The votes ----

static void write_box(export_job *job, const model_dendrite *dendrite) {
  c_box box = c_sorted_box(job, dendrite);
  emit(job, "%s(", dendrite->inhibitory ? "!" : "");
  for (size_t t = 0; t < box.count; t++) {
    model_pair side = box.pairs[t];
    emit(job, "%sx[%u] %s %" PRId64, t ? " && " : "", side.input,
         side.lo == NO_LO ? "<" : ">=", threshold(job, side.input, c_tested_code(side)));
  }
  emit(job, "%s)", box.count ? "" : "true");
  free(box.pairs);
}

static void write_votes(export_job *job, const model_neuron *neuron) {
  const model_dendrite *first = job->model->dendrites + neuron->first_dendrite;
  for (const model_dendrite *d = first, *end = first + neuron->dendrite_count; d < end; d++) {
    emit(job, "%s", dendrite_continues_step(d) ? " ||\n        " : "    if (");
    write_box(job, d);
    if (d + 1 == end || !dendrite_continues_step(d + 1))
      emit(job, ")\n      total += %d;\n", d->weight);
  }
}

void c_write_branches(export_job *job) {
  write_reader(job);
  emit(job, "\nstatic int32_t next_total(const reading *now, size_t n) {\n"
            "  // Without volatile, GCC copies code to save a few tests, and more than doubles its "
            "size.\n"
            "  const volatile int32_t *x = now->x;\n  int32_t total = 0;\n  switch (n) {\n");
  for (size_t n = 0; n < job->model->neuron_count; n++) {
    emit(job, "  case %zu: // ", n);
    emit_quoted(job, job->model->neurons[n].name);
    emit(job, "\n");
    write_votes(job, &job->model->neurons[n]);
    emit(job, "    break;\n");
  }
  emit(job, "  }\n  (void)x;\n  return total;\n}\n");
}
