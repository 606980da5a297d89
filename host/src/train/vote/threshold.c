#include "train/vote/threshold.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/portable_math.h"

enum {
  TAIL_ROWS = 10,
  HALF_TRUSTED_GROUPS = 40,
  GROUP_CAUTION = 5, // sampling errors
  MOST_OWN_ROWS = 2000
};

static const double CAUTION = 1.6;      // sampling errors, as the rate is a limit
static const double CLEAR_MARGIN = 0.1; // the most that this adds where the classes lie apart
static const double TELLING_RANK = 2;   // with fewer rows below it, the threshold is a guess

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

static double count_groups(const held_rows *held) {
  const uint32_t *groups = held->table->goals.groups;
  size_t count = 1;
  for (size_t i = 1; i < held->count; i++)
    count += groups[held->rows[i]] != groups[held->rows[i - 1]];
  return (double)count;
}

// A group's rows pass or fail together, so few groups show little of how low new ones may score.
// Where classes lie apart, unknown ones crowd around the threshold, and caution would let many in.
double threshold_safe_rate(const validation *folds, double rate) {
  const held_rows *held = &folds->held;
  if (!held->count) return rate;
  if (held->table->goals.groups)
    return rate / (1 + GROUP_CAUTION / sqrt(rate * count_groups(held)));
  double rank = rate * (double)held->count, told = MIN(rank / TELLING_RANK, 1);
  double margin = CAUTION / sqrt(rank);
  if (held->table->classes > 1) margin = MIN(margin, CLEAR_MARGIN + fold_doubt(folds->folds) - 1);
  return rate * told * told / (1 + margin);
}

double threshold_trust(const held_rows *held) {
  if (!held->table->goals.groups) return 1;
  return count_groups(held) / (count_groups(held) + HALF_TRUSTED_GROUPS);
}

dendra_status threshold_limit(const dendra_model *model, const coded_table *table, double rate,
                              double *threshold, dendra_error *err) {
  size_t count = MIN(table->rows, MOST_OWN_ROWS);
  uint8_t *inputs = calloc(model_input_count(model), 1);
  int32_t *scores = calloc(model->neuron_count, sizeof *scores);
  float best[MOST_OWN_ROWS];
  bool allocated = inputs && scores;
  for (size_t i = 0; allocated && i < count; i++) {
    const uint8_t *codes = coded_row(table, i * table->rows / count);
    for (size_t f = 0; f < table->features; f++) inputs[table->columns[f]] = codes[f];
    reference_scores(model, inputs, scores);
    best[i] = (float)scores[0];
    for (size_t c = 1; c < model->neuron_count; c++) best[i] = MAX(best[i], (float)scores[c]);
  }
  free(inputs);
  free(scores);
  if (!allocated) return fail_memory(err);
  qsort(best, count, sizeof *best, by_value);
  *threshold = MIN(*threshold, best[(size_t)(rate * (double)count)]);
  return DENDRA_OK;
}
