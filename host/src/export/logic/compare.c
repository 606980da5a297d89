// Comparisons with a constant, and the tournament that finds the winner.
#include "export/logic/netlist.h"

net_signal net_at_least(netlist *net, const net_signal *bits, unsigned width, int64_t constant,
                        uint32_t splits) {
  if (constant <= 0 || constant >> width) return constant <= 0;
  unsigned low = splits ? (unsigned)__builtin_ctz(splits) : width;
  if (low >= width) {
    net_signal reaches = NET_TRUE;
    for (unsigned b = 0; b < width; b++)
      reaches = (constant >> b & 1 ? net_and : net_or)(net, bits[b], reaches);
    return reaches;
  }
  int64_t upper = constant >> low, lower = constant - (upper << low);
  uint32_t later = splits >> low & ~1U;
  net_signal meets = net_at_least(net, bits + low, width - low, upper, later);
  if (!lower) return meets;
  net_signal passes = net_at_least(net, bits + low, width - low, upper + 1, later);
  net_signal rest = net_at_least(net, bits, low, lower, 0);
  if (!net_fit(net, (net_signal[]){meets, passes, rest}, 3)) {
    meets = net_gate(net, meets);
    passes = net_gate(net, passes);
  }
  return net_or(net, passes, net_and(net, meets, rest));
}

// Each of these sets *most to the greater number, and says whether that is b alone.

// From the lowest bit up, as sums arrive. It takes two gates a bit.
static net_signal match_rippling(netlist *net, const net_number *a, const net_number *b,
                                 net_number *most) {
  net_signal b_leads = NET_FALSE;
  size_t top = 0;
  for (size_t i = 0; i < NUMBER_BITS; i++) {
    b_leads = net_mux(net, net_xor(net, a->bits[i], b->bits[i]), b->bits[i], b_leads);
    if (a->bits[i] != b->bits[i]) top = i;
  }
  b_leads = net_gate(net, b_leads);
  for (size_t i = 0; i < NUMBER_BITS; i++)
    most->bits[i] = net_gate(net, i == top ? net_or(net, a->bits[i], b->bits[i])
                                           : net_mux(net, b_leads, b->bits[i], a->bits[i]));
  return b_leads;
}

// From the highest bit down. It takes three gates a bit, but the next round starts on the high bits
// while this one is still at the low ones.
static net_signal match_overlapping(netlist *net, const net_number *a, const net_number *b,
                                    net_number *most) {
  net_signal a_in = NET_TRUE, b_in = NET_TRUE; // neither has fallen behind
  for (size_t i = NUMBER_BITS; i-- > 0;) {
    if (!net_fit(net, (net_signal[]){a_in, b_in, a->bits[i], b->bits[i]}, 4)) {
      a_in = net_gate(net, a_in);
      b_in = net_gate(net, b_in);
    }
    net_signal a_has = net_and(net, a_in, a->bits[i]), b_has = net_and(net, b_in, b->bits[i]);
    most->bits[i] = net_gate(net, net_or(net, a_has, b_has));
    a_in = net_and(net, a_in, net_or(net, a->bits[i], net_not(b_has)));
    b_in = net_and(net, b_in, net_or(net, b->bits[i], net_not(a_has)));
  }
  return net_gate(net, net_not(a_in));
}

static net_player match(netlist *net, const net_player *a, const net_player *b, bool ripples) {
  net_player winner;
  net_signal b_wins =
      (ripples ? match_rippling : match_overlapping)(net, &a->key, &b->key, &winner.key);
  for (size_t i = 0; i < NUMBER_BITS; i++)
    winner.place.bits[i] = net_mux(net, b_wins, b->place.bits[i], a->place.bits[i]);
  return winner;
}

net_player net_tournament(netlist *net, net_player *players, size_t count) {
  // Overlapping gains time only where two or more rounds follow the first.
  bool few = count <= 4;
  for (bool ripples = true; count > 1; ripples = few, count = (count + 1) / 2) {
    for (size_t i = 0; i < count; i += 2)
      players[i / 2] =
          i + 1 < count ? match(net, &players[i], &players[i + 1], ripples) : players[i];
  }
  return players[0];
}
