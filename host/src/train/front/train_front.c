#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/front/windows.h"

enum {
  VALUE_REACH = 1 << 13, // of a feature's training values, which leaves room for its guard
  PAIRS_A_CLASS = 384,
  // A model with spare room lies in RAM, and its classes must not outvote a new one.
  LEARNING_PAIRS_A_CLASS = 64,
  LEAST_PAIRS = 1024,
  MOST_PAIRS = 4096
};

typedef struct {
  window_set set;
  model_front *front;
  size_t picks;   // the front's first features; the rest are for the channels' health
  double *totals; // by feature and window
  char **names;
  float *values;
  uint32_t *numbers; // one a window
  double *reals;     // likewise
  dendra_table *table;
} training;

static dendra_status check_samples(const dendra_table *samples, const dendra_train_options *options,
                                   dendra_error *err) {
  if (options->window < DENDRA_MIN_WINDOW || options->window > DENDRA_MAX_WINDOW)
    return fail(err, DENDRA_EINVAL, "a window has from %d to %d samples", DENDRA_MIN_WINDOW,
                DENDRA_MAX_WINDOW);
  if (options->hop > DENDRA_MAX_WINDOW)
    return fail(err, DENDRA_EINVAL, "a hop has at most %d samples", DENDRA_MAX_WINDOW);
  if (samples->rows.columns > DENDRA_MAX_CHANNELS)
    return fail(err, DENDRA_ELIMIT, "%zu channels are past the limit of %d; --ignore some",
                samples->rows.columns, DENDRA_MAX_CHANNELS);
  for (size_t c = 0; c < samples->rows.columns; c++)
    if (samples->columns[c].category_count)
      return fail(err, DENDRA_EINVAL,
                  "column '%.60s' holds words, so it is no channel; --ignore it, or name it with "
                  "--recording",
                  samples->columns[c].name);
  return DENDRA_OK;
}

static dendra_status choose_features(training *self, dendra_error *err) {
  const dendra_train_options *options = self->set.options;
  size_t channels = self->set.samples->rows.columns;
  size_t health = options->reject == DENDRA_REJECT_OFF ? 0 : HEALTH_FEATURES * channels;
  TRY(front_create(channels, FRONT_PICKS + channels + health, &self->front, err));
  model_front *front = self->front;
  self->set.front = front;
  front->window = options->window;
  front->hop = options->hop ? options->hop : options->window / 2;
  TRY(channels_fit(self->set.samples, front, err));
  TRY(windows_cut(&self->set, err));
  TRY(pick_features(&self->set, front->features, &self->picks, err));
  if (health) health_list(front, front->features + self->picks);
  front->feature_count = self->picks + health;
  size_t rows = self->set.count;
  if (!(self->totals = calloc(front->feature_count, rows * sizeof *self->totals)))
    return fail_memory(err);
  TRY(windows_totals(&self->set, rows, front->features, self->picks, true, self->totals, err));
  if (!health) return DENDRA_OK;
  return windows_totals(&self->set, rows, front->features + self->picks, health, false,
                        self->totals + self->picks * rows, err);
}

// A sample fits as it is, and the guard must see when it saturates.
static uint8_t choose_shift(const training *self, size_t f) {
  const front_feature *feature = &self->front->features[f];
  if (f >= self->picks && feature->pool != FRONT_STRENGTH) return 0;
  double largest = 0;
  for (size_t i = 0; i < self->set.count; i++)
    largest = fmax(largest, fabs(self->totals[f * self->set.count + i]));
  uint8_t shift = 0;
  while (ldexp(largest, -shift) >= VALUE_REACH) shift++;
  return shift;
}

// The trainer sees zeros for the channels' health, and so makes no use of those columns.
static dendra_status fill_columns(training *self, dendra_error *err) {
  model_front *front = self->front;
  size_t columns = front->feature_count, rows = self->set.count;
  self->names = calloc(columns, sizeof *self->names);
  self->values = calloc(rows, columns * sizeof *self->values);
  if (!self->names || !self->values) return fail_memory(err);
  for (size_t f = 0; f < columns; f++) {
    front_feature *feature = &front->features[f];
    feature->shift = choose_shift(self, f);
    self->names[f] =
        f < self->picks ? front_feature_name(front, feature) : health_name(front, f - self->picks);
    if (!self->names[f]) return fail_memory(err);
  }
  for (size_t i = 0; i < rows; i++) {
    int16_t base = 0;
    for (size_t f = 0; f < self->picks; f++)
      self->values[i * columns + f] =
          front_finish(&front->features[f], (int64_t)self->totals[f * rows + i], &base);
  }
  return DENDRA_OK;
}

static const double *at_middles(training *self, const double *by_sample) {
  for (size_t i = 0; i < self->set.count; i++)
    self->reals[i] = by_sample[self->set.windows[i].middle];
  return self->reals;
}

static dendra_status wrap_table(training *self, dendra_table **out, dendra_error *err) {
  const dendra_table *samples = self->set.samples;
  const char *const *names = (const char *const *)self->names;
  dendra_rows rows = {.data = self->values,
                      .format = DENDRA_FLOATS,
                      .count = self->set.count,
                      .columns = self->front->feature_count};
  if (!samples->labels)
    return dendra_table_wrap_targets(&rows, names, at_middles(self, samples->targets), out, err);
  for (size_t i = 0; i < rows.count; i++)
    self->numbers[i] = samples->labels[self->set.windows[i].middle];
  return dendra_table_wrap(&rows, names, self->numbers, (const char *const *)samples->class_names,
                           samples->class_count, out, err);
}

static dendra_status make_table(training *self, dendra_error *err) {
  const dendra_table *samples = self->set.samples;
  self->numbers = calloc(self->set.count, sizeof *self->numbers);
  self->reals = calloc(self->set.count, sizeof *self->reals);
  if (!self->numbers || !self->reals) return fail_memory(err);
  TRY(fill_columns(self, err));
  dendra_table *table;
  TRY(wrap_table(self, &table, err));
  self->table = table;
  for (size_t i = 0; i < self->set.count; i++) self->numbers[i] = self->set.windows[i].group;
  TRY(dendra_table_set_recordings(self->table, self->numbers, err));
  if (samples->weights)
    TRY(dendra_table_set_weights(self->table, at_middles(self, samples->weights), err));
  if (samples->label_name && !(self->table->label_name = strdup(samples->label_name)))
    return fail_memory(err);
  return origin_copy(&samples->origin, &self->table->origin, err);
}

// Step votes read only their own bounds, so fewer levels would save them nothing.
static dendra_status attach_front(training *self, dendra_model *model, dendra_error *err) {
  model->front = self->front;
  self->front = NULL;
  if (model->margin_count || model->node_count)
    for (size_t f = 0; f < model->feature_count; f++) levels_merge(model, f);
  if (self->picks < model->column_count)
    TRY(health_guard(&self->set, self->totals + self->picks * self->set.count, model, err));
  return model_finish(model, err);
}

// Overlapping windows are many rows that say little, so the model is sized by its classes.
static dendra_status train(training *self, dendra_model **out, dendra_error *err) {
  TRY(check_samples(self->set.samples, self->set.options, err));
  TRY(choose_features(self, err));
  TRY(make_table(self, err));
  dendra_train_options options = *self->set.options;
  size_t each = options.spare ? LEARNING_PAIRS_A_CLASS : PAIRS_A_CLASS;
  if (!options.pairs && !options.board)
    options.pairs = MIN(MAX(each * self->table->class_count, LEAST_PAIRS), MOST_PAIRS);
  TRY(train_table(self->table, options, out, err));
  return attach_front(self, *out, err);
}

dendra_status train_front(const dendra_table *samples, const dendra_train_options *options,
                          dendra_model **out, dendra_error *err) {
  training self = {.set = {.samples = samples, .options = options}};
  dendra_status status = train(&self, out, err);
  dendra_table_free(self.table);
  for (size_t f = 0; self.names && f < self.set.front->feature_count; f++) free(self.names[f]);
  void *arrays[] = {self.set.windows, self.totals,  self.names,
                    self.values,      self.numbers, self.reals};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  front_free(self.front);
  if (status == DENDRA_OK) return status;
  dendra_model_free(*out);
  *out = NULL;
  return status;
}
