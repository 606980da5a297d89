// From integer scores to memberships, probabilities and estimates.
#include <sys/param.h>

#include "model/probabilities_simd.h"
#include "model/reference.h"
#include "support/error.h"

// A forest's probabilities are its shares of the votes.
static void share_votes(double scale, const int32_t *scores, size_t classes, double *out) {
  double mean = 0, sum = 0;
  for (size_t c = 0; c < classes; c++) mean += scores[c];
  mean /= (double)classes;
  for (size_t c = 0; c < classes; c++)
    sum += out[c] = MAX(0, 1 / (double)classes + scale * (scores[c] - mean));
  for (size_t c = 0; c < classes; c++) out[c] /= sum;
}

void dendra_probabilities(const dendra_model *model, const int32_t *scores, size_t count,
                          double *out) {
  size_t classes = model->class_count;
  if (!model->linear_probabilities) {
    SIMD_PICK(softmax_rows)(model->softmax_scale, scores, count, classes, out);
    return;
  }
  for (size_t row = 0; row < count; row++)
    share_votes(model->softmax_scale, scores + row * classes, classes, out + row * classes);
}

dendra_status dendra_memberships(const dendra_model *model, const dendra_answer *answers,
                                 const int32_t *scores, size_t count, double *out,
                                 dendra_error *err) {
  if (model->output == DENDRA_OUTPUT_NUMBER)
    return fail(err, DENDRA_EINVAL, "this model predicts a number, so it has no memberships");
  if (!model_has_memberships(model))
    return fail(err, DENDRA_EINVAL,
                "this model has no memberships: its bounds and alphas fit no 8-bit grid, so only "
                "the sign of a score has meaning");
  if (model->engine == DENDRA_ENGINE_TREE) {
    dendra_probabilities(model, scores, count, out);
    return DENDRA_OK;
  }
  size_t classes = model->class_count;
  for (size_t row = 0; row < count; row++, scores += classes, out += classes) {
    // A row that fires and is still rejected was stopped by the guard, and belongs to nothing.
    bool stopped = !answers[row].accepted && reference_answer(model, scores).accepted;
    for (size_t c = 0; c < classes; c++)
      out[c] = stopped ? 0 : MIN(MAX(1 + scores[c] / model->fuzzy_unit, 0), 1);
  }
  return DENDRA_OK;
}

void dendra_estimates(const dendra_model *model, const dendra_answer *answers, size_t count,
                      double *out) {
  for (size_t row = 0; row < count; row++)
    out[row] = model->estimate_offset + model->estimate_unit * answers[row].score;
}

// Below any score that could be accepted, and below that of a row that gets no vote at all.
static double stopped_familiarity(const dendra_model *model) {
  if (model->engine == DENDRA_ENGINE_TREE) return INT16_MIN - 1;
  int32_t highest = 0;
  for (size_t n = 0; n < model->neuron_count; n++)
    highest = MAX(highest, model->neurons[n].threshold);
  return -1.0 - highest;
}

// Only the guard rejects a row that fires. A strict neuron rejects 0, which then counts as less.
static double class_familiarity(const dendra_model *model, dendra_answer answer, double stopped) {
  if (answer.accepted) return answer.score;
  const model_neuron *nearest = &model->neurons[model->class_neurons[answer.nearest]];
  return reference_fires(nearest, answer.score) ? stopped : MIN(answer.score, -0.5);
}

void dendra_familiarities(const dendra_model *model, const dendra_answer *answers, size_t count,
                          double *out) {
  double stopped = stopped_familiarity(model);
  for (size_t row = 0; row < count; row++) switch (model->output) {
    case DENDRA_OUTPUT_CLASS: out[row] = class_familiarity(model, answers[row], stopped); break;
    case DENDRA_OUTPUT_NUMBER: out[row] = answers[row].accepted ? 0 : -1; // its score is no measure
    }
}
