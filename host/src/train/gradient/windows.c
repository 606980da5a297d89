#include "train/gradient/windows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"

enum { SWAPS_TRIED = 4 };

// What any pair is worth over a repeat, which leaves a cell idle, as a share of the usual pair.
static const float FILL_BONUS = 0.3F;

// What a dendrite would like to read.
typedef struct {
  uint32_t count, features[MOST_PAIRS];
  float worth[MOST_PAIRS];
} wishes;

typedef struct {
  dendrite_net *net;
  wishes *wanted;  // by window
  float *worth;    // by feature; all zero between uses
  uint32_t *order; // of the features, the allowed ones first
  size_t allowed;
  random_source *random;
} fitting;

static int by_falling_worth(const void *a, const void *b, void *worth) {
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  const float *of = worth;
  if (of[first] != of[second]) return of[first] > of[second] ? -1 : 1;
  return first < second ? -1 : 1;
}

// Rows press hard on a feature that hardly varies, as its faces cap the vote for all of them alike.
static float worth_of(const dendrite_net *net, const net_pair *pair) {
  return net_importance(pair) * sqrtf(net->table->variances[pair->feature] + 1);
}

// Leaves a worth of 1 for each of the features that a board has room for.
static void allow_features(fitting *fit) {
  const dendrite_net *net = fit->net;
  net_pair pairs[MOST_PAIRS];
  for (size_t k = 0; k < net->shape.dendrites; k++)
    for (size_t p = net_get(net, k, pairs); p-- > 0;)
      fit->worth[pairs[p].feature] += worth_of(net, &pairs[p]);
  for (uint32_t f = 0; f < net->table->features; f++) fit->order[f] = f;
  qsort_r(fit->order, net->table->features, sizeof *fit->order, by_falling_worth, fit->worth);
  for (size_t i = 0; i < net->table->features; i++) fit->worth[fit->order[i]] = i < fit->allowed;
}

static void gather_wishes(fitting *fit) {
  dendrite_net *net = fit->net;
  allow_features(fit);
  net_pair pairs[MOST_PAIRS];
  for (size_t k = 0; k < net->shape.dendrites; k++) {
    wishes *wish = &fit->wanted[k];
    float total = 0;
    for (size_t p = net_get(net, k, pairs); p-- > 0;) {
      if (fit->worth[pairs[p].feature] == 0) continue;
      wish->features[wish->count] = pairs[p].feature;
      total += wish->worth[wish->count++] = worth_of(net, &pairs[p]);
    }
    for (size_t p = 0; p < wish->count; p++)
      wish->worth[p] += FILL_BONUS * total / (float)wish->count;
  }
  for (size_t slot = 0; slot < net->slots; slot++)
    if (fit->worth[net->sequence[slot]] == 0)
      net->sequence[slot] = fit->order[random_below(fit->random, fit->allowed)];
  memset(fit->worth, 0, net->table->features * sizeof *fit->worth);
}

static bool window_has(const uint32_t *window, uint32_t feature) {
  uint32_t found = 0;
  for (int i = 0; i < WINDOW_SLOTS; i++) found |= window[i] == feature;
  return found;
}

static const uint32_t *window_of(const dendrite_net *net, size_t dendrite) {
  return net->sequence + window_start(dendrite, net->shape.cells);
}

// Gives a slot the feature that adds most to the windows over it, which are first up to end.
static void fill_slot(fitting *fit, size_t slot, size_t first, size_t end) {
  uint32_t *sequence = fit->net->sequence, best = sequence[slot];
  sequence[slot] = UINT32_MAX;
  for (size_t k = first; k < end; k++) {
    const wishes *wish = &fit->wanted[k];
    const uint32_t *window = window_of(fit->net, k);
    for (size_t p = 0; p < wish->count; p++)
      fit->worth[wish->features[p]] +=
          (float)!window_has(window, wish->features[p]) * wish->worth[p];
  }
  float most = fit->worth[best];
  for (size_t k = first; k < end; k++)
    for (size_t p = 0; p < fit->wanted[k].count; p++) {
      uint32_t feature = fit->wanted[k].features[p];
      if (fit->worth[feature] > most) most = fit->worth[best = feature];
      fit->worth[feature] = 0;
    }
  sequence[slot] = best;
}

static void fill_slots(fitting *fit) {
  const net_shape *shape = &fit->net->shape;
  for (size_t slot = 0, first = 0, end = 0; slot < fit->net->slots; slot++) {
    while (end < shape->dendrites && window_start(end, shape->cells) <= slot) end++;
    while (window_start(first, shape->cells) + WINDOW_SLOTS <= slot) first++;
    fill_slot(fit, slot, first, end);
  }
}

static float window_worth(const fitting *fit, size_t dendrite, size_t window) {
  const wishes *wish = &fit->wanted[dendrite];
  const uint32_t *features = window_of(fit->net, window);
  float worth = 0;
  for (size_t p = 0; p < wish->count; p++)
    worth += (float)window_has(features, wish->features[p]) * wish->worth[p];
  return worth;
}

static void swap_dendrites(fitting *fit, size_t a, size_t b) {
  wishes wish = fit->wanted[a];
  fit->wanted[a] = fit->wanted[b];
  fit->wanted[b] = wish;
  pair_block *blocks = fit->net->blocks;
  for (size_t each = fit->net->blocks_each, i = 0; i < each; i++) {
    pair_block pairs = blocks[a * each + i];
    blocks[a * each + i] = blocks[b * each + i];
    blocks[b * each + i] = pairs;
  }
}

static void trade_windows(fitting *fit, size_t first, size_t end) {
  for (size_t a = first; a < end; a++)
    for (int tried = 0; tried < SWAPS_TRIED; tried++) {
      size_t b = first + random_below(fit->random, end - first);
      if (window_worth(fit, a, b) + window_worth(fit, b, a) >
          window_worth(fit, a, a) + window_worth(fit, b, b))
        swap_dendrites(fit, a, b);
    }
}

dendra_status windows_choose(dendrite_net *net, size_t sweeps, random_source *random,
                             dendra_error *err) {
  size_t features = net->table->features;
  fitting fit = {.net = net,
                 .wanted = calloc(net->shape.dendrites, sizeof *fit.wanted),
                 .worth = calloc(features, sizeof *fit.worth),
                 .order = calloc(features, sizeof *fit.order),
                 .allowed = net->shape.most_features,
                 .random = random};
  bool allocated = fit.wanted && fit.worth && fit.order;
  if (allocated) {
    gather_wishes(&fit);
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
      fill_slots(&fit);
      for (size_t c = 0; c < net->table->classes; c++)
        trade_windows(&fit, net->starts[c], net->starts[c + 1]);
    }
  }
  free(fit.wanted);
  free(fit.worth);
  free(fit.order);
  return allocated ? DENDRA_OK : fail_memory(err);
}
