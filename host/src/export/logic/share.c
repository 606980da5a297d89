// Finds groups of two to four signals that several boxes have in common, and makes each a gate.
// In a tree of gates a signal costs a third of one, so a group of n in k boxes saves k (n - 1) / 3
// and costs 1. Each signal in turn gathers the companions that stand beside it most often.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/logic/logic.h"

enum { BATCH = 4096 }; // boxes that are searched together, which keeps the time linear

typedef struct {
  netlist *net;
  signal_list *holders[BATCH]; // the boxes with the signal whose turn it is
  size_t holder_count;
  uint32_t *tally; // by signal; all zero between uses
  size_t signal_limit;
} sharing;

static bool holds(const signal_list *box, net_signal signal) {
  for (size_t i = 0; i < box->count; i++)
    if (box->signals[i] == signal) return true;
  return false;
}

// Moves the boxes that hold a signal to the front, and counts them.
static size_t keep_holders(signal_list **boxes, size_t count, net_signal signal) {
  size_t kept = 0;
  for (size_t b = 0; b < count; b++) {
    signal_list *box = boxes[b];
    if (!holds(box, signal)) continue;
    boxes[b] = boxes[kept];
    boxes[kept++] = box;
  }
  return kept;
}

// The signal that is most frequent in the first holders, and that one gate can read with a group.
static net_signal best_companion(sharing *self, size_t holders, const signal_list *group) {
  net_signal best = NET_FALSE, *candidate = &group->signals[group->count];
  for (size_t b = 0; b < holders; b++)
    for (size_t i = 0; i < self->holders[b]->count; i++) {
      *candidate = self->holders[b]->signals[i];
      if (*candidate >= self->signal_limit || holds(group, *candidate)) continue;
      if (++self->tally[*candidate] > self->tally[best] &&
          net_fit(self->net, group->signals, group->count + 1))
        best = *candidate;
    }
  for (size_t b = 0; b < holders; b++)
    for (size_t i = 0; i < self->holders[b]->count; i++)
      if (self->holders[b]->signals[i] < self->signal_limit)
        self->tally[self->holders[b]->signals[i]] = 0;
  return best;
}

static void replace_group(signal_list *box, const signal_list *group, net_signal gate) {
  size_t kept = 0;
  for (size_t i = 0; i < box->count; i++)
    if (!holds(group, box->signals[i])) box->signals[kept++] = box->signals[i];
  box->signals[kept] = gate;
  box->count = kept + 1;
}

// Makes a gate of the best group around a signal, if it saves at least so many thirds of one.
static bool share_group(sharing *self, net_signal signal, size_t least_saving) {
  net_signal members[GATE_INPUTS] = {signal};
  signal_list group = {members, 1};
  size_t holders = self->holder_count, best_size = 0, best_holders = 0, best_saving = least_saving;
  while (group.count < GATE_INPUTS) {
    members[group.count] = best_companion(self, holders, &group);
    if (members[group.count] == NET_FALSE) break;
    holders = keep_holders(self->holders, holders, members[group.count++]);
    size_t saving = holders * (group.count - 1);
    if (saving < best_saving) continue;
    best_saving = saving;
    best_size = group.count;
    best_holders = holders;
  }
  if (!best_size) return false;
  group.count = best_size;
  net_signal gate = NET_TRUE;
  for (size_t i = 0; i < group.count; i++) gate = net_and(self->net, gate, members[i]);
  gate = net_gate(self->net, gate);
  for (size_t b = 0; b < best_holders; b++) replace_group(self->holders[b], &group, gate);
  self->holder_count = keep_holders(self->holders, self->holder_count, signal);
  return !self->net->out_of_memory;
}

typedef struct {
  net_signal signal;
  signal_list *box;
} occurrence;

static int by_signal(const void *first, const void *second) {
  const occurrence *a = first, *b = second;
  if (a->signal != b->signal) return a->signal < b->signal ? -1 : 1;
  return (a->box > b->box) - (a->box < b->box);
}

// The groups that save most go first, since a signal of a box can join only one.
static void share_batch(sharing *self, signal_list *boxes, size_t count, occurrence *all) {
  static const size_t least_savings[] = {24, 16, 12, 9, 8, 6, 5, 4};
  size_t total = 0;
  for (size_t b = 0; b < count; b++)
    for (size_t i = 0; i < boxes[b].count; i++)
      all[total++] = (occurrence){boxes[b].signals[i], &boxes[b]};
  qsort(all, total, sizeof *all, by_signal);
  for (size_t round = 0; round < sizeof least_savings / sizeof *least_savings; round++)
    for (size_t at = 0; at < total;) {
      net_signal signal = all[at].signal;
      for (self->holder_count = 0; at < total && all[at].signal == signal; at++)
        if (holds(all[at].box, signal)) self->holders[self->holder_count++] = all[at].box;
      while (signal != NET_FALSE && share_group(self, signal, least_savings[round])) continue;
    }
}

bool logic_share(netlist *net, signal_list *lists, size_t count) {
  size_t total = 1;
  for (size_t b = 0; b < count; b++) total += lists[b].count;
  sharing self = {.net = net, .signal_limit = 2 * net->count};
  self.tally = calloc(self.signal_limit, sizeof *self.tally);
  occurrence *all = calloc(total, sizeof *all);
  bool allocated = self.tally && all;
  for (size_t first = 0; allocated && first < count; first += BATCH)
    share_batch(&self, lists + first, MIN(BATCH, count - first), all);
  free(self.tally);
  free(all);
  return allocated;
}
