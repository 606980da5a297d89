// Cuts the netlist into stages of equal depth. A gate works in the first clock that its level
// allows, and registers carry its value to the last stage that reads it.
#include <stdlib.h>
#include <sys/param.h>

#include "export/logic/logic.h"

enum { USUAL_LEVELS = 3 }; // in a stage

static void read_in(const netlist *net, logic_pipeline *self, uint32_t node, uint32_t stage) {
  node_timing *timing = &self->nodes[node];
  uint64_t level = net->nodes[node].level;
  timing->stage = MAX(1, (uint32_t)howmany(level * self->stages, self->levels));
  timing->delay = MAX(timing->delay, stage - timing->stage);
}

bool logic_make_pipeline(const logic_design *design, logic_pipeline *out) {
  const netlist *net = &design->net;
  *out = (logic_pipeline){.nodes = calloc(net->count, sizeof *out->nodes), .levels = 1};
  if (!out->nodes) return false;
  const net_signal *answer = design->answer.bits;
  for (size_t b = 0; b < NUMBER_BITS; b++)
    out->levels = MAX(out->levels, net_at(net, answer[b])->level);
  out->stages = design->job->options.stages;
  if (!out->stages) out->stages = howmany(out->levels, USUAL_LEVELS);

  for (size_t b = 0; b < NUMBER_BITS; b++)
    if (answer[b] > NET_TRUE) read_in(net, out, answer[b] / 2, out->stages);
  for (size_t n = net->count; n-- > 0;) {
    if (!out->nodes[n].stage || net->nodes[n].operation != NET_GATE) continue;
    const net_node *expression = net_at(net, net->nodes[n].operands[0]);
    for (size_t l = 0; l < expression->leaf_count; l++)
      read_in(net, out, expression->leaves[l], out->nodes[n].stage);
  }
  for (size_t n = 0; n < net->count; n++) {
    if (out->nodes[n].stage && net->nodes[n].operation == NET_GATE)
      out->nodes[n].number = (uint32_t)++out->gates;
    out->registers += out->nodes[n].delay;
  }
  return true;
}
