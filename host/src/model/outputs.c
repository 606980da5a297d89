// From integer scores to memberships, probabilities and estimates.
#include <math.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"

void dendra_probabilities(const dendra_model *model, const int32_t *scores, size_t count,
                          double *out) {
  size_t classes = model->class_count;
  for (size_t row = 0; row < count; row++, scores += classes, out += classes) {
    double best = scores[0], sum = 0;
    for (size_t c = 1; c < classes; c++) best = MAX(best, scores[c]);
    for (size_t c = 0; c < classes; c++)
      sum += out[c] = exp((scores[c] - best) * model->softmax_scale);
    for (size_t c = 0; c < classes; c++) out[c] /= sum;
  }
}

dendra_status dendra_memberships(const dendra_model *model, const dendra_answer *answers,
                                 const int32_t *scores, size_t count, double *out,
                                 dendra_error *err) {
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

void dendra_familiarities(const dendra_model *model, const dendra_answer *answers, size_t count,
                          double *out) {
  // Only the guard rejects a row that fires. It then goes below any score that could be accepted.
  bool always_fires = model->engine == DENDRA_ENGINE_TREE || model->output == DENDRA_OUTPUT_NUMBER;
  double floor = always_fires ? INT32_MIN : -1.0 - MAX(model->neurons->threshold, 0);
  for (size_t row = 0; row < count; row++) {
    bool stopped = !answers[row].accepted && (always_fires || answers[row].score >= 0);
    out[row] = stopped ? floor : answers[row].score;
  }
}
