// From the totals of a model's neurons, in order, to its answer.
#pragma once

#include "runtime/answer.h"
#include "runtime/dendrite.h"

typedef struct {
  int32_t threshold;
  uint32_t parts; // its dendrites or its nodes
  uint8_t soma;   // a soma_kind
  bool inhibitory, strict, hidden;
  uint8_t off_code, on_code;
} neuron_entry;

typedef struct {
  int32_t best;
  unsigned classes, nearest;
  bool fires;
} neuron_race;

static inline void race_start(neuron_race *race) {
  race->best = INT32_MIN;
  race->classes = race->nearest = 0;
  race->fires = false;
}

// Enters a class in the race. For a hidden neuron, it returns the code that later ones see.
static inline uint8_t race_enter(neuron_race *race, const neuron_entry *neuron, int32_t total) {
  int32_t score = soma_score(total, neuron->inhibitory, neuron->threshold);
  bool fires = score >= soma_least_firing((soma_kind)neuron->soma, neuron->strict);
  if (neuron->hidden) return fires ? neuron->on_code : neuron->off_code;
  if (answer_overtakes(score, fires, race->best, race->fires)) {
    race->best = score;
    race->nearest = race->classes;
    race->fires = fires;
  }
  race->classes++;
  return 0;
}

static inline uint32_t race_winner(const neuron_race *race, bool admitted) {
  return answer_word((uint8_t)race->nearest, race->best, race->fires && admitted);
}

// The answer of a model of a number, from the totals of its two neurons.
static inline uint32_t neurons_number(const neuron_entry *neurons, int32_t up, int32_t down,
                                      bool admitted) {
  int32_t score = answer_difference(soma_score(up, false, neurons[0].threshold),
                                    soma_score(down, false, neurons[1].threshold));
  return answer_word(0, score, admitted);
}
