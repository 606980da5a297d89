#include "explain/units.h"

#include <math.h>
#include <sys/param.h>

double units_step(const model_feature *feature) {
  if (feature->span.low < feature->span.high)
    return (feature->span.high - feature->span.low) / TAU_MAX;
  size_t first = feature->cut_count / 4, last = feature->cut_count - 1 - first;
  if (feature->cut_count < 2) return 1;
  double step = (feature->cuts[last] - feature->cuts[first]) / (double)(last - first);
  return isfinite(step) && step > 0 ? step : 1;
}

code_range pair_inside(const model_neuron *neuron, const model_dendrite *dendrite,
                       model_pair pair) {
  int inward = 0;
  if (neuron->soma != SOMA_VOTE) {
    int least_firing = neuron->threshold + neuron->strict;
    inward = dendrite_admits(neuron, dendrite) ? least_firing : 1 - least_firing;
  }
  return (code_range){pair.lo == NO_LO ? NO_LO : pair.lo + inward,
                      pair.hi == NO_HI ? NO_HI : pair.hi - inward};
}

static dendra_span typed_span(const dendra_model *model, const model_feature *feature) {
  enum { FIRST_FINITE_CODE = 2 }; // below it lie a missing value and all the way to minus infinity
  int band = (int)fmin(model->fuzzy_unit, CODE_MAX);
  return (dendra_span){
      feature_code_start(feature, MAX(feature->least_bound - band, FIRST_FINITE_CODE)),
      feature_code_start(feature, MIN(feature->greatest_bound + band, CODE_MAX))};
}

// Without a stored span, a tree's training range takes all the codes and any other's the middle
// half.
dendra_span dendra_model_feature_span(const dendra_model *model, size_t feature) {
  if (feature >= model->column_count) return (dendra_span){0};
  const model_feature *map = &model->features[feature];
  if (map->category_count) return (dendra_span){0, (double)map->category_count - 1};
  if (map->span.low <= map->span.high) return map->span;
  dendra_span span = {0};
  if (model_is_typed(model)) {
    span = typed_span(model, map);
  } else if (map->cut_count && map->lowest != map->highest) {
    size_t outside = model->engine == DENDRA_ENGINE_TREE ? 0 : map->cut_count / 4;
    span = (dendra_span){map->cuts[outside], map->cuts[map->cut_count - 1 - outside]};
  }
  return isfinite(span.low) && isfinite(span.high) && span.low <= span.high ? span
                                                                            : (dendra_span){0};
}
