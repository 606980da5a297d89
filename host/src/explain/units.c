#include "explain/units.h"

#include <math.h>

double units_code_start(const model_feature *feature, int code) {
  if (code <= feature->first_code) return -INFINITY;
  size_t cut = (size_t)(code - feature->first_code - 1);
  return cut < feature->cut_count ? feature->cuts[cut] : INFINITY;
}

double units_step(const model_feature *feature) {
  size_t first = feature->cut_count / 4, last = feature->cut_count - 1 - first;
  if (feature->cut_count < 2) return 1;
  double step = (feature->cuts[last] - feature->cuts[first]) / (double)(last - first);
  return isfinite(step) && step > 0 ? step : 1;
}

code_range pair_inside(const model_neuron *neuron, const model_dendrite *dendrite,
                       model_pair pair) {
  int inward = 0;
  if (!neuron->votes) {
    int least_firing = neuron->threshold + neuron->strict;
    inward = dendrite_admits(neuron, dendrite) ? least_firing : 1 - least_firing;
  }
  return (code_range){pair.lo == NO_LO ? NO_LO : pair.lo + inward,
                      pair.hi == NO_HI ? NO_HI : pair.hi - inward};
}
