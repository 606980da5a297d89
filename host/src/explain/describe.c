// dendra_model_describe: the reverse of dendra_model_build.
#include <math.h>
#include <stdlib.h>

#include "explain/units.h"
#include "support/error.h"

typedef struct {
  dendra_network network; // first, so that its address is the description's
  dendra_feature *features;
  dendra_neuron *neurons;
  dendra_dendrite *dendrites;
  dendra_bound *bounds;
} description;

// A hidden neuron's output is 0 or 1, so its bounds lie halfway.
static dendra_bound describe_output(const model_neuron *source, code_range inside) {
  bool off = range_holds(inside, source->off_code), on = range_holds(inside, source->on_code);
  return (dendra_bound){.lo = off ? -INFINITY : on ? 0.5 : 1.5, .hi = off && !on ? 0.5 : INFINITY};
}

static double value_before(double value) {
  return isinf(value) ? value : nextafter(value, -INFINITY);
}

// A closed box's bounds are the outermost values inside it, an open one's the innermost outside.
static dendra_bound describe_values(const model_feature *feature, code_range inside, bool closed) {
  double first = feature_code_start(feature, inside.first);
  double after = feature_code_start(feature, inside.last + 1);
  if (first == INFINITY || after == -INFINITY) return (dendra_bound){.lo = 1, .hi = 0}; // no value
  return (dendra_bound){.lo = closed ? first : value_before(first),
                        .hi = closed ? value_before(after) : after};
}

// Features that cut one column share a bound on it.
static size_t add_bound(dendra_bound *bounds, size_t count, dendra_bound added, bool may_repeat) {
  for (dendra_bound *bound = bounds; may_repeat && bound < bounds + count; bound++) {
    if (bound->input != added.input) continue;
    bound->lo = fmax(bound->lo, added.lo);
    bound->hi = fmin(bound->hi, added.hi);
    return count;
  }
  bounds[count] = added;
  return count + 1;
}

static double score_unit(const dendra_model *model) {
  return model->fuzzy_unit > 0 ? model->fuzzy_unit : 1;
}

static dendra_dendrite describe_dendrite(const dendra_model *model, const model_neuron *neuron,
                                         const model_dendrite *dendrite, dendra_bound *bounds) {
  bool closed = neuron->soma == SOMA_VOTE || dendrite_admits(neuron, dendrite) != neuron->strict;
  size_t recuts = model->feature_count - model->column_count, count = 0;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = model->pairs[dendrite->first_pair + p];
    code_range inside = pair_inside(neuron, dendrite, pair);
    bool is_feature = pair.input < model->feature_count;
    dendra_bound bound =
        is_feature ? describe_values(&model->features[pair.input], inside, closed)
                   : describe_output(&model->neurons[pair.input - model->feature_count], inside);
    bound.input = is_feature ? model->features[pair.input].column : pair.input - recuts;
    count = add_bound(bounds, count, bound, recuts > 0);
  }
  return (dendra_dendrite){bounds, count, dendrite->inhibitory, dendrite->join_max,
                           dendrite->weight / score_unit(model)};
}

static void describe(const dendra_model *model, description *out) {
  double unit = score_unit(model);
  for (size_t f = 0; f < model->column_count; f++)
    out->features[f] =
        (dendra_feature){model->features[f].name, unit * units_step(&model->features[f])};
  for (size_t n = 0; n < model->neuron_count; n++) {
    const model_neuron *neuron = &model->neurons[n];
    out->neurons[n] =
        (dendra_neuron){.name = neuron->name,
                        .dendrites = out->dendrites + neuron->first_dendrite,
                        .dendrite_count = neuron->dendrite_count,
                        .inhibitory = neuron->inhibitory,
                        .votes = neuron->soma == SOMA_VOTE,
                        .strict = neuron->strict,
                        .hidden = neuron->hidden,
                        .threshold = neuron->soma == SOMA_VOTE ? neuron->threshold / unit : 0};
    for (size_t k = 0; k < neuron->dendrite_count; k++) {
      const model_dendrite *dendrite = &model->dendrites[neuron->first_dendrite + k];
      out->dendrites[neuron->first_dendrite + k] =
          describe_dendrite(model, neuron, dendrite, out->bounds + dendrite->first_pair);
    }
  }
  out->network =
      (dendra_network){out->features, model->column_count, out->neurons, model->neuron_count};
}

dendra_status dendra_model_describe(const dendra_model *model, dendra_network **out,
                                    dendra_error *err) {
  *out = NULL;
  if (model->engine == DENDRA_ENGINE_TREE)
    return fail(err, DENDRA_EINVAL, "a tree model has no boxes");
  description *self = calloc(1, sizeof *self);
  if (!self) return fail_memory(err);
  self->features = calloc(model->feature_count, sizeof *self->features);
  self->neurons = calloc(model->neuron_count, sizeof *self->neurons);
  self->dendrites = calloc(model->dendrite_count + 1, sizeof *self->dendrites);
  self->bounds = calloc(model->pair_count + 1, sizeof *self->bounds);
  if (!self->features || !self->neurons || !self->dendrites || !self->bounds) {
    dendra_network_free(&self->network);
    return fail_memory(err);
  }
  describe(model, self);
  *out = &self->network;
  return DENDRA_OK;
}

void dendra_network_free(dendra_network *network) {
  description *self = (description *)network;
  if (!self) return;
  free(self->features);
  free(self->neurons);
  free(self->dendrites);
  free(self->bounds);
  free(self);
}
