#include "tally.h"

#include <math.h>

#include "support/error.h"
#include "support/grow.h"

dendra_status tally_init(tally *t, size_t classes, dendra_error *err) {
  *t = (tally){.classes = classes};
  t->confusion = calloc((classes + 1) * (classes + 1), sizeof *t->confusion);
  return t->confusion ? DENDRA_OK : fail_memory(err);
}

dendra_status tally_add(tally *t, size_t truth, dendra_answer answer, dendra_error *err) {
  size_t row = t->known + t->unknown;
  if (!GROW(t->scored, t->room, row + 1)) return fail_memory(err);
  t->scored[row] = (scored_row){answer.score, truth < t->classes};
  t->confusion[truth * (t->classes + 1) + (answer.accepted ? answer.nearest : t->classes)]++;
  if (truth < t->classes) {
    t->known++;
    t->nearest_correct += answer.nearest == truth;
    t->correct += answer.nearest == truth && answer.accepted;
    t->rejected += !answer.accepted;
  } else {
    t->unknown++;
    t->false_accepts += answer.accepted;
  }
  return DENDRA_OK;
}

size_t tally_count(const tally *t, size_t truth, size_t answer) {
  return t->confusion[truth * (t->classes + 1) + answer];
}

static int by_score(const void *a, const void *b) {
  int32_t first = ((const scored_row *)a)->score, second = ((const scored_row *)b)->score;
  return (first > second) - (first < second);
}

double tally_auroc(tally *t) {
  if (!t->known || !t->unknown) return NAN;
  size_t count = t->known + t->unknown;
  qsort(t->scored, count, sizeof *t->scored, by_score);
  double wins = 0, unknown_below = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    double known = 0;
    while (end < count && t->scored[end].score == t->scored[first].score)
      known += t->scored[end++].known;
    double unknown = (double)(end - first) - known;
    wins += known * (unknown_below + unknown / 2);
    unknown_below += unknown;
  }
  return wins / (double)t->known / (double)t->unknown;
}

void tally_free(tally *t) {
  free(t->confusion);
  free(t->scored);
}
