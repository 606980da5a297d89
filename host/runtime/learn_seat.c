#include "learn_seat.h"

enum {
  SLOWEST_RATE_BITS = 8, // so a class follows its last few hundred examples
  FIRST_SPREAD = 8,      // codes, until the examples show their own
  PRIOR_EXAMPLES = 2,    // that this guess counts for
  FENCE_SLACK = 4        // codes
};

static int32_t whole_part(int32_t fixed) {
  return (fixed + (1 << (SEAT_FRACTION_BITS - 1))) >> SEAT_FRACTION_BITS;
}
static int32_t distance(int32_t a, int32_t b) { return a > b ? a - b : b - a; }

// The nearest power of two stands in for a division by the count.
static int rate_bits(int32_t count) {
  int bits = 0;
  while (bits < SLOWEST_RATE_BITS && count + (count >> 1) >= 2 << bits) bits++;
  return bits;
}

static int32_t toward(int32_t mean, int32_t value, int bits) {
  return mean + ((value - mean + (1 << bits >> 1)) >> bits);
}

// An example is measured against the means before it moves them, as a new row would be.
RUNTIME_API void seat_observe(learn_seat *seat, const seat_layout *layout, const uint8_t *codes,
                              int32_t rival_score) {
  // The low bits go on counting, as they say whose turn it is to be placed.
  if (++seat->seen >= 4 << SLOWEST_RATE_BITS) seat->seen = 2 << SLOWEST_RATE_BITS;
  int bits = rate_bits(seat->seen), spread_bits = rate_bits(seat->seen + PRIOR_EXAMPLES - 1);
  rival_score = runtime_min(rival_score, SEAT_RIVAL_MAX >> SEAT_FRACTION_BITS);
  seat->rival = toward(seat->rival, rival_score << SEAT_FRACTION_BITS, bits);
  learn_profile *own = &seat->profile;
  for (size_t r = 0; r < layout->read_count; r++) {
    int32_t code = codes[layout->reads[r]] << SEAT_FRACTION_BITS;
    own->spread[r] =
        (uint16_t)(seat->seen == 1
                       ? FIRST_SPREAD << SEAT_FRACTION_BITS
                       : toward(own->spread[r], distance(code, own->mean[r]), spread_bits));
    own->mean[r] = (uint16_t)toward(own->mean[r], code, bits);
  }
}

static void surround(model_pair *pair, size_t r, const learn_profile *own, int32_t slack) {
  int32_t reach = 2 * own->spread[r] + slack;
  pair->lo = learn_lo(whole_part(own->mean[r] - reach));
  pair->hi = learn_hi(whole_part(own->mean[r] + reach));
}

RUNTIME_API void seat_surround(const seat_part *part, int32_t slack) {
  for (size_t p = part->first; p < part->end; p++)
    surround(&part->pairs[p], part->layout->places[p], part->own, slack);
}

RUNTIME_API void seat_surround_alone(const seat_part *part) {
  const seat_layout *layout = part->layout;
  for (size_t first = part->first; first < part->end; first += layout->width)
    for (size_t p = first; p < first + layout->width; p++) {
      size_t r = layout->places[p];
      int32_t slack = p < first + SEAT_ALONE_WIDTH ? layout->slacks[r] : CODE_MAX + 1; // or open
      surround(&part->pairs[p], r, part->own, slack << SEAT_FRACTION_BITS);
    }
}

// The face goes a little beyond half-way, but at most three quarters of the way.
static void draw_in(model_pair *pair, size_t r, const learn_profile *own,
                    const learn_profile *other, int32_t slack) {
  int32_t mean = own->mean[r], half = distance(mean, other->mean[r]) >> 1;
  int32_t beyond = (own->spread[r] >> 2) + (FENCE_SLACK << SEAT_FRACTION_BITS);
  int32_t reach = half + runtime_min(beyond, half >> 1) + slack;
  if (other->mean[r] < mean)
    pair->lo = (int16_t)runtime_max(pair->lo, learn_lo(whole_part(mean - reach)));
  else pair->hi = (int16_t)runtime_min(pair->hi, learn_hi(whole_part(mean + reach)));
}

static size_t widest_gap(const int32_t *gaps, const uint8_t *places, size_t count) {
  const uint8_t *widest = places;
  int32_t most = gaps[*widest];
  for (const uint8_t *place = places + 1; place < places + count; place++)
    if (gaps[*place] > most) most = gaps[*place], widest = place;
  return (size_t)(widest - places);
}

RUNTIME_API void seat_fence(const seat_part *part, const learn_profile *other, int32_t slack) {
  const seat_layout *layout = part->layout;
  const learn_profile *own = part->own;
  int32_t gaps[SEAT_READS];
  for (size_t r = 0; r < layout->read_count; r++)
    gaps[r] = distance(own->mean[r], other->mean[r]) - 2 * own->spread[r] - other->spread[r];
  for (size_t first = part->first; first < part->end; first += layout->width) {
    size_t p = first + widest_gap(gaps, &layout->places[first], layout->width),
           r = layout->places[p];
    draw_in(&part->pairs[p], r, own, other, slack);
    gaps[r] -= (own->spread[r] + other->spread[r]) >> 2; // so that other features get a turn
  }
}
