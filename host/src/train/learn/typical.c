// Measures what a class that is learnt later must know of the trained ones: how high they score,
// and where they lie.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/order.h"
#include "support/rows.h"
#include "train/train.h"

enum {
  SAMPLED_ROWS = 101,
  PROFILED_ROWS = 256,
  MEAN_SLACK = 32 // codes
};

static dendra_status measure_score(const dendra_table *table, dendra_model *model,
                                   dendra_error *err) {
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

static int by_worth(const void *a, const void *b, void *context) {
  const dendra_model *model = context;
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  double lead = model->features[first].importance - model->features[second].importance;
  return lead != 0 ? (lead < 0) - (lead > 0) : (first > second) - (first < second);
}

// Seats read the most important columns.
static dendra_status choose_reads(dendra_model *model, dendra_error *err) {
  uint32_t *features = calloc(model->column_count, sizeof *features);
  if (!features) return fail_memory(err);
  size_t count = 0;
  for (uint32_t f = 0; f < model->column_count; f++)
    if (model->features[f].lowest < model->features[f].highest) features[count++] = f;
  qsort_r(features, count, sizeof *features, by_worth, model);
  seat_layout *layout = &model->learning.layout;
  layout->read_count = (uint8_t)MAX(MIN(count, SEAT_READS), 1);
  for (size_t r = 0; r < layout->read_count; r++) layout->reads[r] = (uint16_t)features[r];
  learning_deal_reads(layout);
  free(features);
  return DENDRA_OK;
}

// Some of a class's rows, spread evenly over the table.
typedef struct {
  size_t in_table, passed, count;
  size_t rows[PROFILED_ROWS];
} class_sample;

static void sample_classes(const dendra_table *table, class_sample *samples) {
  for (size_t row = 0; row < table->rows.count; row++) samples[table->labels[row]].in_table++;
  for (size_t row = 0; row < table->rows.count; row++) {
    class_sample *sample = &samples[table->labels[row]];
    if (sample->passed++ % howmany(sample->in_table, PROFILED_ROWS) == 0)
      sample->rows[sample->count++] = row;
  }
}

static void profile_class(const dendra_table *table, const dendra_model *model,
                          const class_sample *sample, learn_profile *out) {
  const seat_layout *layout = &model->learning.layout;
  int32_t codes[PROFILED_ROWS], count = (int32_t)sample->count;
  for (size_t r = 0; r < layout->read_count; r++) {
    const model_feature *feature = &model->features[layout->reads[r]];
    int32_t sum = 0, distances = 0;
    for (int32_t i = 0; i < count; i++) {
      double value = rows_value(&table->rows, sample->rows[i], feature->column);
      sum += codes[i] = reference_code(feature, value) << SEAT_FRACTION_BITS;
    }
    out->mean[r] = (uint16_t)(sum / MAX(count, 1));
    for (int32_t i = 0; i < count; i++) distances += abs(codes[i] - out->mean[r]);
    out->spread[r] = (uint16_t)(distances / MAX(count, 1));
  }
}

static dendra_status measure_profiles(const dendra_table *table, dendra_model *model,
                                      dendra_error *err) {
  model_learning *learning = &model->learning;
  if (!(learning->profiles = calloc(table->class_count, sizeof *learning->profiles)))
    return fail_memory(err);
  class_sample *samples = calloc(table->class_count, sizeof *samples);
  if (!samples) return fail_memory(err);
  sample_classes(table, samples);
  learning->profile_count = table->class_count;
  for (size_t c = 0; c < table->class_count; c++)
    profile_class(table, model, &samples[c], &learning->profiles[c]);
  free(samples);
  return DENDRA_OK;
}

// A feature gets more slack, the more the trained classes spread on it.
static void share_slack(model_learning *learning) {
  seat_layout *layout = &learning->layout;
  double spreads[SEAT_READS] = {0}, mean = 0;
  for (size_t r = 0; r < layout->read_count; r++) {
    for (size_t c = 0; c < learning->profile_count; c++)
      spreads[r] += ldexp(learning->profiles[c].spread[r], -SEAT_FRACTION_BITS) /
                    (double)learning->profile_count;
    mean += spreads[r] / layout->read_count;
  }
  for (size_t r = 0; r < layout->read_count; r++)
    layout->slacks[r] = (uint16_t)lround(fmax(MEAN_SLACK + spreads[r] - mean, 0));
}

dendra_status train_measure_typical(const dendra_table *table, dendra_model *model,
                                    dendra_error *err) {
  if (learning_check_kind(model, NULL) != DENDRA_OK) return DENDRA_OK;
  TRY(measure_score(table, model, err));
  TRY(choose_reads(model, err));
  TRY(measure_profiles(table, model, err));
  share_slack(&model->learning);
  return DENDRA_OK;
}
