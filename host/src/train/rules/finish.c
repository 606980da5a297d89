#include "train/rules/finish.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const double FUZZY_LOGITS = 4; // below the threshold, where a membership reaches 0

// No row's best score is less.
static int least_possible(const rule_class *classes, size_t count) {
  int least = INT32_MIN;
  for (const rule_class *rules = classes; rules < classes + count; rules++) {
    int lowest = rules->bias;
    for (size_t t = 0; t < rules->count; t++) lowest += MIN(rules->terms[t].weight, 0);
    least = MAX(least, lowest);
  }
  return least;
}

static int least_usual(const pool *source, const rule_class *classes, double reject) {
  int8_t scores[PROBE_ROWS], best[PROBE_ROWS];
  memset(best, INT8_MIN, sizeof best);
  for (size_t c = 0; c < source->classes; c++) {
    SIMD_PICK(sheet_score)(&source->probes, &classes[c], scores);
    for (size_t row = 0; row < PROBE_ROWS; row++) best[row] = (int8_t)MAX(best[row], scores[row]);
  }
  size_t counts[UINT8_MAX + 1] = {0}, below = 0;
  for (size_t row = 0; row < PROBE_ROWS; row++) counts[best[row] - INT8_MIN]++;
  int score = INT8_MIN;
  while ((double)(below += counts[score - INT8_MIN]) <= reject * PROBE_ROWS) score++;
  return score;
}

void finish_thresholds(const pool *source, const rule_class *classes, double reject,
                       dendra_model *model) {
  int least =
      reject > 0 ? least_usual(source, classes, reject) : least_possible(classes, source->classes);
  for (size_t c = 0; c < source->classes; c++) model->neurons[c].threshold += least;
  model->fuzzy_unit = FUZZY_LOGITS / model->softmax_scale;
}

static int count_covered(const sheet *rows, const rule_term *term) {
  uint64_t cover[PROBE_ROWS / WORD_ROWS];
  SIMD_PICK(sheet_cover)(rows, term, -1, cover);
  int count = 0;
  for (size_t word = 0; word < rows->words; word++) count += __builtin_popcountll(cover[word]);
  return count;
}

static void credit_tests(const sheet *rows, const grid *table, const rule_term *term,
                         dendra_model *model) {
  int covered = count_covered(rows, term);
  for (int b = 0; b < term->count; b++)
    for (int t = 0; t < term->boxes[b].count; t++) {
      rule_term wider = *term;
      rule_box *box = &wider.boxes[b];
      size_t column = table->features[box->tests[t].feature].column;
      box->tests[t] = box->tests[--box->count];
      model->features[column].importance +=
          abs(term->weight) * (count_covered(rows, &wider) - covered);
    }
}

void finish_importances(const pool *source, const grid *table, const rule_class *classes,
                        dendra_model *model) {
  for (size_t c = 0; c < source->classes; c++)
    for (size_t t = 0; t < classes[c].count; t++)
      credit_tests(&source->probes, table, &classes[c].terms[t], model);
  double total = 0;
  for (size_t c = 0; c < model->column_count; c++) total += model->features[c].importance;
  for (size_t c = 0; total > 0 && c < model->column_count; c++)
    model->features[c].importance /= total;
}
