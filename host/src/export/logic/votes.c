// From dendrites to the terms of each neuron's score.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/logic/logic.h"

enum { MOST_RIVALS = 1024 }; // dendrites; finding that they exclude each other takes the square

// The dendrites of some neurons, from `first` on.
typedef struct {
  logic_design *design;
  netlist *net;
  const model_dendrite *first;
  size_t count;
  net_signal *tests, *scratch;
  signal_list *boxes;
  uint32_t *twins;     // by dendrite: the first with the same box
  net_signal *insides; // by dendrite that is its own twin: whether the row is in its box
  net_signal *casts;   // by the first dendrite of a step vote: whether that is cast
} vote_builder;

// ---- Boxes, each built once ----

static int by_value(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) -
         (*(const uint32_t *)a < *(const uint32_t *)b);
}

static int compare_boxes(const signal_list *a, const signal_list *b) {
  if (a->count != b->count) return a->count < b->count ? -1 : 1;
  return memcmp(a->signals, b->signals, a->count * sizeof *a->signals);
}

static int by_box(const void *a, const void *b, void *boxes) {
  const signal_list *box = boxes;
  int order = compare_boxes(&box[*(const uint32_t *)a], &box[*(const uint32_t *)b]);
  return order ? order : by_value(a, b);
}

static size_t sort_distinct(net_signal *signals, size_t count) {
  qsort(signals, count, sizeof *signals, by_value);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!kept || signals[i] != signals[kept - 1]) signals[kept++] = signals[i];
  return kept;
}

static void list_boxes(vote_builder *self) {
  net_signal *next = self->tests;
  uint32_t *order = self->scratch;
  for (uint32_t d = 0; d < self->count; d++) {
    size_t count = logic_box_tests(self->design, &self->first[d], next);
    self->boxes[d] = (signal_list){next, sort_distinct(next, count)};
    next += count;
    order[d] = d;
  }
  qsort_r(order, self->count, sizeof *order, by_box, self->boxes);
  for (size_t i = 0; i < self->count; i++) {
    bool again = i && !compare_boxes(&self->boxes[order[i - 1]], &self->boxes[order[i]]);
    self->twins[order[i]] = again ? self->twins[order[i - 1]] : order[i];
  }
  for (size_t d = 0; d < self->count; d++)
    if (self->twins[d] != d) self->boxes[d].count = 0;
}

static size_t vote_end(const vote_builder *self, size_t d) {
  do d++;
  while (d < self->count && dendrite_continues_step(&self->first[d]));
  return d;
}

static void build_union(vote_builder *self, size_t first, size_t end) {
  for (size_t d = first; d < end; d++) {
    size_t twin = self->twins[d];
    if (twin == d)
      self->insides[d] = net_all(self->net, self->boxes[d].signals, self->boxes[d].count);
    self->scratch[d - first] = self->insides[twin] ^ self->first[d].inhibitory;
  }
  self->casts[first] = net_any(self->net, self->scratch, end - first);
  net_count_use(self->net, self->casts[first]);
}

// ---- Votes that exclude each other, as the leaves of a decision tree do, need no adder ----

static bool are_apart(const dendra_model *model, const model_dendrite *a, const model_dendrite *b) {
  if (a->inhibitory || b->inhibitory) return false;
  const model_pair *of_a = &model->pairs[a->first_pair], *of_b = &model->pairs[b->first_pair];
  for (size_t i = 0; i < a->pair_count; i++)
    for (size_t j = 0; j < b->pair_count; j++)
      if (of_a[i].input == of_b[j].input && (of_a[i].hi < of_b[j].lo || of_b[j].hi < of_a[i].lo))
        return true;
  return false;
}

// The end of the run of votes from `first` of which at most one is ever cast.
static size_t rivals_end(const vote_builder *self, size_t first, size_t limit) {
  size_t end = vote_end(self, first);
  for (; end < limit && vote_end(self, end) - first <= MOST_RIVALS; end = vote_end(self, end))
    for (size_t later = end, last = vote_end(self, end); later < last; later++)
      for (size_t d = end; d-- > first;)
        if (!are_apart(self->design->job->model, &self->first[d], &self->first[later])) return end;
  return end;
}

// Adds the weight of the one rival that is cast, or 0, counted from the least of those.
static void add_rivals(vote_builder *self, size_t first, size_t end, int sign, net_terms *score) {
  int least = 0, most = 0;
  for (size_t d = first; d < end; d++) {
    least = MIN(least, sign * self->first[d].weight);
    most = MAX(most, sign * self->first[d].weight);
  }
  score->constant += least;
  score->least += least;
  score->most += most;
  bool copied = end - first > 1 || __builtin_popcount(most - least) > 1;
  for (unsigned place = 0; (most - least) >> place; place++) {
    bool usual = -least >> place & 1;
    size_t count = 0;
    for (size_t d = first; d < end; d = vote_end(self, d)) {
      if (((sign * self->first[d].weight - least) >> place & 1) == usual) continue;
      net_signal cast = self->casts[d];
      bool again = net_at(self->net, cast)->uses > 1 || (copied && abs(self->first[d].weight) > 2);
      self->scratch[count++] = again ? net_gate(self->net, cast) : cast;
    }
    net_add_term(self->net, score, net_any(self->net, self->scratch, count) ^ usual, place);
  }
}

static void build_neurons(vote_builder *self, size_t first_neuron, size_t count,
                          net_terms *scores) {
  const model_neuron *neurons = self->design->job->model->neurons;
  size_t start = neurons[first_neuron].first_dendrite;
  for (size_t n = first_neuron; n < first_neuron + count; n++) {
    self->net->part = (net_part){PART_VOTES, (uint32_t)n};
    size_t d = neurons[n].first_dendrite - start, end = d + neurons[n].dendrite_count;
    for (; d < end; d = vote_end(self, d)) build_union(self, d, vote_end(self, d));
  }
  for (size_t n = first_neuron; n < first_neuron + count; n++) {
    self->net->part = (net_part){PART_SUM, (uint32_t)n};
    scores[n].constant = scores[n].least = scores[n].most = -(int64_t)neurons[n].threshold;
    size_t d = neurons[n].first_dendrite - start, end = d + neurons[n].dendrite_count;
    for (size_t next; d < end; d = next) {
      next = rivals_end(self, d, end);
      add_rivals(self, d, next, neurons[n].inhibitory ? -1 : 1, &scores[n]);
    }
  }
}

bool logic_make_votes(logic_design *design, size_t first_neuron, size_t count, net_terms *scores) {
  const dendra_model *model = design->job->model;
  const model_neuron *first = &model->neurons[first_neuron], *last = first + count - 1;
  vote_builder self = {.design = design,
                       .net = &design->net,
                       .first = model->dendrites + first->first_dendrite,
                       .count =
                           last->first_dendrite + last->dendrite_count - first->first_dendrite};
  size_t pairs = 0, room = self.count + 1;
  for (size_t d = 0; d < self.count; d++) pairs += self.first[d].pair_count;
  self.tests = calloc(2 * pairs + 4 * room, sizeof *self.tests);
  self.boxes = calloc(room, sizeof *self.boxes);
  bool built = self.tests && self.boxes;
  if (built) {
    self.scratch = self.tests + 2 * pairs;
    self.twins = self.scratch + room;
    self.insides = self.twins + room;
    self.casts = self.insides + room;
    list_boxes(&self);
    self.net->part = (net_part){PART_SHARED, 0};
    built = logic_share(self.net, self.boxes, self.count);
  }
  if (built) build_neurons(&self, first_neuron, count, scores);
  free(self.tests);
  free(self.boxes);
  return built;
}
