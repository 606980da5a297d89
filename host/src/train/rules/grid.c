#include "train/rules/grid.h"

#include <stdlib.h>
#include <string.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"
#include "train/column.h"
#include "train/rules/sheet.h"

// Levels this many codes apart differ as much as if they shared no class.
static const double DISTANT_CODES = 32;
// Codes from a column's range to the outer levels, which only strangers reach.
enum { OUTSKIRTS = 20, INNER_LEVELS = LEVELS - 2 };

// Neighbouring codes that will share a level.
typedef struct {
  int first, last;
  double weight, code_sum;
  double *class_weights;
  double loss; // of joining the next run
} run;

typedef struct {
  const dendra_table *table;
  const double *weights;
  double *class_weights; // by code
  run runs[CODE_MAX + 1];
  int count;
} survey;

static void count_codes(survey *self, const model_feature *feature) {
  const dendra_table *table = self->table;
  double weights[CODE_MAX + 1] = {0};
  memset(self->class_weights, 0, sizeof weights * table->class_count);
  for (size_t row = 0; row < table->rows.count; row++) {
    uint8_t code = column_code(table, feature, row);
    weights[code] += self->weights[row];
    self->class_weights[code * table->class_count + table->labels[row]] += self->weights[row];
  }
  self->count = 0;
  for (int code = 0; code <= CODE_MAX; code++)
    if (weights[code] > 0)
      self->runs[self->count++] = (run){code,
                                        code,
                                        weights[code],
                                        weights[code] * code,
                                        self->class_weights + (size_t)code * table->class_count,
                                        0};
}

// Ward's measure, of both the mix of classes and the code.
static void weigh_join(const survey *self, run *a) {
  const run *b = a + 1;
  double apart = (a->code_sum / a->weight - b->code_sum / b->weight) / DISTANT_CODES;
  double distance = apart * apart;
  for (size_t c = 0; c < self->table->class_count; c++) {
    apart = a->class_weights[c] / a->weight - b->class_weights[c] / b->weight;
    distance += apart * apart;
  }
  a->loss = distance * a->weight * b->weight / (a->weight + b->weight);
}

static void join_runs(survey *self) {
  run *runs = self->runs;
  for (int i = 0; i + 1 < self->count; i++) weigh_join(self, &runs[i]);
  while (self->count > INNER_LEVELS) {
    int at = 0;
    for (int i = 1; i + 1 < self->count; i++)
      if (runs[i].loss < runs[at].loss) at = i;
    runs[at].last = runs[at + 1].last;
    runs[at].weight += runs[at + 1].weight;
    runs[at].code_sum += runs[at + 1].code_sum;
    for (size_t c = 0; c < self->table->class_count; c++)
      runs[at].class_weights[c] += runs[at + 1].class_weights[c];
    self->count--;
    memmove(&runs[at + 1], &runs[at + 2], (size_t)(self->count - at - 1) * sizeof *runs);
    if (at > 0) weigh_join(self, &runs[at - 1]);
    if (at + 1 < self->count) weigh_join(self, &runs[at]);
  }
}

// Writes, for each code, the index of the nearest run.
static void map_to_runs(const survey *self, uint8_t *nearest) {
  const run *runs = self->runs;
  for (int code = 0, at = 0; code <= CODE_MAX; code++) {
    at += at + 1 < self->count && 2 * code > runs[at].last + runs[at + 1].first;
    nearest[code] = (uint8_t)at;
  }
}

// Gini's purity of the levels, less what each level gains by chance.
static double merit_of(const survey *self) {
  double purity = 0, total = 0;
  for (const run *level = self->runs; level < self->runs + self->count; level++) {
    total += level->weight;
    for (size_t c = 0; c < self->table->class_count; c++)
      purity += level->class_weights[c] * level->class_weights[c] / level->weight;
  }
  double chance = 1 - 1 / (double)self->table->class_count;
  return purity / total - chance * self->count / (double)self->table->rows.count;
}

// Whether a number that the guard accepts can lie on either side of the start of this code.
static bool divides(const model_feature *feature, int code) {
  int cut = code - feature->first_code - 1;
  return !feature->category_count && cut >= 0 && cut < (int)feature->cut_count &&
         feature->cuts[cut] > feature->limits.bounds.low &&
         feature->cuts[cut] < feature->limits.bounds.high;
}

static void add_outer_levels(const survey *self, const model_feature *feature,
                             grid_feature *fitted) {
  int low = self->runs[0].first - OUTSKIRTS, high = self->runs[self->count - 1].last + OUTSKIRTS;
  if (fitted->gap_code < 0 && divides(feature, low)) {
    for (int code = low; code <= CODE_MAX; code++) fitted->levels[code]++;
    fitted->level_count++;
  }
  if (!divides(feature, high)) return;
  for (int code = high; code <= CODE_MAX; code++) fitted->levels[code]++;
  fitted->level_count++;
}

static grid_feature fit_levels(survey *self, const model_feature *feature) {
  count_codes(self, feature);
  grid_feature fitted = {
      .column = feature->column, .unordered = feature->category_count > 0, .gap_code = -1};
  if (self->runs[0].first == feature->missing_code &&
      self->runs[0].first < reference_code(feature, feature->span.low))
    fitted.gap_code = self->runs[0].first;
  map_to_runs(self, fitted.snapped);
  for (int code = 0; code <= CODE_MAX; code++)
    fitted.snapped[code] = (uint8_t)self->runs[fitted.snapped[code]].first;
  join_runs(self);
  map_to_runs(self, fitted.levels);
  fitted.level_count = self->count;
  if (self->count > 1) add_outer_levels(self, feature, &fitted);
  for (int code = CODE_MAX; code >= 0; code--)
    fitted.first_codes[fitted.levels[code]] = (uint8_t)code;
  fitted.merit = merit_of(self);
  return fitted;
}

static void keep_feature(grid *self, const grid_feature *feature) {
  if (self->feature_count < MOST_FEATURES) {
    self->features[self->feature_count++] = *feature;
    return;
  }
  grid_feature *worst = self->features;
  for (size_t f = 1; f < MOST_FEATURES; f++)
    if (self->features[f].merit < worst->merit) worst = &self->features[f];
  if (feature->merit > worst->merit) *worst = *feature;
}

dendra_status grid_create(const dendra_table *table, const double *weights,
                          const dendra_model *model, grid *out, dendra_error *err) {
  *out =
      (grid){.features = malloc(MOST_FEATURES * sizeof *out->features), .rows = table->rows.count};
  survey columns = {.table = table,
                    .weights = weights,
                    .class_weights = calloc((CODE_MAX + 1) * table->class_count, sizeof(double))};
  bool allocated = out->features && columns.class_weights;
  for (size_t c = 0; allocated && c < model->column_count; c++) {
    grid_feature feature = fit_levels(&columns, &model->features[c]);
    // When no column varies, the last is kept all the same, so that a row is never empty.
    bool last_resort = !out->feature_count && c + 1 == model->column_count;
    if (feature.level_count > 1 || last_resort) keep_feature(out, &feature);
  }
  free(columns.class_weights);
  out->stride = sheet_stride(out->feature_count);
  if (!allocated || !(out->codes = calloc(out->rows, out->stride))) return fail_memory(err);
  for (size_t row = 0; row < out->rows; row++)
    for (size_t f = 0; f < out->feature_count; f++)
      out->codes[row * out->stride + f] =
          column_code(table, &model->features[out->features[f].column], row);
  return DENDRA_OK;
}

void grid_release(grid *self) {
  free(self->features);
  free(self->codes);
}
