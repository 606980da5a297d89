#include "learn.h"

enum {
  FRACTION_BITS = 8,
  SLOWEST_RATE_BITS = 8, // so a class follows its last few hundred examples
  FIRST_SPREAD = 8,      // codes, until the examples show their own
  PRIOR_EXAMPLES = 2,    // that this guess counts for
  // A face lies some spreads from the mean, and some codes more: successive examples vary less than
  // later rows do. The figures were chosen on a part of the training recordings.
  BESIDE_QUARTERS = 5, // of a spread, beside trained classes
  BESIDE_SLACK = 22,
  ALONE_QUARTERS = 8, // when there are none
  ALONE_SLACK = 64,
  ALONE_MARGIN = 35, // that a row then needs, on average, to be accepted
  NUDGE = 1,         // codes by which a face moves
  NEAR_MISS = 8
};

// A class's pairs lie together.
static model_pair *first_pair_of(const learn_state *self, const learn_class *each) {
  return &self->pairs[self->dendrites[each->first_dendrite].first_pair];
}

static int32_t whole_part(int32_t fixed) {
  return (fixed + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
}
static int32_t distance(int32_t a, int32_t b) { return a > b ? a - b : b - a; }

// A face beyond the codes is left open, so that a class at their edge keeps its margin.
static int16_t as_lo(int32_t code) {
  return (int16_t)(code < 0 ? NO_LO : runtime_min(code, CODE_MAX));
}
static int16_t as_hi(int32_t code) {
  return (int16_t)(code > CODE_MAX ? NO_HI : runtime_max(code, 0));
}

// A running mean of `count` values, with the nearest power of two in place of a division.
static int32_t toward(int32_t mean, int32_t value, int32_t count) {
  int bits = 0;
  while (bits < SLOWEST_RATE_BITS && count + (count >> 1) >= 2 << bits) bits++;
  return mean + ((value - mean + (1 << bits >> 1)) >> bits);
}

static size_t seat_pair_count(const learn_state *self, const learn_class *each) {
  return self->dendrites[each->first_dendrite].pair_count << SEAT_DENDRITE_BITS;
}

static int32_t best_trained_score(const learn_state *self, const uint8_t *codes) {
  int32_t best = 0;
  for (const learn_class *each = self->classes; each < self->classes + self->trained_count; each++)
    if (each->role == ROLE_TRAINED) best = runtime_max(best, learn_score(self, each, codes));
  return runtime_min(best, SEAT_RIVAL_MAX >> FRACTION_BITS);
}

// An example is measured against the means before it moves them, as a new row would be.
static void seat_observe(const learn_state *self, const learn_class *each, learn_seat *seat,
                         const uint8_t *codes) {
  const model_pair *pairs = first_pair_of(self, each);
  if (seat->seen < 2 << SLOWEST_RATE_BITS) seat->seen++;
  int32_t seen = seat->seen;
  seat->rival = toward(seat->rival, best_trained_score(self, codes) << FRACTION_BITS, seen);
  for (size_t p = 0; p < seat_pair_count(self, each); p++) {
    int32_t code = codes[pairs[p].input] << FRACTION_BITS;
    seat->spread[p] = (uint16_t)(seen == 1 ? FIRST_SPREAD << FRACTION_BITS
                                           : toward(seat->spread[p], distance(code, seat->mean[p]),
                                                    seen + PRIOR_EXAMPLES - 1));
    seat->mean[p] = (uint16_t)toward(seat->mean[p], code, seen);
  }
}

static bool has_trained_class(const learn_state *self) {
  for (size_t c = 0; c < self->trained_count; c++)
    if (self->classes[c].role == ROLE_TRAINED) return true;
  return false;
}

// The more the trained classes claim the examples, the wider the boxes must be to outvote them.
static int32_t slack_beside(const learn_state *self, const learn_seat *seat) {
  int32_t total = (self->threshold + (self->typical_score >> 1)) * (1 << FRACTION_BITS);
  return ((total + (seat->rival >> 1)) >> SEAT_DENDRITE_BITS) + (BESIDE_SLACK << FRACTION_BITS);
}

static void seat_place(learn_state *self, size_t class_index) {
  learn_class *each = &self->classes[class_index];
  const learn_seat *seat = &self->seats[class_index - self->trained_count];
  model_pair *pairs = first_pair_of(self, each);
  bool beside = has_trained_class(self);
  int32_t quarters = beside ? BESIDE_QUARTERS : ALONE_QUARTERS;
  int32_t slack = beside ? slack_beside(self, seat) : ALONE_SLACK << FRACTION_BITS;
  for (size_t p = 0; p < seat_pair_count(self, each); p++) {
    int32_t reach = (seat->spread[p] * quarters >> 2) + slack;
    pairs[p].lo = as_lo(whole_part(seat->mean[p] - reach));
    pairs[p].hi = as_hi(whole_part(seat->mean[p] + reach));
  }
  each->changed = true;
}

// Empty classes get this threshold too, or they would be nearest to a row that scores low.
static void set_thresholds(learn_state *self) {
  if (has_trained_class(self)) return;
  for (size_t c = 0; c < self->class_count; c++)
    self->classes[c].threshold = ALONE_MARGIN << SEAT_DENDRITE_BITS;
}

// Moves the face that sets each margin vote: outward by a positive step. A box that the row only
// just misses counts too, when it is to grow.
static void nudge(learn_state *self, learn_class *each, const uint8_t *codes, int step) {
  for (size_t k = 0; k < each->dendrite_count; k++) {
    const model_dendrite *dendrite = &self->dendrites[each->first_dendrite + k];
    model_pair *nearest = NULL;
    int32_t least = TAU_MAX;
    for (size_t p = 0; !dendrite->weight && !dendrite->inhibitory && p < dendrite->pair_count;
         p++) {
      model_pair *pair = &self->pairs[dendrite->first_pair + p];
      int32_t margin = pair_margin(*pair, codes[pair->input]);
      if (margin < least) least = margin, nearest = pair;
    }
    if (!nearest || least <= (step > 0 ? -NEAR_MISS : 0)) continue;
    if (codes[nearest->input] - nearest->lo == least) nearest->lo = as_lo(nearest->lo - step);
    else nearest->hi = as_hi(nearest->hi + step);
  }
  each->changed = true;
}

static void adapt(learn_state *self, learn_class *right, const uint8_t *codes) {
  learn_class *rival = NULL;
  int32_t best = 0;
  for (learn_class *each = self->classes; each < self->classes + self->class_count; each++) {
    if (each == right || !learn_uses(self, (size_t)(each - self->classes))) continue;
    int32_t score = learn_score(self, each, codes);
    if (score > best) best = score, rival = each;
  }
  if (learn_score(self, right, codes) - best >= self->typical_score >> 1) return;
  nudge(self, right, codes, NUDGE);
  if (rival && rival->role == ROLE_TRAINED) nudge(self, rival, codes, -NUDGE);
}

// One code more than the example needs leaves room for its like.
static bool widen_guard(learn_state *self, const uint8_t *codes) {
  for (size_t f = 0; f < self->feature_count; f++)
    if (codes[f] < self->guards[f].least || codes[f] > self->guards[f].most) return false;
  for (size_t f = 0; f < self->feature_count; f++) {
    learn_guard *guard = &self->guards[f];
    if (codes[f] < guard->lowest) guard->lowest = (uint8_t)runtime_max(codes[f] - 1, guard->least);
    if (codes[f] > guard->highest) guard->highest = (uint8_t)runtime_min(codes[f] + 1, guard->most);
  }
  return true;
}

RUNTIME_API int learn_enrol(learn_state *self, const char *name) {
  for (size_t c = self->trained_count; c < self->class_count; c++) {
    if (self->classes[c].role != ROLE_SPARE) continue;
    learn_seat *seat = &self->seats[c - self->trained_count];
    self->classes[c].role = ROLE_LEARNT;
    seat->seen = seat->rival = 0;
    for (size_t i = 0; i < SEAT_NAME_BYTES; i++)
      seat->name[i] = (char)(*name && i + 1 < SEAT_NAME_BYTES ? *name++ : 0);
    return (int)c;
  }
  return LEARN_FULL;
}

RUNTIME_API bool learn_teach(learn_state *self, size_t class_index, const uint8_t *codes) {
  if (!learn_uses(self, class_index) || !widen_guard(self, codes)) return false;
  learn_class *each = &self->classes[class_index];
  if (each->role == ROLE_TRAINED) {
    adapt(self, each, codes);
    return true;
  }
  seat_observe(self, each, &self->seats[class_index - self->trained_count], codes);
  seat_place(self, class_index);
  set_thresholds(self);
  return true;
}

RUNTIME_API void learn_forget(learn_state *self, size_t class_index) {
  if (class_index >= self->class_count) return;
  learn_class *each = &self->classes[class_index];
  for (size_t k = 0; k < each->dendrite_count; k++) {
    const model_dendrite *dendrite = &self->dendrites[each->first_dendrite + k];
    for (size_t p = 0; p < dendrite->pair_count; p++) {
      self->pairs[dendrite->first_pair + p].lo = CODE_MAX;
      self->pairs[dendrite->first_pair + p].hi = 0;
    }
  }
  each->threshold = runtime_max(each->threshold, self->threshold);
  each->role = class_index < self->trained_count ? ROLE_FORGOTTEN : ROLE_SPARE;
  each->changed = true;
  for (size_t c = self->trained_count; c < self->class_count; c++)
    if (self->classes[c].role == ROLE_LEARNT && self->seats[c - self->trained_count].seen)
      seat_place(self, c);
  set_thresholds(self);
}
