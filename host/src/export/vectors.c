// Rows for checking a design, with the reference's answers. Random rows would nearly all be
// rejected, so most lie inside a dendrite's box; the last few are far out.
#include <stdlib.h>
#include <sys/param.h>

#include "export/export.h"
#include "model/reference.h"
#include "support/error.h"
#include "support/random.h"

enum { FAR_OUT_VECTORS = 4 };

// An input whose code lies in lo..hi, or as near to it as the feature's steps allow.
static int32_t value_within(const export_job *job, size_t feature, int lo, int hi,
                            random_source *random) {
  const model_feature *about = &job->model->features[feature];
  lo = MAX(lo, about->lowest);
  hi = MAX(lo, MIN(hi, about->highest));
  int margin = (hi - lo) / 3;
  int wanted = lo + margin + (int)random_below(random, (size_t)(hi - lo - 2 * margin) + 1);

  staircase stairs;
  export_staircase(about, job->input, &stairs);
  size_t best = 0;
  for (size_t s = 1; s < stairs.count; s++)
    if (abs(stairs.steps[s].code - wanted) < abs(stairs.steps[best].code - wanted)) best = s;
  return stairs.steps[best].value;
}

static void make_values(const export_job *job, size_t vector, int32_t *values) {
  const dendra_model *model = job->model;
  random_source random = {vector};
  for (size_t f = 0; f < model->feature_count; f++)
    values[f] = value_within(job, f, 0, CODE_MAX, &random);

  if (model->dendrite_count) {
    model_dendrite box = model->dendrites[vector * model->dendrite_count / EXPORT_VECTORS];
    for (size_t p = 0; p < box.pair_count; p++) {
      model_pair pair = model->pairs[box.first_pair + p];
      values[pair.input] = value_within(job, pair.input, pair.lo, pair.hi, &random);
    }
  }
  if (vector >= EXPORT_VECTORS - FAR_OUT_VECTORS) {
    input_range range = export_input_range(job->input);
    values[random_below(&random, model->feature_count)] = vector % 2 ? range.least : range.most;
  }
}

// Without its encoder the core has no guard.
static dendra_answer core_answer(const export_job *job, const int32_t *values, uint8_t *codes) {
  const dendra_model *model = job->model;
  bool raw = job->input != DENDRA_INPUT_CODES;
  for (size_t f = 0; f < model->feature_count; f++)
    codes[f] = raw ? reference_code(&model->features[f], values[f]) : (uint8_t)values[f];
  int32_t scores[DENDRA_MAX_CLASSES];
  reference_scores(model, codes, scores);
  dendra_answer answer = reference_answer(model, scores);
  if (raw && !reference_guard(model, codes)) answer.accepted = false;
  return answer;
}

dendra_status export_make_vectors(export_job *job, dendra_error *err) {
  job->rows = calloc(EXPORT_VECTORS * job->row_size, sizeof *job->rows);
  job->answers = calloc(EXPORT_VECTORS, job->answer_size);
  int32_t *values = calloc(job->model->feature_count, sizeof *values);
  uint8_t *codes = malloc(model_input_count(job->model));
  bool allocated = job->rows && job->answers && values && codes;

  for (size_t v = 0; allocated && v < EXPORT_VECTORS; v++) {
    make_values(job, v, values);
    for (size_t position = 0; position < job->row_size; position++)
      job->rows[v * job->row_size + position] = values[export_row_feature(job, position)];
    engine_write_winner(core_answer(job, values, codes), job->answers + v * job->answer_size);
  }
  free(values);
  free(codes);
  return allocated ? DENDRA_OK : fail_memory(err);
}
