#include "export/logic/netlist.h"

#include <string.h>
#include <sys/param.h>

#include "support/grow.h"

enum { FIRST_TABLE_SIZE = 1024 };

bool netlist_create(netlist *net) {
  *net = (netlist){.table = calloc(FIRST_TABLE_SIZE, sizeof *net->table),
                   .table_size = FIRST_TABLE_SIZE};
  if (!net->table || !GROW(net->nodes, net->room, FIRST_TABLE_SIZE)) return false;
  net->nodes[net->count++] = (net_node){.operation = NET_CONSTANT};
  return true;
}

void netlist_release(netlist *net) {
  free(net->nodes);
  free(net->table);
}

// The table's slot that holds such a node, or else the empty one where it belongs.
static uint32_t *slot_of(const netlist *net, const net_node *node) {
  uint64_t hash = node->operation;
  for (size_t i = 0; i < 3; i++) hash = (hash + node->operands[i]) * 0x9E3779B97F4A7C15U;
  for (size_t at = hash >> 32;; at++) {
    uint32_t *slot = &net->table[at % net->table_size];
    const net_node *held = &net->nodes[*slot];
    if (!*slot || (held->operation == node->operation &&
                   !memcmp(held->operands, node->operands, sizeof node->operands)))
      return slot;
  }
}

static bool make_room(netlist *net) {
  if (!GROW(net->nodes, net->room, net->count + 1)) return false;
  if (2 * net->count < net->table_size) return true;
  uint32_t *table = calloc(2 * net->table_size, sizeof *table);
  if (!table) return false;
  free(net->table);
  net->table = table;
  net->table_size *= 2;
  for (uint32_t n = 1; n < net->count; n++) *slot_of(net, &net->nodes[n]) = n;
  return true;
}

static net_signal intern(netlist *net, net_node node) {
  net->out_of_memory |= !make_room(net);
  if (net->out_of_memory) return NET_FALSE;
  uint32_t *slot = slot_of(net, &node);
  if (!*slot) {
    *slot = (uint32_t)net->count++;
    if (!node.leaf_count) node.leaves[node.leaf_count++] = *slot;
    node.part = net->part;
    net->nodes[*slot] = node;
  }
  return 2 * *slot;
}

net_signal net_input(netlist *net, size_t place) {
  return intern(net, (net_node){.operation = NET_INPUT, .operands = {(net_signal)place}});
}

net_signal net_gate(netlist *net, net_signal expression) {
  const net_node *node = net_at(net, expression);
  if (node->operation < NET_AND) return expression;
  if (!node->gate) {
    net_node gate = {.operation = NET_GATE, .operands = {expression}, .level = node->level + 1};
    net_signal made = intern(net, gate);
    net_at(net, expression)->gate = made ^ (expression & 1);
  }
  return net_at(net, expression)->gate ^ (expression & 1);
}

// Gives a node the leaves and the level of some signals; false if the leaves are too many.
static bool gather_leaves(const netlist *net, const net_signal *signals, size_t count,
                          net_node *out) {
  out->leaf_count = 0;
  out->level = 0;
  for (size_t s = 0; s < count; s++) {
    const net_node *node = net_at(net, signals[s]);
    out->level = MAX(out->level, node->level);
    for (size_t l = 0; l < node->leaf_count; l++) {
      size_t at = 0;
      while (at < out->leaf_count && out->leaves[at] != node->leaves[l]) at++;
      if (at == GATE_INPUTS) return false;
      if (at == out->leaf_count) out->leaves[out->leaf_count++] = node->leaves[l];
    }
  }
  return true;
}

bool net_fit(const netlist *net, const net_signal *signals, size_t count) {
  net_node scratch;
  return gather_leaves(net, signals, count, &scratch);
}

// Closes the widest operands until the rest fit one gate.
static net_signal operate(netlist *net, net_node node) {
  while (!gather_leaves(net, node.operands, 3, &node)) {
    net_signal *widest = node.operands;
    for (size_t i = 1; i < 3; i++)
      if (net_at(net, node.operands[i])->leaf_count > net_at(net, *widest)->leaf_count)
        widest = &node.operands[i];
    *widest = net_gate(net, *widest);
  }
  return intern(net, node);
}

net_signal net_and(netlist *net, net_signal a, net_signal b) {
  if (a > b) return net_and(net, b, a);
  if (a == NET_FALSE || a == net_not(b)) return NET_FALSE;
  if (a == NET_TRUE || a == b) return b;
  return operate(net, (net_node){.operation = NET_AND, .operands = {a, b}});
}

net_signal net_or(netlist *net, net_signal a, net_signal b) {
  return net_not(net_and(net, net_not(a), net_not(b)));
}

net_signal net_xor(netlist *net, net_signal a, net_signal b) {
  if (a > b) return net_xor(net, b, a);
  if (a <= NET_TRUE) return a ^ b;
  if (a / 2 == b / 2) return a ^ b;
  net_node node = {.operation = NET_XOR, .operands = {a & ~1U, b & ~1U}};
  return operate(net, node) ^ ((a ^ b) & 1);
}

net_signal net_mux(netlist *net, net_signal select, net_signal if_true, net_signal if_false) {
  if (select & 1) return net_mux(net, net_not(select), if_false, if_true);
  if (select == NET_FALSE || if_true == if_false) return if_false;
  if (if_true == NET_TRUE || if_true == select) return net_or(net, select, if_false);
  if (if_true == NET_FALSE || if_true == net_not(select))
    return net_and(net, net_not(select), if_false);
  if (if_false == NET_FALSE || if_false == select) return net_and(net, select, if_true);
  if (if_false == NET_TRUE || if_false == net_not(select))
    return net_or(net, net_not(select), if_true);
  return operate(net, (net_node){.operation = NET_MUX, .operands = {select, if_true, if_false}});
}

void net_count_use(netlist *net, net_signal expression) { net_at(net, expression)->uses++; }

// In a tree of gates, each further leaf costs a third of a gate.
net_signal net_shared(netlist *net, net_signal expression) {
  const net_node *node = net_at(net, expression);
  bool pays = node->leaf_count && node->uses * (node->leaf_count - 1) >= GATE_INPUTS - 1;
  return pays ? net_gate(net, expression) : expression;
}
