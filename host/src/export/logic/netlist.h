// Logic without clocks, built as expressions and cut into gates. A gate is an expression of at most
// four inputs or other gates, so it is one LUT4. An expression stays open, and can become part of a
// larger gate, until net_gate closes it or it would grow too wide. Constants are folded, and the
// same expression is always the same signal.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GATE_INPUTS = 4, NUMBER_BITS = 32 };

typedef uint32_t net_signal; // twice a node's number, plus 1 if it is inverted
enum { NET_FALSE, NET_TRUE };

typedef enum { NET_CONSTANT, NET_INPUT, NET_GATE, NET_AND, NET_XOR, NET_MUX } net_operation;

// Which part of the model a gate belongs to, for its name and its heading.
typedef enum { PART_TEST, PART_GUARD, PART_SHARED, PART_VOTES, PART_SUM, PART_WINNER } part_kind;
typedef struct {
  part_kind kind;
  uint32_t index; // of a test's feature, or of the neuron that votes and sums belong to
} net_part;

typedef struct {
  net_operation operation;
  net_signal operands[3];       // an input has its place in the row here
  uint32_t leaves[GATE_INPUTS]; // the inputs and gates that it reads; for one of those, itself
  uint8_t leaf_count;
  uint16_t code;   // of a gate that tests for this code or more; otherwise 0
  uint32_t level;  // when its leaves are ready, counted in gates from the row
  uint32_t uses;   // for net_count_use
  net_signal gate; // of an expression that was closed
  net_part part;
} net_node;

// It starts all zero. Once memory has run out, it gives NET_FALSE for everything.
typedef struct {
  net_node *nodes; // each after those that it reads
  size_t count, room;
  uint32_t *table; // nodes by their hash
  size_t table_size;
  net_part part; // of the gates that are made now
  bool out_of_memory;
} netlist;

typedef struct {
  net_signal bits[NUMBER_BITS]; // in two's complement, lowest first
} net_number;

// ---- netlist.c ----

bool netlist_create(netlist *net);
void netlist_release(netlist *net);

static inline net_signal net_not(net_signal a) { return a ^ 1; }
static inline net_node *net_at(const netlist *net, net_signal a) { return &net->nodes[a / 2]; }

net_signal net_input(netlist *net, size_t place);
net_signal net_and(netlist *net, net_signal a, net_signal b);
net_signal net_or(netlist *net, net_signal a, net_signal b);
net_signal net_xor(netlist *net, net_signal a, net_signal b);
net_signal net_mux(netlist *net, net_signal select, net_signal if_true, net_signal if_false);
net_signal net_gate(netlist *net, net_signal expression);
// Whether one gate could read all of these.
bool net_fit(const netlist *net, const net_signal *signals, size_t count);

// After each use of an expression is counted, net_shared closes it if copies would cost more.
void net_count_use(netlist *net, net_signal expression);
net_signal net_shared(netlist *net, net_signal expression);

// ---- pack.c: these two spoil their array ----

net_signal net_all(netlist *net, net_signal *signals, size_t count);
net_signal net_any(netlist *net, net_signal *signals, size_t count);

// ---- sum.c ----

typedef struct {
  net_signal signal;
  unsigned place; // it adds 2 to this power
} net_addend;

// The addends and a constant, whose sum is known to lie in least..most.
typedef struct {
  net_addend *addends;
  size_t count, room;
  int64_t constant, least, most;
} net_terms;

void net_add_term(netlist *net, net_terms *terms, net_signal signal, unsigned place);
net_number net_sum(netlist *net, const net_terms *terms);

// ---- compare.c ----

// Whether an unsigned number of so many bits reaches a constant. Each 1 in `splits` starts a piece
// that is compared by itself. That takes more gates, but constants with the same leading bits share
// them.
net_signal net_at_least(netlist *net, const net_signal *bits, unsigned width, int64_t constant,
                        uint32_t splits);

typedef struct {
  net_number key, place; // the key is not negative
} net_player;

// The first of the players whose keys are highest. It spoils their array.
net_player net_tournament(netlist *net, net_player *players, size_t count);
