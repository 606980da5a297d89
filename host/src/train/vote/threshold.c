#include "train/vote/threshold.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/portable_math.h"

enum { TAIL_ROWS = 10 };

static int by_value(const void *a, const void *b) {
  float first = *(const float *)a, second = *(const float *)b;
  return (first > second) - (first < second);
}

// On average, a share of i / (count + 1) of new rows falls below the ith least total. The first few
// vary too much to be used alone, so there the totals are taken to have an exponential tail.
double threshold_place(float *totals, size_t count, double rate) {
  if (count < 2 || !(rate > 0)) return -INFINITY;
  qsort(totals, count, sizeof *totals, by_value);
  double rank = rate * (double)(count + 1);
  size_t tail = MIN(TAIL_ROWS, count);
  if (rank >= (double)tail) return totals[MIN((size_t)rank, count) - 1];
  double spread = 0;
  for (size_t i = 0; i + 1 < tail; i++) spread += totals[tail - 1] - totals[i];
  return totals[tail - 1] - spread / (double)(tail - 1) * portable_log((double)tail / rank);
}
