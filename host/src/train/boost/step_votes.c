#include "train/boost/step_votes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/steps.h"

enum {
  MOST_VOTES = 8192, // with their copies; their sum then fits an answer's score
  PLACES_PER_VOTE = 2
};

static size_t cost_of(const step_votes *self, size_t pairs) {
  return pairs * self->budget.per_pair + self->budget.per_vote;
}

size_t step_budget_votes(step_budget budget) {
  return MIN(budget.most / (budget.per_pair + budget.per_vote) + 1, MOST_VOTES);
}

dendra_status step_votes_create(size_t somas, step_budget budget, step_votes *out,
                                dendra_error *err) {
  *out = (step_votes){.budget = budget};
  out->most_votes = step_budget_votes(budget);
  out->votes = calloc(out->most_votes, sizeof *out->votes);
  out->places = calloc(out->most_votes * PLACES_PER_VOTE, sizeof *out->places);
  out->biases = calloc(somas, sizeof *out->biases);
  return out->votes && out->places && out->biases ? DENDRA_OK : fail_memory(err);
}

void step_votes_release(step_votes *self) {
  free(self->votes);
  free(self->places);
  free(self->biases);
}

static uint32_t *place_of(const step_votes *self, const step_box *box) {
  random_source hash = {box->soma};
  for (const model_pair *pair = box->pairs; pair < box->pairs + box->pair_count; pair++)
    hash.state = random_bits(&hash) + pair->input + ((uint64_t)(uint16_t)pair->lo << 16) +
                 ((uint64_t)(uint16_t)pair->hi << 32);
  size_t count = self->most_votes * PLACES_PER_VOTE, place = random_below(&hash, count);
  while (self->places[place] &&
         memcmp(&self->votes[self->places[place] - 1].box, box, sizeof *box) != 0)
    place = (place + 1) % count;
  return &self->places[place];
}

static bool has_room(const step_votes *self, size_t votes, size_t cost) {
  return self->count + votes <= self->most_votes && self->cost + cost <= self->budget.most;
}

bool step_votes_add(step_votes *self, const step_box *box, double weight) {
  uint32_t *place = place_of(self, box);
  if (!*place) {
    if (!has_room(self, 1, cost_of(self, box->pair_count))) return false;
    self->votes[self->count++].box = *box;
    self->cost += cost_of(self, box->pair_count);
    *place = (uint32_t)self->count;
  }
  self->votes[*place - 1].weight += (float)weight;
  return true;
}

// The part of a box on one side of a split.
static step_box narrowed(step_box box, uint16_t input, uint8_t last_low_code, bool high) {
  size_t count = box.pair_count;
  model_pair *pair = step_pair_on(box.pairs, &count, input);
  box.pair_count = (uint16_t)count;
  if (high) pair->lo = (int16_t)(last_low_code + 1);
  else pair->hi = last_low_code;
  return box;
}

typedef struct {
  const split_tree *tree;
  const uint16_t *columns;
  step_vote votes[MOST_NODES / 2];
  size_t count;
} tree_votes;

// A split's larger side keeps the value of the whole, and the smaller one gets a box for the
// difference. Returns the value of the whole.
static float list_votes(tree_votes *self, size_t index, step_box box) {
  const split_node *nodes = self->tree->nodes, *node = &nodes[index];
  if (!node->low) return node->value;
  bool small = nodes[node->low + 1].rows < nodes[node->low].rows;
  uint16_t input = self->columns[node->feature];
  step_box inner = narrowed(box, input, node->last_low_code, small);
  float whole =
      list_votes(self, node->low + !small, narrowed(box, input, node->last_low_code, !small));
  float part = list_votes(self, node->low + small, inner);
  self->votes[self->count++] = (step_vote){inner, part - whole};
  return whole;
}

bool step_votes_add_tree(step_votes *self, const split_tree *tree, const uint16_t *columns,
                         size_t soma, double rate) {
  tree_votes listed = {.tree = tree, .columns = columns};
  float constant = list_votes(&listed, 0, (step_box){.soma = (uint16_t)soma});
  size_t cost = 0;
  for (size_t i = 0; i < listed.count; i++) cost += cost_of(self, listed.votes[i].box.pair_count);
  if (!has_room(self, listed.count, cost)) return false;
  for (size_t i = 0; i < listed.count; i++)
    step_votes_add(self, &listed.votes[i].box, rate * listed.votes[i].weight);
  self->biases[soma] += rate * constant;
  return true;
}

void step_votes_add_all(step_votes *self, const step_votes *other, size_t somas, double share) {
  for (const step_vote *vote = other->votes; vote < other->votes + other->count; vote++)
    step_votes_add(self, &vote->box, share * vote->weight);
  for (size_t soma = 0; soma < somas; soma++) self->biases[soma] += share * other->biases[soma];
}

void step_votes_round(step_votes *self, double unit) {
  size_t count = self->count;
  self->count = self->cost = 0;
  for (size_t i = 0; i < count; i++) {
    step_vote vote = {self->votes[i].box, (float)round(self->votes[i].weight * unit)};
    if (vote.weight == 0) continue;
    self->votes[self->count++] = vote;
    self->cost += cost_of(self, vote.box.pair_count);
  }
  size_t cast = self->count;
  for (step_vote *vote = self->votes; vote < self->votes + self->count; vote++) {
    size_t cost = cost_of(self, vote->box.pair_count), wanted = (size_t)fabsf(vote->weight);
    size_t copies = MIN((wanted - 1) / WEIGHT_MAX, MOST_VOTES - cast);
    copies = MIN(copies, (self->budget.most - self->cost) / cost);
    vote->weight = copysignf((float)MIN(wanted, (copies + 1) * WEIGHT_MAX), vote->weight);
    self->cost += copies * cost;
    cast += copies;
  }
}

void step_votes_make_positive(step_votes *self) {
  for (step_vote *vote = self->votes; vote < self->votes + self->count; vote++) {
    vote->box.soma ^= vote->weight < 0;
    vote->weight = fabsf(vote->weight);
  }
}

int32_t step_votes_least_total(const step_votes *self, size_t soma) {
  int32_t total = 0;
  for (const step_vote *vote = self->votes; vote < self->votes + self->count; vote++)
    if (vote->box.soma == soma && vote->weight < 0) total += (int32_t)vote->weight;
  return total;
}

dendra_status step_votes_export(const step_votes *self, size_t soma, dendra_model *model,
                                dendra_error *err) {
  for (const step_vote *vote = self->votes; vote < self->votes + self->count; vote++)
    if (vote->box.soma == soma)
      TRY(step_add_box(model, vote->box.pairs, vote->box.pair_count, (int64_t)vote->weight, err));
  return DENDRA_OK;
}
