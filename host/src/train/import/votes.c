#include "train/import/votes.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/grow.h"
#include "train/import/parsimony.h"
#include "train/steps.h"

typedef struct {
  size_t first_pair, pair_count; // in the order of their inputs
  int64_t weight;
} vote;

typedef struct {
  vote *votes;
  model_pair *pairs;
  size_t count, room, pair_count, pair_room;
} ballot;

// A vote for the rows that reach a node.
static dendra_status cast(ballot *b, const walk *trees, size_t node, int64_t weight,
                          dendra_error *err) {
  if (!GROW(b->votes, b->room, b->count + 1) ||
      !GROW(b->pairs, b->pair_room, b->pair_count + trees->nodes[node].depth))
    return fail_memory(err);
  vote box = {.first_pair = b->pair_count, .weight = weight};
  for (; trees->nodes[node].depth; node = trees->nodes[node].parent) {
    const walk_node *parent = &trees->nodes[trees->nodes[node].parent];
    model_pair *pair = step_pair_on(&b->pairs[box.first_pair], &box.pair_count, parent->feature);
    if (node == parent->right) pair->lo = (int16_t)MAX(pair->lo, parent->boundary);
    else pair->hi = (int16_t)MIN(pair->hi, parent->boundary - 1);
  }
  b->pair_count += box.pair_count;
  b->votes[b->count++] = box;
  return DENDRA_OK;
}

static dendra_status cast_term(ballot *b, const walk *trees, term t, double unit, int32_t *levels,
                               dendra_error *err) {
  TRY(parsimony_levels(trees, t, unit, levels, err));
  for (size_t i = trees->starts[t.tree] + 1; i < trees->starts[t.tree + 1]; i++) {
    int32_t change = levels[i] - levels[trees->nodes[i].parent];
    if (change) TRY(cast(b, trees, i, change, err));
  }
  return DENDRA_OK;
}

static int by_box(const void *a, const void *b, void *pairs) {
  const vote *first = a, *second = b;
  const model_pair *p = (model_pair *)pairs + first->first_pair;
  const model_pair *q = (model_pair *)pairs + second->first_pair;
  for (size_t left = MIN(first->pair_count, second->pair_count); left; left--, p++, q++) {
    if (p->input != q->input) return p->input - q->input;
    if (p->lo != q->lo) return p->lo - q->lo;
    if (p->hi != q->hi) return p->hi - q->hi;
  }
  return (first->pair_count > second->pair_count) - (first->pair_count < second->pair_count);
}

// Trees often have boxes in common, which then vote once.
static dendra_status add_boxes(ballot *b, dendra_model *model, dendra_error *err) {
  if (b->count) qsort_r(b->votes, b->count, sizeof *b->votes, by_box, b->pairs);
  for (size_t i = 0; i < b->count;) {
    vote box = b->votes[i++];
    while (i < b->count && !by_box(&box, &b->votes[i], b->pairs))
      box.weight += b->votes[i++].weight;
    TRY(step_add_box(model, b->pairs + box.first_pair, box.pair_count, box.weight, err));
  }
  return DENDRA_OK;
}

dendra_status votes_add(const walk *trees, size_t output, double unit, dendra_model *model,
                        int64_t *constant, dendra_error *err) {
  int32_t *levels = calloc(trees->forest->node_count + 1, sizeof *levels);
  if (!levels) return fail_memory(err);
  ballot b = {0};
  dendra_status status = DENDRA_OK;
  *constant = 0;
  for (size_t tree = 0; !status && tree < trees->forest->tree_count; tree++) {
    if (!walk_feeds(trees, tree, output)) continue;
    status = cast_term(&b, trees, levels_term(trees, tree, output), unit, levels, err);
    *constant += levels[trees->starts[tree]];
  }
  if (!status) status = add_boxes(&b, model, err);
  free(b.votes);
  free(b.pairs);
  free(levels);
  return status;
}
