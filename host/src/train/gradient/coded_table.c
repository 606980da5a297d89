#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"
#include "train/column.h"
#include "train/gradient/examples.h"
#include "train/gradient/kernels.h"

enum { VARIANCE_ROWS = 4096 };

static const double LEAST_WEIGHT = 1e-15; // so that sums of weights stay above 0 as floats

static void scale_weights(const dendra_table *table, float *weights) {
  double most = 0;
  for (size_t row = 0; table->weights && row < table->rows.count; row++)
    most = MAX(most, table->weights[row]);
  for (size_t row = 0; row < table->rows.count; row++)
    weights[row] = table->weights ? (float)MAX(table->weights[row] / most, LEAST_WEIGHT) : 1;
}

// In long double, where the square of any double is finite.
static void standardise_targets(const dendra_table *table, row_goals *goals) {
  long double weight = 0, sum = 0, squares = 0, first = table->targets[0];
  for (size_t row = 0; row < table->rows.count; row++) {
    weight += goals->weights[row];
    sum += goals->weights[row] * (table->targets[row] - first);
  }
  long double mean = first + sum / weight;
  for (size_t row = 0; row < table->rows.count; row++)
    squares += goals->weights[row] * (table->targets[row] - mean) * (table->targets[row] - mean);
  long double deviation = sqrtl(squares / weight);
  for (size_t row = 0; row < table->rows.count; row++)
    goals->targets[row] = deviation > 0 ? (float)((table->targets[row] - mean) / deviation) : 0;
  goals->target_mean = (double)mean;
  goals->target_deviation = (double)deviation;
}

// Each soma needs a row to start its dendrites from, even if all targets are equal.
static void label_targets(size_t rows, row_goals *goals) {
  size_t above = 0;
  for (size_t row = 0; row < rows; row++) {
    goals->labels[row] = goals->targets[row] > 0 ? SOMA_UP : SOMA_DOWN;
    above += goals->targets[row] > 0;
  }
  if (above == 0 || above == rows) goals->labels[0] = above ? SOMA_DOWN : SOMA_UP;
}

static dendra_status read_goals(const dendra_table *table, row_goals *goals, dendra_error *err) {
  size_t rows = table->rows.count;
  if (table->targets && rows < NUMBER_SOMAS)
    return fail(err, DENDRA_EINVAL, "a number cannot be learnt from 1 sample; give more rows");
  goals->groups = table->groups;
  goals->labels = calloc(rows, sizeof *goals->labels);
  goals->weights = calloc(rows, sizeof *goals->weights);
  if (!goals->labels || !goals->weights) return fail_memory(err);
  scale_weights(table, goals->weights);
  if (!table->targets) {
    memcpy(goals->labels, table->labels, rows * sizeof *goals->labels);
    return DENDRA_OK;
  }
  if (!(goals->targets = calloc(rows, sizeof *goals->targets))) return fail_memory(err);
  standardise_targets(table, goals);
  label_targets(rows, goals);
  return DENDRA_OK;
}

// The code that the dendrites see, which is the stand-in where the guard refuses a value.
static bool feature_varies(const dendra_table *table, const model_feature *feature) {
  uint8_t first = column_code(table, feature, 0);
  for (size_t row = 1; row < table->rows.count; row++)
    if (column_code(table, feature, row) != first) return true;
  return false;
}

static float variance_of(const coded_table *table, size_t feature) {
  double count = 0, sum = 0, squares = 0;
  for (size_t row = 0; row < table->rows; row += howmany(table->rows, VARIANCE_ROWS)) {
    double code = coded_row(table, row)[feature];
    count++;
    sum += code;
    squares += code * code;
  }
  return (float)((squares - sum * sum / count) / count);
}

static dendra_status allocate_features(coded_table *self, dendra_error *err) {
  self->stride = roundup(self->features, ROW_CHUNK);
  self->codes = calloc(self->rows, self->stride);
  self->variances = calloc(self->features, sizeof *self->variances);
  self->relevance = calloc(self->stride, sizeof *self->relevance);
  if (!self->columns || !self->codes || !self->variances || !self->relevance)
    return fail_memory(err);
  for (size_t f = 0; f < self->features; f++) self->relevance[f] = INT16_MAX;
  return DENDRA_OK;
}

dendra_status coded_table_create(const dendra_table *table, const dendra_model *model,
                                 coded_table *out, dendra_error *err) {
  *out = (coded_table){.rows = table->rows.count,
                       .classes = table->targets ? NUMBER_SOMAS : table->class_count,
                       .columns = calloc(model->feature_count, sizeof *out->columns),
                       .owns_goals = true};
  TRY(read_goals(table, &out->goals, err));
  for (size_t f = 0; out->columns && f < model->feature_count; f++)
    if (feature_varies(table, &model->features[f])) out->columns[out->features++] = (uint16_t)f;
  // If none varies, the first feature serves to learn which class is commonest.
  out->features = MAX(out->features, 1);

  TRY(allocate_features(out, err));
  for (size_t row = 0; row < out->rows; row++)
    for (size_t f = 0; f < out->features; f++)
      out->codes[row * out->stride + f] =
          column_code(table, &model->features[out->columns[f]], row);
  for (size_t f = 0; f < out->features; f++) out->variances[f] = variance_of(out, f);
  return DENDRA_OK;
}

dendra_status coded_table_copy(const coded_table *table, coded_table *out, dendra_error *err) {
  *out = (coded_table){.rows = table->rows,
                       .features = table->features,
                       .classes = table->classes,
                       .columns = calloc(table->features, sizeof *out->columns),
                       .goals = table->goals};
  TRY(allocate_features(out, err));
  memcpy(out->codes, table->codes, table->rows * table->stride);
  memcpy(out->columns, table->columns, table->features * sizeof *out->columns);
  memcpy(out->variances, table->variances, table->features * sizeof *out->variances);
  return DENDRA_OK;
}

static size_t count_relevant(const coded_table *self, int least) {
  size_t count = 0;
  for (size_t f = 0; f < self->features; f++) count += self->relevance[f] >= least;
  return count;
}

// Sets the relevance of all but the first `most` to 0.
static void strike_features(coded_table *self, size_t most) {
  int least = 0; // becomes the greatest relevance that `most` features reach
  for (int bit = (INT16_MAX + 1) / 2; bit; bit /= 2)
    if (count_relevant(self, least + bit) >= most) least += bit;
  size_t ties = most - count_relevant(self, least + 1);
  for (size_t f = 0; f < self->features; f++) {
    if (self->relevance[f] == least && ties) ties--;
    else if (self->relevance[f] <= least) self->relevance[f] = 0;
  }
}

void coded_table_narrow(coded_table *self, size_t most) {
  most = most / ROW_CHUNK * ROW_CHUNK; // so that rows need no padding
  if (self->features <= most) return;
  strike_features(self, most);
  uint8_t *next = self->codes;
  for (size_t row = 0; row < self->rows; row++)
    for (size_t f = 0; f < self->features; f++)
      if (self->relevance[f]) *next++ = coded_row(self, row)[f];
  for (size_t f = 0, kept = 0; f < self->features; f++) {
    if (!self->relevance[f]) continue;
    self->columns[kept] = self->columns[f];
    self->variances[kept] = self->variances[f];
    self->relevance[kept++] = self->relevance[f];
  }
  self->features = self->stride = most;
}

void coded_table_release(coded_table *self) {
  free(self->codes);
  free(self->columns);
  free(self->variances);
  free(self->relevance);
  if (!self->owns_goals) return;
  free(self->goals.labels);
  free(self->goals.targets);
  free(self->goals.weights);
}
