// dendra_model_build: gathers the faces, lays them on a grid, and writes the integer model.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "format/typed/steps.h"
#include "format/typed/typed.h"
#include "model/reference.h"
#include "support/error.h"

typedef struct {
  const dendra_network *network;
  axis *axes; // by input
  grid grid;
  dendra_model *model;
} builder;

// Subtraction passes through min and max, so a fold's threshold is the same as moving each face
// inward by this many alphas. That keeps a threshold as exact as a bound.
static double inward_shift(const dendra_neuron *neuron, const dendra_dendrite *dendrite) {
  if (neuron->votes) return 0;
  return neuron->inhibitory == dendrite->inhibitory ? neuron->threshold : -neuron->threshold;
}

static dendra_status gather_bound(axis *line, const dendra_bound *bound, double shift,
                                  dendra_error *err) {
  if (isfinite(bound->lo)) TRY(axis_add(line, face_at(line, bound->lo, shift), err));
  if (isfinite(bound->hi)) TRY(axis_add(line, face_at(line, bound->hi, -shift), err));
  return DENDRA_OK;
}

static dendra_status gather_faces(builder *self, size_t n, dendra_error *err) {
  const dendra_neuron *neuron = &self->network->neurons[n];
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const dendra_dendrite *dendrite = &neuron->dendrites[k];
    for (size_t b = 0; b < dendrite->bound_count; b++) {
      const dendra_bound *bound = &dendrite->bounds[b];
      dendra_status status =
          gather_bound(&self->axes[bound->input], bound, inward_shift(neuron, dendrite), err);
      if (status == DENDRA_OK) continue;
      error_prefix(err, network_input_name(self->network, bound->input));
      error_at_dendrite(err, n, k);
      return status;
    }
  }
  return DENDRA_OK;
}

static dendra_status add_dendrite(builder *self, const dendra_dendrite *dendrite,
                                  model_dendrite coded, double shift, dendra_error *err) {
  TRY(model_add_dendrite(self->model, coded, err));
  for (size_t b = 0; b < dendrite->bound_count; b++) {
    const dendra_bound *bound = &dendrite->bounds[b];
    const axis *line = &self->axes[bound->input];
    model_pair pair = {.input = (uint16_t)bound->input, .lo = NO_LO, .hi = NO_HI};
    if (isfinite(bound->lo)) pair.lo = (int16_t)axis_code(line, face_at(line, bound->lo, shift));
    if (isfinite(bound->hi)) pair.hi = (int16_t)axis_code(line, face_at(line, bound->hi, -shift));
    TRY(model_add_pair(self->model, pair, err));
  }
  return DENDRA_OK;
}

// In whole steps, and zero only if it was zero.
static int32_t vote_threshold(double threshold, double unit) {
  if (threshold == 0) return 0;
  double steps = fmin(fmax(round(fabs(threshold) * unit), 1), THRESHOLD_MAX);
  return (int32_t)copysign(steps, threshold);
}

// Step votes give whole totals, so rounding toward the limiter's side keeps which of them fire.
static int32_t step_threshold(const dendra_neuron *neuron, double unit) {
  double steps = neuron->threshold * unit, slack = STEPS_SLACK * fabs(steps);
  steps = neuron->strict ? floor(steps + slack) : ceil(steps - slack);
  return (int32_t)fmin(fmax(steps, -THRESHOLD_MAX), THRESHOLD_MAX);
}

// The steps in a score of 1, or 0 when only a score's sign has meaning.
static double score_unit(const grid *chosen) {
  return !chosen->has_margin_class ? chosen->step_unit : chosen->linear ? chosen->unit : 0;
}

// A hidden neuron's output is an input like any other, which only ever holds 0 or 1.
static dendra_status code_outputs(const axis *line, double unit, model_neuron *coded,
                                  dendra_error *err) {
  model_feature output = {0};
  TRY(axis_cut(line, unit, &output, err));
  coded->off_code = reference_code(&output, 0);
  coded->on_code = reference_code(&output, 1);
  free(output.cuts);
  return DENDRA_OK;
}

static dendra_status add_neuron(builder *self, size_t n, dendra_error *err) {
  const dendra_neuron *neuron = &self->network->neurons[n];
  model_neuron coded = {.inhibitory = neuron->inhibitory,
                        .soma = neuron->votes ? SOMA_VOTE : SOMA_FOLD,
                        .strict = neuron->strict,
                        .hidden = neuron->hidden};
  double unit = self->grid.unit;
  if (!steps_survey(neuron).margins) {
    unit = score_unit(&self->grid) > 0 ? score_unit(&self->grid) : self->grid.step_unit;
    coded.threshold = step_threshold(neuron, unit);
  } else if (neuron->votes) {
    coded.threshold = vote_threshold(neuron->threshold, unit);
  }
  if (neuron->hidden)
    TRY(code_outputs(&self->axes[self->network->feature_count + n], self->grid.unit, &coded, err));
  TRY(model_add_neuron(self->model, neuron->name, coded, err));
  step_reader steps = {.neuron = neuron};
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    const dendra_dendrite *dendrite = &neuron->dendrites[k];
    TRY(add_dendrite(self, dendrite, steps_next(&steps, unit), inward_shift(neuron, dendrite),
                     err));
  }
  return DENDRA_OK;
}

static dendra_status compile(builder *self, dendra_error *err) {
  const dendra_network *network = self->network;
  for (size_t input = 0; input < network->feature_count + network->neuron_count; input++) {
    double alpha = input < network->feature_count ? network->features[input].alpha : 0;
    self->axes[input].alpha = alpha > 0 ? alpha : 1;
  }
  for (size_t n = 0; n < network->neuron_count; n++) TRY(gather_faces(self, n, err));
  TRY(grid_choose(network, self->axes, &self->grid, err));

  TRY(model_create("typed", network->feature_count, &self->model, err));
  self->model->fuzzy_unit = score_unit(&self->grid);
  if (self->model->fuzzy_unit > 0) self->model->softmax_scale = 1 / self->model->fuzzy_unit;
  for (size_t f = 0; f < network->feature_count; f++) {
    model_feature *feature = &self->model->features[f];
    feature->name = strdup(network->features[f].name);
    if (!feature->name) return fail_memory(err);
    TRY(axis_cut(&self->axes[f], self->grid.unit, feature, err));
  }
  for (size_t n = 0; n < network->neuron_count; n++) TRY(add_neuron(self, n, err));
  return model_finish(self->model, err);
}

dendra_status dendra_model_build(const dendra_network *network, dendra_model **out,
                                 dendra_error *err) {
  *out = NULL;
  TRY(network_check(network, err));
  size_t inputs = network->feature_count + network->neuron_count;
  builder self = {.network = network, .axes = calloc(inputs, sizeof *self.axes)};
  if (!self.axes) return fail_memory(err);

  dendra_status status = compile(&self, err);
  for (size_t input = 0; input < inputs; input++) free(self.axes[input].faces);
  free(self.axes);
  if (status == DENDRA_OK) *out = self.model;
  else dendra_model_free(self.model);
  return status;
}
