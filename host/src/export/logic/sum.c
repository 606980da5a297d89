// Adds many bits, one binary place at a time and the earliest bits first.
//
// A full adder takes two gates. But let two bits of one place travel as a duo: the first of them,
// and whether they differ. Then two full adders in a row take three gates, not four, and their two
// carries come out as a duo again. This is the block of Demenkov, Kojevnikov, Kulikov and
// Yaroslavtsev ("New upper bounds on the Boolean circuit complexity of symmetric functions", 2010),
// cut into gates of four inputs.
#include <sys/param.h>

#include "export/logic/netlist.h"
#include "support/grow.h"

enum { LONGEST_WAIT = 3 }; // levels that duos wait for a single bit, before one of them is split

typedef struct {
  net_signal first, differ; // a single bit has only `first`
} duo;

// Kept with the earliest last.
typedef struct {
  duo *items;
  size_t count, room;
} bit_queue;

typedef struct {
  bit_queue singles, duos;
  bit_queue open_duos; // whose first bit has two leaves, for which only a first adder has room
} place_bits;

static uint32_t level_of(const netlist *net, duo bits) {
  return MAX(net_at(net, bits.first)->level, net_at(net, bits.differ)->level);
}

static void push(netlist *net, bit_queue *queue, duo bits) {
  net->out_of_memory |= !GROW(queue->items, queue->room, queue->count + 1);
  if (net->out_of_memory) return;
  size_t at = queue->count++;
  for (; at && level_of(net, queue->items[at - 1]) < level_of(net, bits); at--)
    queue->items[at] = queue->items[at - 1];
  queue->items[at] = bits;
}

static duo pop(bit_queue *queue) { return queue->count ? queue->items[--queue->count] : (duo){0}; }

// The level of the item that so many others come before.
static uint32_t level_after(const netlist *net, const bit_queue *queue, size_t others) {
  return others < queue->count ? level_of(net, queue->items[queue->count - 1 - others]) : INT32_MAX;
}

static void push_single(netlist *net, place_bits *place, net_signal bit) {
  push(net, &place->singles, (duo){bit, NET_FALSE});
}

static size_t bit_count(const place_bits *place) {
  return place->singles.count + 2 * (place->duos.count + place->open_duos.count);
}

static duo two_singles(netlist *net, place_bits *place) {
  net_signal first = net_gate(net, pop(&place->singles).first);
  return (duo){first, net_xor(net, first, net_gate(net, pop(&place->singles).first))};
}

// Each block needs but one duo to save its gate, so singles are used up where they come in time.
static duo next_two(netlist *net, place_bits *place, bool wants_duo) {
  uint32_t singles = level_after(net, &place->singles, 1), duos = level_after(net, &place->duos, 0);
  bool takes_duo = wants_duo ? duos <= singles + 1 : duos + 1 < singles;
  if (takes_duo || place->singles.count < 2)
    return pop(place->duos.count ? &place->duos : &place->open_duos);
  return two_singles(net, place);
}

static void add_five(netlist *net, place_bits *place, place_bits *above) {
  net_signal in = net_gate(net, pop(&place->singles).first);
  bool has_duo = place->open_duos.count;
  duo a = has_duo ? pop(&place->open_duos) : next_two(net, place, false);
  duo b = next_two(net, place, !has_duo);
  b.first = net_gate(net, b.first);
  net_signal between = net_xor(net, in, a.differ);
  net_signal carry = net_gate(net, net_mux(net, a.differ, in, a.first));
  bool one_gate = net_fit(net, (net_signal[]){between, b.differ}, 2);
  if (!one_gate) between = net_gate(net, between);
  net_signal sum = net_gate(net, net_xor(net, between, b.differ));
  net_signal second_carry = net_mux(net, b.differ, one_gate ? net_not(sum) : between, b.first);
  push_single(net, place, sum);
  push(net, &above->duos, (duo){carry, net_gate(net, net_xor(net, carry, second_carry))});
}

static net_signal closed_if_wide(netlist *net, net_signal bit) {
  return net_at(net, bit)->leaf_count > 2 ? net_gate(net, bit) : bit;
}

static void add_three(netlist *net, place_bits *place, place_bits *above) {
  net_signal in = closed_if_wide(net, pop(&place->singles).first);
  duo a = pop(place->duos.count ? &place->duos : &place->open_duos);
  if (place->singles.count) {
    net_signal first = closed_if_wide(net, pop(&place->singles).first);
    net_signal second = closed_if_wide(net, pop(&place->singles).first);
    if (!net_fit(net, (net_signal[]){in, first, second}, 3)) {
      first = net_gate(net, first);
      second = net_gate(net, second);
    }
    a = (duo){first, net_xor(net, first, second)};
  }
  push_single(net, place, net_gate(net, net_xor(net, in, a.differ)));
  push_single(net, above, closed_if_wide(net, net_mux(net, a.differ, in, a.first)));
}

static void split_duo(netlist *net, place_bits *place) {
  duo bits = pop(&place->duos);
  push_single(net, place, bits.first);
  push_single(net, place, net_xor(net, bits.first, bits.differ));
}

// Adders turn an odd number of bits into one. The constant's bit evens that out where it can.
static net_signal add_place(netlist *net, place_bits *place, place_bits *above, bool constant) {
  if (bit_count(place) % 2 == 0) {
    push_single(net, place, constant);
  } else if (constant) {
    net_signal bit = closed_if_wide(net, pop(&place->singles).first);
    push_single(net, place, net_not(bit));
    push_single(net, above, bit);
  }
  while (bit_count(place) > 1 && !net->out_of_memory) {
    if (level_after(net, &place->duos, 2) + LONGEST_WAIT < level_after(net, &place->singles, 0))
      split_duo(net, place);
    (bit_count(place) > 3 ? add_five : add_three)(net, place, above);
  }
  return net_gate(net, pop(&place->singles).first);
}

// An addend whose last gate has an input to spare makes a duo with another at no cost, and two
// that each have two to spare become one gate. One duo for each block is enough.
static void take_addends(netlist *net, const net_terms *terms, unsigned index, place_bits *place) {
  bit_queue by_leaves[GATE_INPUTS + 1] = {0}, *closed = &by_leaves[1];
  bit_queue *two = &by_leaves[2], *three = &by_leaves[3];
  size_t count = bit_count(place);
  for (size_t a = 0; a < terms->count; a++) {
    net_signal bit = terms->addends[a].signal;
    if (terms->addends[a].place != index) continue;
    if (net_at(net, bit)->leaf_count == GATE_INPUTS) bit = net_gate(net, bit);
    push(net, &by_leaves[net_at(net, bit)->leaf_count], (duo){bit, NET_FALSE});
    count++;
  }
  while (two->count >= 2 && place->open_duos.count < count / 4) {
    net_signal first = pop(two).first;
    push(net, &place->open_duos, (duo){first, net_gate(net, net_xor(net, first, pop(two).first))});
  }
  while (place->open_duos.count + place->duos.count < count / 4 && (three->count || two->count) &&
         closed->count + two->count + three->count > 1) {
    net_signal second = pop(three->count ? three : two).first;
    net_signal first = net_gate(net, pop(closed->count  ? closed
                                         : three->count ? three
                                                        : two)
                                         .first);
    push(net, &place->duos, (duo){first, net_gate(net, net_xor(net, first, second))});
  }
  for (size_t leaves = 0; leaves <= GATE_INPUTS; leaves++) {
    while (by_leaves[leaves].count) push_single(net, place, pop(&by_leaves[leaves]).first);
    free(by_leaves[leaves].items);
  }
}

void net_add_term(netlist *net, net_terms *terms, net_signal signal, unsigned place) {
  if (signal == NET_TRUE) terms->constant += INT64_C(1) << place;
  if (signal <= NET_TRUE) return;
  net->out_of_memory |= !GROW(terms->addends, terms->room, terms->count + 1);
  if (!net->out_of_memory) terms->addends[terms->count++] = (net_addend){signal, place};
}

// Above these places the sum has its sign, or bits that never change.
static unsigned changing_places(int64_t least, int64_t most) {
  bool changes_sign = least < 0 && most >= 0;
  int64_t changing = changes_sign ? 2 * MAX(~least, most) + 1 : least ^ most;
  unsigned places = 0;
  while (changing >> places && places < NUMBER_BITS) places++;
  return places;
}

net_number net_sum(netlist *net, const net_terms *terms) {
  net_number sum;
  unsigned places = changing_places(terms->least, terms->most), p = 0;
  place_bits both[2] = {0};
  for (; p < places; p++) {
    take_addends(net, terms, p, &both[p % 2]);
    sum.bits[p] = add_place(net, &both[p % 2], &both[1 - p % 2], terms->constant >> p & 1);
  }
  bool changes_sign = terms->least < 0 && terms->most >= 0;
  for (; p < NUMBER_BITS; p++)
    sum.bits[p] = changes_sign && p ? sum.bits[p - 1] : (net_signal)(terms->least >> p & 1);
  for (size_t i = 0; i < 2; i++) {
    free(both[i].singles.items);
    free(both[i].duos.items);
    free(both[i].open_duos.items);
  }
  return sum;
}
