#include "ranking.h"

#include <math.h>

#include "support/error.h"
#include "support/grow.h"

dendra_status ranking_add(ranking *r, double familiarity, bool known, dendra_error *err) {
  if (!GROW(r->rows, r->room, r->count + 1)) return fail_memory(err);
  r->rows[r->count++] = (ranked_row){familiarity, known};
  r->known += known;
  return DENDRA_OK;
}

static int by_familiarity(const void *a, const void *b) {
  double first = ((const ranked_row *)a)->familiarity,
         second = ((const ranked_row *)b)->familiarity;
  return (first > second) - (first < second);
}

double ranking_auroc(ranking *r) {
  if (!r->known || r->known == r->count) return NAN;
  qsort(r->rows, r->count, sizeof *r->rows, by_familiarity);
  double wins = 0, unknown_below = 0;
  for (size_t first = 0, end = 0; first < r->count; first = end) {
    double known = 0;
    while (end < r->count && r->rows[end].familiarity == r->rows[first].familiarity)
      known += r->rows[end++].known;
    double unknown = (double)(end - first) - known;
    wins += known * (unknown_below + unknown / 2);
    unknown_below += unknown;
  }
  return wins / (double)r->known / unknown_below;
}
