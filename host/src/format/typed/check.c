// Finds the mistakes in a network.
#include <math.h>
#include <stdlib.h>

#include "format/typed/steps.h"
#include "format/typed/typed.h"
#include "support/error.h"
#include "support/text.h"

typedef struct {
  const dendra_network *network;
  size_t *last_reader; // by input: the last dendrite that bounds it, counting from 1
  size_t dendrites, pairs;
} checker;

const char *network_input_name(const dendra_network *network, size_t input) {
  return input < network->feature_count ? network->features[input].name
                                        : network->neurons[input - network->feature_count].name;
}

static dendra_status check_feature(const dendra_feature *feature, size_t f, dendra_error *err) {
  if (!feature->name) return fail(err, DENDRA_EINVAL, "features[%zu]: no name", f);
  if (!isfinite(feature->alpha) || feature->alpha < 0)
    return fail(err, DENDRA_EINVAL, "features[%zu]: alpha must be a positive number", f);
  return DENDRA_OK;
}

static dendra_status check_bound(checker *self, size_t n, const dendra_bound *bound,
                                 dendra_error *err) {
  const dendra_network *network = self->network;
  size_t features = network->feature_count, input = bound->input;
  if (input >= features + network->neuron_count)
    return fail(err, DENDRA_EINVAL, "there is no input %zu", input);
  const char *name = network_input_name(network, input);
  if (input >= features && (input - features >= n || !network->neurons[input - features].hidden))
    return fail(err, DENDRA_EINVAL, "\"%s\" is neither a feature nor an earlier hidden neuron",
                name);
  if (self->last_reader[input] == self->dendrites)
    return fail(err, DENDRA_EINVAL, "\"%s\" is bounded twice", name);
  self->last_reader[input] = self->dendrites;
  if (!(bound->lo < INFINITY && bound->hi > -INFINITY))
    return fail(err, DENDRA_EINVAL, "a bound on \"%s\" is no number", name);
  return DENDRA_OK;
}

static dendra_status check_dendrite(checker *self, size_t n, const dendra_dendrite *dendrite,
                                    dendra_error *err) {
  if (++self->dendrites > DENDRA_MAX_DENDRITES)
    return fail(err, DENDRA_ELIMIT, "more than %d dendrites", DENDRA_MAX_DENDRITES);
  if (dendrite->bound_count > DENDRA_MAX_PAIRS - self->pairs)
    return fail(err, DENDRA_ELIMIT, "more than %d pairs", DENDRA_MAX_PAIRS);
  self->pairs += dendrite->bound_count;
  if (dendrite->bound_count && !dendrite->bounds) return fail(err, DENDRA_EINVAL, "no bounds");
  for (size_t b = 0; b < dendrite->bound_count; b++)
    TRY(check_bound(self, n, &dendrite->bounds[b], err));
  return DENDRA_OK;
}

void error_at_dendrite(dendra_error *err, size_t neuron, size_t dendrite) {
  char place[sizeof err->message];
  text_format(place, sizeof place, "neurons[%zu].dendrites[%zu]", neuron, dendrite);
  error_prefix(err, place);
}

static dendra_status check_neuron(checker *self, size_t n, dendra_error *err) {
  const dendra_neuron *neuron = &self->network->neurons[n];
  if (!isfinite(neuron->threshold))
    return fail(err, DENDRA_EINVAL, "neurons[%zu]: the threshold is no number", n);
  if (!neuron->dendrite_count || !neuron->dendrites)
    return fail(err, DENDRA_EINVAL, "neurons[%zu]: no dendrites", n);
  for (size_t k = 0; k < neuron->dendrite_count; k++) {
    dendra_status status = check_dendrite(self, n, &neuron->dendrites[k], err);
    if (status != DENDRA_OK) error_at_dendrite(err, n, k);
    TRY(status);
  }
  return steps_check(neuron, n, err);
}

static dendra_status check_inputs(const dendra_network *network, dendra_error *err) {
  if (!network->feature_count || !network->features) return fail(err, DENDRA_EINVAL, "no features");
  if (!network->neuron_count || !network->neurons) return fail(err, DENDRA_EINVAL, "no neurons");
  if (network->feature_count > DENDRA_MAX_FEATURES)
    return fail(err, DENDRA_ELIMIT, "more than %d features", DENDRA_MAX_FEATURES);
  if (network->neuron_count > DENDRA_MAX_CLASSES)
    return fail(err, DENDRA_ELIMIT, "more than %d neurons", DENDRA_MAX_CLASSES);
  for (size_t f = 0; f < network->feature_count; f++)
    TRY(check_feature(&network->features[f], f, err));
  for (size_t n = 0; n < network->neuron_count; n++)
    if (!network->neurons[n].name) return fail(err, DENDRA_EINVAL, "neurons[%zu]: no name", n);
  return DENDRA_OK;
}

dendra_status network_check(const dendra_network *network, dendra_error *err) {
  TRY(check_inputs(network, err));
  checker self = {.network = network};
  self.last_reader =
      calloc(network->feature_count + network->neuron_count, sizeof *self.last_reader);
  dendra_status status = self.last_reader ? DENDRA_OK : fail_memory(err);
  for (size_t n = 0; status == DENDRA_OK && n < network->neuron_count; n++)
    status = check_neuron(&self, n, err);
  free(self.last_reader);
  return status;
}
