#include "train/gradient/growth.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"

enum {
  PROBES = 16, // rows that stand for a class
  SEED_PICKS = 4
};

static const float SEED_MARGIN = 16; // codes
static const float NEW_PAIR_MARGIN = 24;
static const float NEW_PAIR_SQUARE = 0.1F; // of the dendrite's mean second moment
static const float EVEN_SHARE = 0.25F;     // of the dendrites, given out regardless of need

size_t growth_blocks(const coded_table *table) {
  return MIN(howmany(table->features, BLOCK_PAIRS), MOST_BLOCKS);
}

// As many features as the table has, each about as often as it is relevant. All of a narrow
// table's features can be tried, so each of them comes once.
static void draw_features(const coded_table *table, random_source *random, uint32_t *list) {
  size_t features = table->features, total = 0;
  for (size_t f = 0; f < features; f++) total += (size_t)table->relevance[f];
  size_t owed = random_below(random, total), drawn = 0;
  for (uint32_t f = 0; f < features; f++) {
    owed += features > MOST_PAIRS ? features * (size_t)table->relevance[f] : total;
    while (drawn < owed / total) list[drawn++] = f;
  }
  if (features > WINDOW_SLOTS) random_shuffle(random, list, features);
}

static dendra_status list_features(const coded_table *table, size_t length, random_source *random,
                                   uint32_t **out, dendra_error *err) {
  if (!(*out = calloc(roundup(length, table->features), sizeof **out))) return fail_memory(err);
  for (size_t first = 0; first < length; first += table->features)
    draw_features(table, random, *out + first);
  return DENDRA_OK;
}

// Neighbouring dendrites try overlapping runs of a list, as they will share slots if they keep
// them.
static dendra_status list_trials(const dendrite_net *net, random_source *random, uint32_t **out,
                                 dendra_error *err) {
  size_t length = net->slots * net->blocks_each + 2 * net->table->features + MOST_PAIRS;
  return list_features(net->table, length, random, out, err);
}

static net_pair *find_pair(net_pair *pairs, size_t count, uint32_t feature) {
  for (size_t p = 0; p < count; p++)
    if (pairs[p].feature == feature) return &pairs[p];
  return NULL;
}

// Names the features of a dendrite's window, and then of its trials, if any, to fill its blocks.
static size_t choose_features(const dendrite_net *net, size_t dendrite, const uint32_t *trials,
                              net_pair *pairs) {
  size_t start = window_start(dendrite, net->shape.cells), count = 0;
  for (const uint32_t *slot = net->sequence + start; slot < net->sequence + start + WINDOW_SLOTS;
       slot++)
    if (!find_pair(pairs, count, *slot)) pairs[count++].feature = *slot;
  if (!trials) return count;
  size_t room = MIN(net->blocks_each * BLOCK_PAIRS, net->table->features);
  trials += start * (net->blocks_each - 1);
  for (const uint32_t *end = trials + 2 * net->table->features; trials < end && count < room;
       trials++)
    if (!find_pair(pairs, count, *trials)) pairs[count++].feature = *trials;
  return count;
}

// A cube around a row, wide enough for the nearest of a few rows of its class.
static void plant(dendrite_net *net, size_t dendrite, const examples *set, uint32_t row,
                  const uint32_t *trials, random_source *random) {
  net_pair pairs[MOST_PAIRS];
  size_t count = choose_features(net, dendrite, trials, pairs);
  const uint8_t *centre = coded_row(net->table, row);
  int nearest = CODE_MAX;
  for (int i = 0; i < PROBES; i++) {
    const uint8_t *other = examples_pick_row(set, label_of(net->table, row), random);
    int distance = 0;
    for (size_t p = 0; p < count; p++)
      distance = MAX(distance, abs(other[pairs[p].feature] - centre[pairs[p].feature]));
    nearest = MIN(nearest, distance);
  }
  float radius = SEED_MARGIN + (float)nearest;
  for (size_t p = 0; p < count; p++) {
    float middle = centre[pairs[p].feature];
    pairs[p] = net_pair_between(net, pairs[p].feature, middle - radius, middle + radius);
  }
  net_set(net, dendrite, pairs, count);
}

static double class_need(const examples *set, const float *errors, size_t class_index) {
  double sum = FLT_MIN;
  for (size_t i = set->starts[class_index]; i < set->starts[class_index + 1]; i++)
    sum += errors[i] * set->table->goals.weights[set->rows[i]];
  return sqrt(sum);
}

// The array runs at full rate when each class has an even number of dendrites.
static void share_dendrites(dendrite_net *net, const examples *set, const float *errors) {
  size_t classes = net->table->classes, dendrites = net->shape.dendrites;
  size_t lot = dendrites % 2 == 0 && dendrites >= 2 * classes ? 2 : 1, lots = dendrites / lot;
  size_t least = MAX((size_t)(EVEN_SHARE * (double)lots / (double)classes), 1);
  double all_need = 0, need = 0, spare = (double)(lots - least * classes);
  for (size_t c = 0; c < classes; c++) all_need += class_need(set, errors, c);
  for (size_t c = 0; c < classes; c++) {
    need += class_need(set, errors, c);
    net->starts[c + 1] = lot * (least * (c + 1) + (size_t)round(spare * need / all_need));
  }
}

// The hardest of a few rows of the class; or its rows in turn, if each can have a dendrite.
static uint32_t pick_centre(const dendrite_net *net, const examples *set, const float *errors,
                            size_t class_index, size_t dendrite, random_source *random) {
  size_t rows = examples_in_class(set, class_index);
  if (rows <= net->starts[class_index + 1] - net->starts[class_index])
    return set->rows[set->starts[class_index] + dendrite % rows];
  size_t hardest = 0;
  for (int pick = 0; pick < SEED_PICKS; pick++) {
    size_t i = examples_pick(set, class_index, random);
    if (pick == 0 || errors[i] > errors[hardest]) hardest = i;
  }
  return set->rows[hardest];
}

dendra_status growth_seed(dendrite_net *net, const examples *set, const float *errors,
                          random_source *random, dendra_error *err) {
  uint32_t *trials;
  TRY(list_features(net->table, net->slots, random, &trials, err));
  memcpy(net->sequence, trials, net->slots * sizeof *trials);
  free(trials);
  TRY(list_trials(net, random, &trials, err));
  share_dendrites(net, set, errors);
  for (size_t c = 0; c < net->table->classes; c++)
    for (size_t k = net->starts[c]; k < net->starts[c + 1]; k++)
      plant(net, k, set, pick_centre(net, set, errors, c, k, random), trials, random);
  free(trials);
  return DENDRA_OK;
}

// A new pair starts clear of most of its class, so that it changes little until it is pushed in.
static net_pair new_pair(const dendrite_net *net, const examples *set, size_t class_index,
                         uint32_t feature, float square, random_source *random) {
  uint8_t least = CODE_MAX, greatest = 0;
  for (int i = 0; i < PROBES; i++) {
    uint8_t code = examples_pick_row(set, class_index, random)[feature];
    least = MIN(least, code);
    greatest = MAX(greatest, code);
  }
  net_pair pair = net_pair_between(net, feature, (float)least - NEW_PAIR_MARGIN,
                                   (float)greatest + NEW_PAIR_MARGIN);
  pair.square[0] = pair.square[1] = square;
  return pair;
}

static int by_falling_importance(const void *a, const void *b) {
  const net_pair *first = a, *second = b;
  float lead = net_importance(first) - net_importance(second);
  if (lead != 0) return lead > 0 ? -1 : 1;
  return first->feature < second->feature ? -1 : 1;
}

// Writes the dendrite into `pruned`, which shares the network's memory and may have fewer blocks.
static void prune_dendrite(const dendrite_net *net, dendrite_net *pruned, size_t dendrite,
                           size_t class_index, const examples *set, const uint32_t *trials,
                           random_source *random) {
  net_pair old[MOST_PAIRS], pairs[MOST_PAIRS];
  size_t old_count = net_get(net, dendrite, old);
  float square = 0;
  for (size_t p = 0; p < old_count; p++)
    square += (old[p].square[0] + old[p].square[1]) * NEW_PAIR_SQUARE / 2 / (float)old_count;

  size_t count = choose_features(net, dendrite, trials, pairs);
  for (size_t p = 0; p < count; p++) {
    const net_pair *kept = find_pair(old, old_count, pairs[p].feature);
    pairs[p] = kept ? *kept : new_pair(net, set, class_index, pairs[p].feature, square, random);
  }
  if (!trials && count > net->shape.width) {
    qsort(pairs, count, sizeof *pairs, by_falling_importance);
    count = net->shape.width;
  }
  net_set(pruned, dendrite, pairs, count);
}

dendra_status growth_prune(dendrite_net *net, const examples *set, bool final,
                           random_source *random, dendra_error *err) {
  uint32_t *trials = NULL;
  if (!final) TRY(list_trials(net, random, &trials, err));
  dendrite_net pruned = *net;
  if (final) pruned.blocks_each = 1;
  for (size_t c = 0; c < net->table->classes; c++)
    for (size_t k = net->starts[c]; k < net->starts[c + 1]; k++)
      prune_dendrite(net, &pruned, k, c, set, trials, random);
  *net = pruned;
  free(trials);
  return DENDRA_OK;
}
