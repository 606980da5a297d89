// Learning from one example at a time, in fixed memory, with additions, comparisons and shifts.
//
// A model's structure never changes: learning moves bounds and thresholds, and widens the guard.
// A trained class adapts by moving the faces that a mistake is nearest to. A new class takes a
// spare seat.
#pragma once

#include "learn_seat.h"

typedef enum { ROLE_TRAINED, ROLE_FORGOTTEN, ROLE_LEARNT, ROLE_SPARE } class_role;

typedef struct {
  uint32_t first_dendrite, dendrite_count;
  int32_t threshold;
  uint8_t role; // a class_role
  bool changed; // set by learning, for whoever keeps a copy of the bounds
} learn_class;

enum { GUARD_GRADES = 7 }; // codes on each side that a guard refuses until an example needs them

typedef struct {
  uint8_t lowest, highest; // the codes that it accepts
  uint8_t least, most;     // and how far examples may widen that
} learn_guard;

// The classes after the first `trained_count` have a seat each, and SEAT_DENDRITES dendrites.
typedef struct {
  const model_dendrite *dendrites;
  const seat_layout *layout;
  const learn_profile *profiles; // of the trained classes
  model_pair *pairs;
  learn_class *classes;
  learn_seat *seats;
  learn_guard *guards;
  size_t pair_count, class_count, trained_count, feature_count;
  int32_t threshold, typical_score; // of the trained classes, which a new one must match
  uint32_t fingerprint;             // of the model that learning began from
  uint32_t saves;
} learn_state;

enum { LEARN_FULL = -1 };

static inline bool learn_uses(const learn_state *self, size_t class_index) {
  if (class_index >= self->class_count) return false;
  return self->classes[class_index].role == ROLE_TRAINED ||
         self->classes[class_index].role == ROLE_LEARNT;
}

static inline int32_t learn_score(const learn_state *self, const learn_class *each,
                                  const uint8_t *codes) {
  return soma_total(SOMA_VOTE, &self->dendrites[each->first_dendrite], each->dendrite_count,
                    self->pairs, codes) -
         each->threshold;
}

// Gives a spare seat to a new class, and returns its number or LEARN_FULL. A long name is cut
// short.
RUNTIME_API int learn_enrol(learn_state *self, const char *name);
// False, with nothing learnt, for a class that is not in use or a row that is too far out to be
// believed. The codes are those from before the guard.
RUNTIME_API bool learn_teach(learn_state *self, size_t class_index, const uint8_t *codes);
// A learnt class gives its seat back.
RUNTIME_API void learn_forget(learn_state *self, size_t class_index);
