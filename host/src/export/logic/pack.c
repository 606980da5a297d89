// The AND or the OR of many signals, in few gates and few levels. Level by level, the signals that
// are ready are packed into gates, the widest together with the narrowest. What is left at the end
// stays open.
#include <stdlib.h>

#include "export/logic/netlist.h"

typedef struct {
  const netlist *net;
  uint32_t level;
} packing;

static bool is_ready(const packing *now, net_signal signal) {
  return net_at(now->net, signal)->level <= now->level;
}

static int ready_and_wide_first(const void *first, const void *second, void *context) {
  const packing *now = context;
  net_signal a = *(const net_signal *)first, b = *(const net_signal *)second;
  int order = is_ready(now, b) - is_ready(now, a);
  if (!order) order = net_at(now->net, b)->leaf_count - net_at(now->net, a)->leaf_count;
  return order ? order : (a > b) - (a < b);
}

// Turns the first signals into bins, and counts those.
static size_t fill_bins(netlist *net, net_signal *signals, size_t count) {
  size_t bins = 0;
  for (size_t wide = 0, narrow = count; wide < narrow;) {
    net_signal bin = signals[wide++];
    while (wide < narrow && net_fit(net, (net_signal[]){bin, signals[narrow - 1]}, 2))
      bin = net_and(net, bin, signals[--narrow]);
    signals[bins++] = bin;
  }
  return bins;
}

// Returns how many signals are left.
static size_t pack_level(netlist *net, net_signal *signals, size_t count, uint32_t level) {
  packing now = {net, level};
  qsort_r(signals, count, sizeof *signals, ready_and_wide_first, &now);
  size_t ready = 0, fillers = 0;
  while (ready < count && is_ready(&now, signals[ready])) ready++;
  size_t bins = fill_bins(net, signals, ready), kept = bins;
  for (size_t later = ready; later < count; later++) {
    fillers += net_at(net, signals[later])->leaf_count != GATE_INPUTS - 1;
    signals[kept++] = signals[later];
  }
  // A bin with room to spare waits if something will come to fill it. The last one stays open.
  qsort_r(signals, bins, sizeof *signals, ready_and_wide_first, &now);
  for (size_t b = 0; b < bins && kept > 1; b++, fillers++) {
    if (net_at(net, signals[b])->leaf_count < GATE_INPUTS && bins - b <= fillers + 1) break;
    signals[b] = net_gate(net, signals[b]);
  }
  return kept;
}

net_signal net_all(netlist *net, net_signal *signals, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (signals[i] == NET_FALSE) return NET_FALSE;
  for (uint32_t level = 0; count > 1; level++) count = pack_level(net, signals, count, level);
  return count ? signals[0] : NET_TRUE;
}

net_signal net_any(netlist *net, net_signal *signals, size_t count) {
  for (size_t i = 0; i < count; i++) signals[i] = net_not(signals[i]);
  return net_not(net_all(net, signals, count));
}
