// Moves a trained model's thresholds, all by one amount, so its nearest classes stay as they are.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/grow.h"
#include "support/order.h"
#include "support/rows.h"

typedef struct {
  const dendra_model *model;
  const dendra_monitor *monitor;
  uint8_t *inputs;
  int32_t *scores;
  int32_t *leads; // of each row that passes the guard: how far its score is past firing
  size_t count, room;
  size_t guarded, strangers; // rows that the guard rejects, and rows of no known class
} calibration;

static dendra_status check_model(const dendra_model *model, dendra_error *err) {
  const char *fault = NULL;
  if (model->engine == DENDRA_ENGINE_TREE) fault = "Bell's trees reject by the guard alone";
  else if (model->output == DENDRA_OUTPUT_NUMBER) fault = "it predicts a number";
  else if (model->linear_probabilities) fault = "its scores are a forest's probabilities";
  else if (!model->step_count && !model_has_memberships(model))
    fault = "only the sign of its scores has meaning";
  if (!fault) return DENDRA_OK;
  return fail(err, DENDRA_EINVAL, "this model has no threshold to calibrate: %s", fault);
}

static bool is_stranger(const dendra_model *model, const char *label) {
  for (size_t c = 0; label && c < model->class_count; c++)
    if (!strcmp(label, dendra_model_class_name(model, c))) return false;
  return label && model->class_count > 1;
}

static dendra_status add_row(calibration *self, const dendra_rows *rows, size_t row,
                             dendra_error *err) {
  const dendra_model *model = self->model;
  reference_encode(model, rows, row, self->inputs);
  if (!reference_guard(model, self->inputs)) {
    self->guarded++;
    return DENDRA_OK;
  }
  if (!GROW(self->leads, self->room, self->count + 1)) return fail_memory(err);
  reference_scores(model, self->inputs, self->scores);
  dendra_answer answer = reference_answer(model, self->scores);
  const model_neuron *nearest = &model->neurons[model->class_neurons[answer.nearest]];
  self->leads[self->count++] = answer.score - soma_least_firing(nearest->soma, nearest->strict);
  return DENDRA_OK;
}

static dendra_status add_rows(calibration *self, dendra_reader *reader, dendra_error *err) {
  for (;;) {
    dendra_batch batch;
    TRY(dendra_reader_next(reader, &batch, err));
    if (!batch.rows.count) return DENDRA_OK;
    TRY(model_check_rows(self->model, &batch.rows, err));
    dendra_rows rows = rows_slice(&batch.rows, 0, batch.rows.count);
    for (size_t row = 0; row < rows.count; row++) {
      if (batch.labels && is_stranger(self->model, batch.labels[row])) self->strangers++;
      else TRY(add_row(self, &rows, row, err));
    }
    TRY(monitor_progress(self->monitor, 0, err));
  }
}

// On average, a share of k / (rows + 1) of new rows falls below the kth least of these. What the
// guard rejects counts towards that share.
static int32_t choose_shift(calibration *self, double reject) {
  size_t rows = self->count + self->guarded, allowed = (size_t)(reject * (double)(rows + 1));
  if (self->guarded > allowed)
    monitor_note(self->monitor,
                 "the guard alone rejects %zu of the %zu rows, and no threshold changes that; if "
                 "they are ordinary, train on them too",
                 self->guarded, rows);
  else if (!allowed && reject > 0)
    monitor_note(self->monitor,
                 "%zu rows cannot show a rate below %.2g, so about that share of new ones will be "
                 "rejected; give %.0f or more",
                 rows, 1 / (double)(rows + 1), ceil(1 / reject));
  qsort(self->leads, self->count, sizeof *self->leads, by_int32);
  return self->leads[allowed > self->guarded ? allowed - self->guarded - 1 : 0];
}

// A trained vote's membership falls to 0 with its total, so its unit follows the threshold.
static dendra_status copy_shifted(const dendra_model *model, int32_t shift, dendra_model **out,
                                  dendra_error *err) {
  TRY(model_copy_features(model, out, err));
  const model_neuron *first = &model->neurons[model->class_neurons[0]];
  if (first->soma == SOMA_VOTE && model->fuzzy_unit == MAX(first->threshold, 1))
    (*out)->fuzzy_unit = MAX(first->threshold + shift, 1);
  for (size_t n = 0; n < model->neuron_count; n++) {
    model_neuron neuron = model->neurons[n];
    if (!neuron.hidden) neuron.threshold += shift;
    TRY(model_copy_neuron(model, neuron, *out, err));
  }
  return model_finish(*out, err);
}

static dendra_status calibrate(calibration *self, dendra_reader *reader, double reject,
                               dendra_model **out, dendra_error *err) {
  if (!self->inputs || !self->scores) return fail_memory(err);
  TRY(add_rows(self, reader, err));
  if (self->strangers)
    monitor_note(self->monitor, "rows skipped for a label that the model does not know: %zu",
                 self->strangers);
  if (!self->count)
    return fail(err, DENDRA_EFORMAT, "%s",
                self->guarded ? "the guard rejects every row, so none can set the threshold"
                              : "there is no row to set the threshold by");
  return copy_shifted(self->model, choose_shift(self, reject), out, err);
}

dendra_status dendra_calibrate(const dendra_model *model, dendra_reader *reader, double reject,
                               const dendra_monitor *monitor, dendra_model **out,
                               dendra_error *err) {
  *out = NULL;
  if (!model || !reader || !(reject >= 0 && reject < 1))
    return fail(err, DENDRA_EINVAL,
                "calibration needs a model, a reader, and a reject rate from 0 to below 1");
  TRY(check_model(model, err));
  calibration self = {.model = model,
                      .monitor = monitor ? monitor : &(dendra_monitor){0},
                      .inputs = malloc(model_input_count(model)),
                      .scores = calloc(model->class_count, sizeof *self.scores)};
  dendra_status status = calibrate(&self, reader, reject, out, err);
  free(self.inputs);
  free(self.scores);
  free(self.leads);
  if (status == DENDRA_OK) return status;
  dendra_model_free(*out);
  *out = NULL;
  return status;
}
