#include "model/logic_cost.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/portable_math.h"

enum {
  MOST_RIVALS = 1024, // dendrites; finding that they exclude each other takes the square
  LUT_INPUTS = 4
};

static const double CROWDING = 0.006;  // boxes share more gates as more tests use each comparator
static const double MATCH_LUTS = 1.45; // for each bit of the scores in a match of the tournament

static size_t vote_end(const dendra_model *model, size_t d, size_t limit) {
  do d++;
  while (d < limit && dendrite_continues_step(&model->dendrites[d]));
  return d;
}

static bool are_apart(const dendra_model *model, const model_dendrite *a, const model_dendrite *b) {
  if (a->inhibitory || b->inhibitory) return false;
  const model_pair *of_a = &model->pairs[a->first_pair], *of_b = &model->pairs[b->first_pair];
  for (size_t i = 0; i < a->pair_count; i++)
    for (size_t j = 0; j < b->pair_count; j++)
      if (of_a[i].input == of_b[j].input && (of_a[i].hi < of_b[j].lo || of_b[j].hi < of_a[i].lo))
        return true;
  return false;
}

size_t logic_rivals_end(const dendra_model *model, size_t first, size_t limit) {
  size_t end = vote_end(model, first, limit);
  for (size_t next; end < limit && (next = vote_end(model, end, limit)) - first <= MOST_RIVALS;
       end = next)
    for (size_t later = end; later < next; later++)
      for (size_t d = end; d-- > first;)
        if (!are_apart(model, &model->dendrites[d], &model->dendrites[later])) return end;
  return end;
}

static int bit_length(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

// A test of one bit is a wire, and one of two bits can join the gates that use it.
static double comparator_luts(const model_feature *feature, unsigned code, unsigned uses) {
  size_t top = MAX(feature->first_code + feature->cut_count, feature->missing_code);
  int bits = bit_length(top) - __builtin_ctz(code);
  if (bits <= 1) return 0;
  if (bits == 2) return MIN((float)uses * LOGIC_TEST_LUTS, LOGIC_CUT_LUTS);
  return bits <= LUT_INPUTS ? LOGIC_CUT_LUTS : 2 * LOGIC_CUT_LUTS;
}

typedef uint8_t code_uses[CODE_MAX + 1]; // by the code from which a test holds; it saturates

static size_t count_use(code_uses uses, int code) {
  if (code <= 0 || code > CODE_MAX) return 0;
  uses[code] += uses[code] < UINT8_MAX;
  return 1;
}

static double box_luts(const dendra_model *model, code_uses *uses) {
  size_t tests = 0, comparators = 0;
  for (size_t p = 0; p < model->pair_count; p++) {
    model_pair pair = model->pairs[p];
    tests += count_use(uses[pair.input], pair.lo) + count_use(uses[pair.input], pair.hi + 1);
  }
  double luts = 0;
  for (size_t f = 0; f < model->feature_count; f++)
    for (unsigned code = 1; code <= CODE_MAX; code++) {
      if (!uses[f][code]) continue;
      comparators++;
      luts += comparator_luts(&model->features[f], code, uses[f][code]);
    }
  double crowd = portable_log((double)(tests + 1) / (double)(comparators + 1));
  return luts + LOGIC_TEST_LUTS * (double)tests * portable_exp(-CROWDING * crowd * crowd);
}

typedef struct {
  int64_t least, most;
} range;

// Each bit of the rivals' one vote is an OR of some of them, and an input to the adder.
static double rivals_luts(const dendra_model *model, size_t first, size_t end, range *total) {
  int least = 0, most = 0;
  for (size_t d = first; d < end; d++) {
    least = MIN(least, model->dendrites[d].weight);
    most = MAX(most, model->dendrites[d].weight);
  }
  total->least += least;
  total->most += most;
  int inputs = 0;
  unsigned places = 0;
  for (size_t d = first; d < end; d = vote_end(model, d, end)) {
    unsigned changed = (unsigned)((model->dendrites[d].weight - least) ^ -least);
    inputs += __builtin_popcount(changed);
    places |= changed;
  }
  int bits = __builtin_popcount(places);
  return LOGIC_VOTE_LUTS * (float)bits + LOGIC_TEST_LUTS * (float)(inputs - bits);
}

static double vote_luts(const dendra_model *model) {
  double luts = 0;
  range all = {INT64_MAX, INT64_MIN};
  size_t sums = 0;
  for (const model_neuron *n = model->neurons; n < model->neurons + model->neuron_count; n++) {
    range score = {-n->threshold, -n->threshold};
    size_t end = n->first_dendrite + n->dendrite_count;
    for (size_t d = n->first_dendrite, next; d < end; d = next) {
      next = logic_rivals_end(model, d, end);
      luts += rivals_luts(model, d, next, &score);
    }
    all = (range){MIN(all.least, score.least), MAX(all.most, score.most)};
    sums += n->dendrite_count > 0;
  }
  return sums
             ? luts + MATCH_LUTS * (double)(sums - 1) * bit_length((uint64_t)(all.most - all.least))
             : 0;
}

dendra_status logic_cost(const dendra_model *model, size_t *luts, dendra_error *err) {
  code_uses *uses = calloc(model_input_count(model), sizeof *uses);
  if (!uses) return fail_memory(err);
  *luts = (size_t)ceil(box_luts(model, uses) + vote_luts(model));
  free(uses);
  return DENDRA_OK;
}
