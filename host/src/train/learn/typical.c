// Measures the score that a class which is learnt later must match.
#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/order.h"
#include "train/train.h"

enum { SAMPLED_ROWS = 101 };

dendra_status train_measure_typical(const dendra_table *table, dendra_model *model,
                                    dendra_error *err) {
  if (learning_check_kind(model, NULL) != DENDRA_OK) return DENDRA_OK;
  uint8_t *codes = malloc(model_input_count(model));
  if (!codes) return fail_memory(err);
  int32_t best[SAMPLED_ROWS], scores[DENDRA_MAX_CLASSES];
  size_t count = MIN(table->rows.count, SAMPLED_ROWS);
  for (size_t i = 0; i < count; i++) {
    reference_encode(model, &table->rows, i * table->rows.count / count, codes);
    best[i] = reference_classify(model, codes, scores).score;
  }
  free(codes);
  qsort(best, count, sizeof *best, by_int32);
  model->learning.typical_score = MAX(best[count / 2], 1);
  return DENDRA_OK;
}
