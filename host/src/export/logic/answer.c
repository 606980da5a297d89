// From the neurons' votes to the bits of the answer.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/logic/logic.h"
#include "runtime/answer.h"
#include "support/error.h"

static void shift(net_terms *terms, int64_t amount) {
  terms->constant += amount;
  terms->least += amount;
  terms->most += amount;
}

static net_number constant_number(uint32_t value) {
  net_number number;
  for (size_t i = 0; i < NUMBER_BITS; i++) number.bits[i] = value >> i & 1;
  return number;
}

// Leaves the terms counted from `base`, so that their sum is never negative.
static net_number sum_from(logic_design *design, size_t neuron, net_terms *score, int64_t base) {
  design->net.part = (net_part){PART_SUM, (uint32_t)neuron};
  shift(score, -base);
  return net_sum(&design->net, score);
}

static net_signal fires(logic_design *design, size_t neuron, const net_number *sum, int64_t base) {
  const model_neuron *self = &design->job->model->neurons[neuron];
  int64_t least = soma_least_firing(self->soma, self->strict);
  return net_gate(&design->net,
                  net_at_least(&design->net, sum->bits, NUMBER_BITS, least - base, 0));
}

// A hidden neuron ends a batch, since the next may read it.
static bool build_votes(logic_design *design, net_terms *scores) {
  const dendra_model *model = design->job->model;
  for (size_t n = 0, first = 0; n < model->neuron_count; n++) {
    if (!model->neurons[n].hidden && n + 1 < model->neuron_count) continue;
    if (!logic_make_votes(design, first, n + 1 - first, scores)) return false;
    first = n + 1;
    if (!model->neurons[n].hidden) continue;
    int64_t base = scores[n].least;
    net_number sum = sum_from(design, n, &scores[n], base);
    logic_set_hidden(design, n, fires(design, n, &sum, base));
  }
  return true;
}

typedef struct {
  net_number nearest, score;
  int64_t least, most; // of the score
  net_signal accepted;
} outcome;

static outcome subtract_somas(logic_design *design, net_terms *up, const net_terms *down) {
  for (size_t a = 0; a < down->count; a++) {
    up->constant -= INT64_C(1) << down->addends[a].place;
    net_add_term(&design->net, up, net_not(down->addends[a].signal), down->addends[a].place);
  }
  up->constant -= down->constant;
  up->least -= down->most;
  up->most -= down->least;
  design->net.part = (net_part){PART_SUM, 0};
  return (outcome){constant_number(0), net_sum(&design->net, up), up->least, up->most, NET_TRUE};
}

// The roundest base that leaves the sums no wider. It has the fewest bits to add back.
static int64_t common_base(int64_t least, int64_t most) {
  int64_t room = 1;
  while (room <= most - least) room *= 2;
  int64_t unit = room;
  while (most - (least & -unit) >= room) unit /= 2;
  return least & -unit;
}

static bool limiters_differ(const dendra_model *model) {
  for (size_t c = 1; c < model->class_count; c++)
    if (model->neurons[model->class_neurons[c]].strict !=
        model->neurons[model->class_neurons[0]].strict)
      return true;
  return false;
}

// Where limiters differ, a class that fires wins a tie, so that becomes its key's lowest bit.
static net_player class_player(logic_design *design, size_t class, net_terms *scores, int64_t base,
                               bool breaks_ties) {
  size_t neuron = design->job->model->class_neurons[class];
  net_player player = {sum_from(design, neuron, &scores[neuron], base), constant_number(class)};
  if (!breaks_ties) return player;
  net_signal firing = fires(design, neuron, &player.key, base);
  memmove(player.key.bits + 1, player.key.bits, (NUMBER_BITS - 1) * sizeof *player.key.bits);
  player.key.bits[0] = firing;
  return player;
}

static outcome pick_winner(logic_design *design, net_terms *scores, net_player *players) {
  const dendra_model *model = design->job->model;
  netlist *net = &design->net;
  net_terms best = {.least = INT64_MIN, .most = INT64_MIN};
  int64_t least = INT64_MAX;
  for (size_t c = 0; c < model->class_count; c++) {
    const net_terms *score = &scores[model->class_neurons[c]];
    least = MIN(least, score->least);
    best.least = MAX(best.least, score->least);
    best.most = MAX(best.most, score->most);
  }
  int64_t base = best.constant = common_base(least, best.most);
  bool breaks_ties = limiters_differ(model);

  for (size_t c = 0; c < model->class_count; c++)
    players[c] = class_player(design, c, scores, base, breaks_ties);

  net->part = (net_part){PART_WINNER, 0};
  net_player winner = net_tournament(net, players, model->class_count);
  for (unsigned b = breaks_ties; b < NUMBER_BITS; b++)
    net_add_term(net, &best, winner.key.bits[b], b - breaks_ties);
  outcome result = {winner.place, net_sum(net, &best), best.least, best.most, winner.key.bits[0]};
  free(best.addends);
  if (breaks_ties) return result;
  size_t any = model->class_neurons[0];
  result.accepted = model->neurons[any].strict ? fires(design, any, &winner.key, base)
                                               : net_not(result.score.bits[NUMBER_BITS - 1]);
  return result;
}

static outcome build_outcome(logic_design *design, net_terms *scores, net_player *players) {
  switch (design->job->model->output) {
  case DENDRA_OUTPUT_CLASS: return pick_winner(design, scores, players);
  case DENDRA_OUTPUT_NUMBER: break;
  }
  return subtract_somas(design, &scores[0], &scores[1]);
}

static dendra_status build_answer(logic_design *design, net_terms *scores, net_player *players,
                                  dendra_error *err) {
  netlist *net = &design->net;
  if (!logic_make_tests(design) || !build_votes(design, scores)) return fail_memory(err);
  outcome result = build_outcome(design, scores, players);
  TRY(export_check_scores(result.least, result.most, err));
  net->part = (net_part){PART_WINNER, 0};
  net_signal *bits = design->answer.bits;
  for (size_t b = 0; b < ANSWER_CLASS_BITS; b++) *bits++ = net_gate(net, result.nearest.bits[b]);
  for (size_t b = 0; b < ANSWER_SCORE_BITS; b++) *bits++ = result.score.bits[b];
  *bits = net_gate(net, net_and(net, result.accepted, design->admitted));
  return net->out_of_memory ? fail_memory(err) : DENDRA_OK;
}

dendra_status logic_make_answer(logic_design *design, dendra_error *err) {
  size_t count = design->job->model->neuron_count;
  net_terms *scores = calloc(count, sizeof *scores);
  net_player *players = calloc(count, sizeof *players);
  dendra_status status =
      scores && players ? build_answer(design, scores, players, err) : fail_memory(err);
  for (size_t n = 0; scores && n < count; n++) free(scores[n].addends);
  free(players);
  free(scores);
  return status;
}
