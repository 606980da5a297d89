#include "format/typed/steps.h"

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
