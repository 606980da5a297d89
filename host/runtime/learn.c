#include "learn.h"

// In codes.
enum {
  BESIDE_SLACK = 42, // of a seat's faces: successive examples vary less than later rows do
  ALONE_MARGIN = 9,  // that a row needs, on average, when no trained class is left
  NUDGE = 1,         // by which a trained class's face moves
  NEAR_MISS = 8,
  OUTER_CODES = 80 // at each end: up to an eighth of the way into the training range
};

// Half the time that a fence and each of its faces take, where classifying a pair takes 1.
enum { FENCE_COST = 16, FACE_COST = 3 };

static learn_seat *seat_of(const learn_state *self, size_t class_index) {
  return &self->seats[class_index - self->trained_count];
}

// NULL unless the class is in use and has had an example.
static const learn_profile *profile_of(const learn_state *self, size_t class_index) {
  if (!learn_uses(self, class_index)) return NULL;
  if (class_index < self->trained_count) return &self->profiles[class_index];
  return seat_of(self, class_index)->seen ? &seat_of(self, class_index)->profile : NULL;
}

static bool has_trained_class(const learn_state *self) {
  for (size_t c = 0; c < self->trained_count; c++)
    if (self->classes[c].role == ROLE_TRAINED) return true;
  return false;
}

typedef struct {
  size_t class_index;
  int32_t score;
} claim;

// The highest score among the classes in use from `first` up to `end`, `own` aside. If none is
// above `least`, the claim is that of `own`, with that score.
static claim best_claim(const learn_state *self, size_t first, size_t end, size_t own,
                        int32_t least, const uint8_t *codes) {
  claim best = {own, least};
  for (size_t c = first; c < end; c++) {
    if (c == own || !profile_of(self, c)) continue;
    int32_t score = learn_score(self, &self->classes[c], codes);
    if (score > best.score) best.class_index = c, best.score = score;
  }
  return best;
}

// Half-way to a trained class, that class scores about half-way between its typical score and the
// one that it gives the examples. This is the margin at which each of a seat's boxes matches that.
static int32_t matching_margin(const learn_state *self, const learn_seat *seat) {
  int32_t total = (self->threshold + (self->typical_score >> 1)) * (1 << SEAT_FRACTION_BITS);
  return (total + (seat->rival >> 1)) >> SEAT_DENDRITE_BITS;
}

// Places `count` of a seat's dendrites, from `first` on.
static void place(learn_state *self, size_t class_index, size_t first, size_t count) {
  learn_class *each = &self->classes[class_index];
  const learn_seat *seat = seat_of(self, class_index);
  size_t width = self->layout->width;
  seat_part part = {self->layout, &seat->profile,
                    &self->pairs[self->dendrites[each->first_dendrite].first_pair], first * width,
                    (first + count) * width};
  each->changed = true;
  if (!has_trained_class(self)) {
    seat_surround_alone(&part);
    return;
  }
  int32_t margin = matching_margin(self, seat);
  seat_surround(&part, margin + (BESIDE_SLACK << SEAT_FRACTION_BITS));
  for (size_t c = 0; c < self->class_count; c++)
    if (c != class_index && profile_of(self, c)) seat_fence(&part, profile_of(self, c), margin);
}

// How many dendrites an example can place in the time of two classifications. That is all of a
// seat's, unless the classes have few pairs.
static size_t affordable_dendrites(const learn_state *self) {
  size_t classes = 0, pairs = 0, count = SEAT_DENDRITES;
  for (size_t c = 0; c < self->class_count; c++) {
    if (!profile_of(self, c) || !self->classes[c].dendrite_count) continue;
    const model_dendrite *first = &self->dendrites[self->classes[c].first_dendrite];
    const model_dendrite *last = first + self->classes[c].dendrite_count - 1;
    classes++, pairs += last->first_pair + last->pair_count - first->first_pair;
  }
  while (count > 2 && pairs < classes * (FENCE_COST + count * FACE_COST)) count >>= 1;
  return count;
}

// A class that was learnt earlier needs a fence toward this one too. So every other example places
// the other seat in which it scores highest, if there is one, and not its own.
static void follow(learn_state *self, size_t class_index, const uint8_t *codes) {
  learn_seat *seat = seat_of(self, class_index);
  size_t trained = self->trained_count, placed = class_index;
  claim rival = best_claim(self, 0, trained, class_index, 0, codes);
  seat_observe(seat, self->layout, codes, rival.score);
  if (!(seat->seen & 1) && has_trained_class(self))
    placed = best_claim(self, trained, self->class_count, class_index, -self->threshold, codes)
                 .class_index;
  // The odd examples and the even ones each go round the seat, half a round apart.
  size_t count = affordable_dendrites(self), earlier = (size_t)seat->seen - 1;
  size_t first = (earlier >> 1) * count + (earlier & 1) * (SEAT_DENDRITES / 2);
  place(self, placed, first & (SEAT_DENDRITES - count), count);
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
    if (codes[nearest->input] - nearest->lo == least) nearest->lo = learn_lo(nearest->lo - step);
    else nearest->hi = learn_hi(nearest->hi + step);
  }
  each->changed = true;
}

static void adapt(learn_state *self, size_t class_index, const uint8_t *codes) {
  learn_class *right = &self->classes[class_index];
  claim rival = best_claim(self, 0, self->class_count, class_index, 0, codes);
  if (learn_score(self, right, codes) - rival.score >= self->typical_score >> 1) return;
  nudge(self, right, codes, NUDGE);
  if (rival.score && rival.class_index < self->trained_count)
    nudge(self, &self->classes[rival.class_index], codes, -NUDGE);
}

// The guard goes one grade beyond an example, to leave room for its like. A new class may reach
// well past its examples, so the guard also takes its first grade on each side that they lie
// toward.
static bool widen_guard(learn_state *self, const uint8_t *codes, bool is_new_class) {
  int32_t outer = is_new_class ? OUTER_CODES : 0;
  for (size_t f = 0; f < self->feature_count; f++)
    if (codes[f] < self->guards[f].least || codes[f] > self->guards[f].most) return false;
  for (size_t f = 0; f < self->feature_count; f++) {
    learn_guard *guard = &self->guards[f];
    int32_t code = codes[f], low = guard->lowest, high = guard->highest;
    if (code < low || code < outer)
      low = runtime_min(low, runtime_min(code, guard->least + GUARD_GRADES) - 1);
    if (code > high || code > CODE_MAX - outer)
      high = runtime_max(high, runtime_max(code, guard->most - GUARD_GRADES) + 1);
    guard->lowest = (uint8_t)runtime_max(low, guard->least);
    guard->highest = (uint8_t)runtime_min(high, guard->most);
  }
  return true;
}

RUNTIME_API int learn_enrol(learn_state *self, const char *name) {
  for (size_t c = self->trained_count; c < self->class_count; c++) {
    if (self->classes[c].role != ROLE_SPARE) continue;
    learn_seat *seat = seat_of(self, c);
    self->classes[c].role = ROLE_LEARNT;
    seat->seen = seat->rival = 0;
    for (size_t i = 0; i < SEAT_NAME_BYTES; i++)
      seat->name[i] = (char)(*name && i + 1 < SEAT_NAME_BYTES ? *name++ : 0);
    return (int)c;
  }
  return LEARN_FULL;
}

RUNTIME_API bool learn_teach(learn_state *self, size_t class_index, const uint8_t *codes) {
  bool is_new_class = class_index >= self->trained_count;
  if (!learn_uses(self, class_index) || !widen_guard(self, codes, is_new_class)) return false;
  if (is_new_class) follow(self, class_index, codes);
  else adapt(self, class_index, codes);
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
    if (profile_of(self, c)) place(self, c, 0, SEAT_DENDRITES);
  set_thresholds(self);
}
