#include "format/typed/steps.h"

#include <float.h>
#include <math.h>

#include "support/error.h"

// Finds the end of the run that starts at `next`, and the first weight that it states.
static void begin_run(step_reader *reader) {
  const dendra_neuron *neuron = reader->neuron;
  reader->weight = 0;
  do {
    if (reader->weight == 0) reader->weight = neuron->dendrites[reader->end].weight;
  } while (++reader->end < neuron->dendrite_count && neuron->dendrites[reader->end].join_max);
}

dendra_status steps_check(const dendra_neuron *neuron, size_t index, dendra_error *err) {
  for (step_reader run = {.neuron = neuron}; run.next < neuron->dendrite_count; run.next++) {
    if (run.next == run.end) begin_run(&run);
    double weight = neuron->dendrites[run.next].weight;
    const char *fault = NULL;
    if (!isfinite(weight)) fault = "the weight is no number";
    else if (weight != 0 && !neuron->votes) fault = "a weight needs \"soma\": \"vote\"";
    else if (weight != 0 && weight != run.weight)
      fault = "dendrites that are joined by max cast one weight, and these state two";
    if (fault)
      return fail(err, DENDRA_EFORMAT, "neurons[%zu].dendrites[%zu]: %s", index, run.next, fault);
  }
  return DENDRA_OK;
}

neuron_votes steps_survey(const dendra_neuron *neuron) {
  neuron_votes found = {0};
  for (step_reader run = {.neuron = neuron}; run.end < neuron->dendrite_count;) {
    begin_run(&run);
    *(run.weight != 0 ? &found.steps : &found.margins) = true;
  }
  return found;
}

double steps_heaviest(const dendra_network *network) {
  double heaviest = 0;
  for (size_t n = 0; n < network->neuron_count; n++)
    for (size_t k = 0; k < network->neurons[n].dendrite_count; k++)
      heaviest = fmax(heaviest, fabs(network->neurons[n].dendrites[k].weight));
  return heaviest;
}

static bool makes_whole(const dendra_network *network, double unit) {
  for (size_t n = 0; n < network->neuron_count; n++)
    for (size_t k = 0; k < network->neurons[n].dendrite_count; k++) {
      double steps = network->neurons[n].dendrites[k].weight * unit;
      if (fabs(steps - round(steps)) > STEPS_SLACK * fabs(steps)) return false;
    }
  return true;
}

// Whole units come first, so that whole weights keep their values as scores.
double steps_exact_unit(const dendra_network *network) {
  double heaviest = steps_heaviest(network);
  for (int unit = 1; unit <= WEIGHT_MAX && unit * heaviest <= WEIGHT_MAX; unit++)
    if (makes_whole(network, unit)) return unit;
  int steps = 1;
  while (steps < WEIGHT_MAX && !makes_whole(network, steps / heaviest)) steps++;
  return fmin(steps / heaviest, DBL_MAX);
}

model_dendrite steps_next(step_reader *reader, double unit) {
  bool begins = reader->next == reader->end;
  if (begins) begin_run(reader);
  const dendra_dendrite *dendrite = &reader->neuron->dendrites[reader->next++];
  model_dendrite coded = {.inhibitory = dendrite->inhibitory, .join_max = dendrite->join_max};
  if (reader->weight == 0) return coded;
  coded.join_max = !begins;
  coded.weight = (int16_t)copysign(fmax(round(fabs(reader->weight) * unit), 1), reader->weight);
  return coded;
}
