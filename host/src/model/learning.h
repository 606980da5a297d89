// What a model keeps so that it can go on learning, and the runtime's view of it.
#pragma once

#include "dendra.h"
#include "runtime/learn.h"

typedef struct {
  // Training measures these.
  int32_t typical_score;   // of an ordinary training row; 0 if nothing was measured
  seat_layout layout;      // of the seats, whether or not there are any yet
  learn_profile *profiles; // those of the model's first classes, which were trained
  size_t profile_count;

  size_t spare;         // seats for new classes
  uint8_t (*widest)[2]; // by feature: the codes that its guard may come to accept, or NULL

  learn_seat *seats; // those of the model's last classes, which were learnt
  size_t seat_count;
} model_learning;

// Refuses, by name, a model that the learner cannot change.
dendra_status learning_check_kind(const dendra_model *model, dendra_error *err);
// Also refuses one that lacks what training measures.
dendra_status learning_check_ready(const dendra_model *model, dendra_error *err);
// Deals the features that seats read to their pairs.
void learning_deal_reads(seat_layout *layout);
// A part of model_finish.
dendra_status learning_check(const dendra_model *model, dendra_error *err);
// Gives the model this many spare seats, and a guard that can widen. No answer changes.
dendra_status learning_reserve(dendra_model *model, size_t spare, dendra_error *err);

// A model whose spare seats are classes with empty boxes, and a state that learns in its pairs.
typedef struct {
  dendra_model *model;
  learn_state state;
} open_model;

// With `spare` of 0 the model keeps its own room. Release *out even after a failure.
dendra_status learning_open(const dendra_model *model, size_t spare, open_model *out,
                            dendra_error *err);
// The classes that are in use, as a model of their own.
dendra_status learning_close(const open_model *self, dendra_model **out, dendra_error *err);
void learning_release(open_model *self);
