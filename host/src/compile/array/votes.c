// States each vote as one that a lane can add: never negative, and at most a byte.
#include <stdlib.h>
#include <sys/param.h>

#include "compile/array/schedule.h"

// From a value t to -t - 1, which is 0 or more exactly when t is not; or back again.
static void complement(array_box *box) {
  if (box->growth) box->growth = 0;
  else box->growth = box->negate ? -1 : 1;
  box->negate = !box->negate;
}

void array_cast_vote(array_box *box, int weight, bool against) {
  box->weight = (uint8_t)abs(weight);
  if (weight && (weight < 0) != against) {
    // To take a weight away when the box fires is to add it when the box does not.
    complement(box);
    box->bias = box->weight;
  } else if (!weight && against) {
    box->negate = !box->negate;
    box->bias = ARRAY_FOLD_BIAS;
  }
}

uint32_t array_largest_vote(array_box box) {
  if (box.weight || box.bias) return MAX(box.weight, box.bias);
  int vote = TAU_MAX;
  for (size_t p = 0; p < box.pair_count && !box.negate; p++)
    vote = MIN(vote, (box.pairs[p].hi - box.pairs[p].lo) / 2);
  return (uint32_t)MAX(vote, 0);
}

void array_spill_union(array_job *first) {
  for (array_job *job = first, *end = first + first->union_size; job < end; job++) {
    if (job->box.growth) complement(&job->box);
    job->box.weight = job->box.bias = 0;
    job->piece.kind = PIECE_FOLD;
    job->union_size = 0;
    job->join_max = true;
  }
}
