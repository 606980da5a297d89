// Chooses how many codes make one alpha. Margins on different inputs meet in one minimum, so all
// axes share the choice.
#include <float.h>
#include <math.h>

#include "format/typed/steps.h"
#include "format/typed/typed.h"
#include "support/error.h"

enum {
  LEAST_UNIT = 10, // a coarser grid gives no memberships worth having
  VOTE_SLACK = 8   // steps by which a face may be out of place under a vote with a threshold
};

// A whole unit gives round memberships, which is worth this much more error.
static const double WHOLE_UNIT_BONUS = 0.95;

typedef struct {
  axis *axes;
  size_t count;
  double best_unit, best_error; // the error is in alphas
} search;

// Returns the axis whose faces are furthest out of place.
static size_t place_all(const search *self, double unit, double *steps_wrong) {
  size_t worst = 0;
  *steps_wrong = 0;
  for (size_t input = 0; input < self->count; input++) {
    double wrong = axis_place(&self->axes[input], unit);
    if (wrong <= *steps_wrong) continue;
    *steps_wrong = wrong;
    worst = input;
  }
  return worst;
}

static void try_unit(search *self, double unit, double weight) {
  if (weight / unit >= self->best_error) return;
  double wrong;
  place_all(self, unit, &wrong);
  double error = weight * (1 + wrong) / unit;
  if (wrong >= 1 || error >= self->best_error) return;
  self->best_unit = unit;
  self->best_error = error;
}

// Tries the whole units, and those that put both ends of the widest axis on the grid.
static void try_units(search *self, double span, double reach) {
  double finest = GRID_STEPS / (span + 2 * reach);
  for (int unit = (int)finest; unit >= LEAST_UNIT; unit--) try_unit(self, unit, WHOLE_UNIT_BONUS);
  for (int steps = (int)(finest * span); steps > 0 && steps >= LEAST_UNIT * span; steps--)
    try_unit(self, steps / span, 1);
}

// Step votes beside margins must stay whole, and within WEIGHT_MAX.
static void try_step_units(search *self, double span, double reach, double step_unit, double most) {
  double finest = fmin(GRID_STEPS / (span + 2 * reach), most);
  for (int k = (int)(finest / step_unit); k > 0 && k * step_unit >= LEAST_UNIT; k--)
    try_unit(self, k * step_unit, 1);
}

// How far past the outer faces a dendrite's vote can still grow, in alphas.
static double vote_reach(const dendra_dendrite *dendrite, const axis *axes) {
  if (dendrite->inhibitory || !dendrite->bound_count) return INFINITY;
  bool open = false;
  double depth = INFINITY;
  for (size_t b = 0; b < dendrite->bound_count; b++) {
    const dendra_bound *bound = &dendrite->bounds[b];
    open |= isinf(bound->lo) || isinf(bound->hi);
    depth = fmin(depth, (bound->hi - bound->lo) / 2 / axes[bound->input].alpha);
  }
  return open ? depth : 0;
}

static bool counts_votes(const dendra_neuron *neuron) {
  neuron_votes found = steps_survey(neuron);
  return neuron->votes && found.margins && (neuron->threshold != 0 || found.steps);
}

// The same for all votes, which need not grow past their neurons' thresholds.
static double network_reach(const dendra_network *network, const axis *axes) {
  double reach = 0;
  for (size_t n = 0; n < network->neuron_count; n++) {
    const dendra_neuron *neuron = &network->neurons[n];
    if (!counts_votes(neuron)) continue;
    double needed = fabs(neuron->threshold);
    for (size_t k = 0; k < neuron->dendrite_count; k++)
      needed -= fmin(neuron->dendrites[k].weight, 0);
    for (size_t k = 0; k < neuron->dendrite_count; k++)
      if (neuron->dendrites[k].weight == 0)
        reach = fmax(reach, fmin(needed, vote_reach(&neuron->dendrites[k], axes)));
  }
  return reach;
}

// With no linear grid, codes still follow distances as well as they can, for the nearest class.
static dendra_status place_in_order(const dendra_network *network, const search *self, double unit,
                                    dendra_error *err) {
  double wrong;
  size_t worst = place_all(self, unit, &wrong);
  for (size_t n = 0; wrong > VOTE_SLACK && n < network->neuron_count; n++)
    if (counts_votes(&network->neurons[n]))
      return fail(err, DENDRA_ELIMIT,
                  "neurons[%zu]: a vote with a threshold needs a linear grid, and the bounds on "
                  "\"%s\" lie too close together for 8 bits",
                  n, network_input_name(network, worst));
  return DENDRA_OK;
}

dendra_status grid_choose(const dendra_network *network, axis *axes, grid *out, dendra_error *err) {
  search self = {
      .axes = axes, .count = network->feature_count + network->neuron_count, .best_error = DBL_MAX};
  double span = 0, reach = network_reach(network, axes);
  for (size_t input = 0; input < self.count; input++) span = fmax(span, axis_span(&axes[input]));

  *out = (grid){.step_unit = steps_exact_unit(network)};
  size_t first_mixed = SIZE_MAX;
  for (size_t n = network->neuron_count; n-- > 0;) {
    neuron_votes found = steps_survey(&network->neurons[n]);
    out->has_margin_class |= found.margins && !network->neurons[n].hidden;
    if (found.margins && found.steps) first_mixed = n;
  }
  double heaviest = steps_heaviest(network);
  if (heaviest == 0) try_units(&self, span, 1 + reach);
  else try_step_units(&self, span, 1 + reach, out->step_unit, WEIGHT_MAX / heaviest);
  out->unit = self.best_unit;
  out->linear = self.best_unit > 0;
  if (!out->linear && first_mixed != SIZE_MAX)
    return fail(err, DENDRA_ELIMIT,
                "neurons[%zu]: step votes beside margin votes need a linear grid, and these bounds "
                "and weights fit none of 8 bits; try a larger alpha",
                first_mixed);
  if (!out->linear) {
    double border = fmax(span / 8, reach);
    out->unit = fmin(fmax(GRID_STEPS / (span + 2 * border), DBL_MIN), DBL_MAX);
  }
  return place_in_order(network, &self, out->unit, err);
}
