// Rows for checking an export, with the reference's answers. They keep inside the training values.
// Random ones would nearly all be rejected, so each is led towards a class of its own, by keeping
// the random changes that bring it no further away. The last few then get one value far out.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "export/export.h"
#include "model/reference.h"
#include "runtime/answer.h"
#include "support/error.h"
#include "support/random.h"

enum {
  LEAST_ROWS = 32,
  FAR_OUT_ROWS = 4,
  MOST_CHANGES = 500,   // for one row
  MOST_WORK = 100000000 // pairs evaluated for all rows
};

typedef struct {
  const export_job *job;
  random_source random;
  int64_t *values, *trial; // by column
  uint8_t *codes;
  int32_t *scores;
} row_search;

static int64_t random_within(random_source *random, int64_t least, int64_t most) {
  return least + (most > least ? random_below(random, (size_t)(most - least + 1)) : 0);
}

// Gives a feature's column an ordinary value whose code is in lo..hi, or near to that.
static void draw_value(row_search *self, size_t f, int lo, int hi) {
  const export_job *job = self->job;
  const model_feature *feature = &job->model->features[f];
  integer_range ordinary = job->columns[feature->column].ordinary;
  int code = (int)random_within(&self->random, MAX(lo, export_code(job, f, ordinary.least)),
                                MIN(hi, export_code(job, f, ordinary.most)));
  int64_t value = random_within(&self->random, MAX(export_code_start(job, f, code), ordinary.least),
                                MIN(export_code_start(job, f, code + 1) - 1, ordinary.most));
  self->trial[feature->column] = MIN(value, ordinary.most);
}

static void enter_a_box(row_search *self, const model_neuron *neuron) {
  const dendra_model *model = self->job->model;
  if (!neuron->dendrite_count) return;
  size_t d = neuron->first_dendrite + random_below(&self->random, neuron->dendrite_count);
  for (size_t p = 0; p < model->dendrites[d].pair_count; p++) {
    model_pair pair = model->pairs[model->dendrites[d].first_pair + p];
    if (pair.input < model->feature_count) draw_value(self, pair.input, pair.lo, pair.hi);
  }
}

static void encode(row_search *self, const int64_t *values) {
  const dendra_model *model = self->job->model;
  for (size_t f = 0; f < model->feature_count; f++)
    self->codes[f] = export_code(self->job, f, values[model->features[f].column]);
}

// How far the trial is from being accepted as a class; 0 when it is.
static int64_t distance(row_search *self, size_t class) {
  const dendra_model *model = self->job->model;
  encode(self, self->trial);
  if (!reference_guard(model, self->codes)) return INT64_MAX;
  reference_scores(model, self->codes, self->scores);
  dendra_answer answer = reference_answer(model, self->scores);
  if (model->output == DENDRA_OUTPUT_NUMBER || (answer.accepted && answer.nearest == class))
    return 0;
  return 1 + MAX(answer.score, 0) - (int64_t)self->scores[class];
}

static void find_row(row_search *self, size_t class, size_t changes) {
  const dendra_model *model = self->job->model;
  const model_neuron *neuron = &model->neurons[model->class_neurons[class]];
  size_t size = model->column_count * sizeof *self->values;
  for (size_t c = 0; c < model->column_count; c++) draw_value(self, c, 0, CODE_MAX);
  int64_t best = INT64_MAX;
  for (size_t change = 0; change <= changes && best > 0; change++) {
    if (change % 2 == 0) enter_a_box(self, neuron);
    else draw_value(self, random_below(&self->random, model->column_count), 0, CODE_MAX);
    int64_t now = distance(self, class);
    if (now <= best) memcpy(self->values, self->trial, size);
    else memcpy(self->trial, self->values, size);
    best = MIN(best, now);
  }
}

// Rows of codes pass no guard, so they only hold codes that it accepts.
static void record_row(row_search *self, size_t row) {
  const export_job *job = self->job;
  const dendra_model *model = job->model;
  bool codes = export_takes_codes(job);
  if (!codes && row >= job->test_count - FAR_OUT_ROWS)
    self->values[random_below(&self->random, model->column_count)] =
        row % 2 ? job->range.least : job->range.most;
  encode(self, self->values);
  for (size_t f = 0; codes && f < model->feature_count; f++)
    self->codes[f] =
        MIN(MAX(self->codes[f], model->features[f].lowest), model->features[f].highest);
  for (size_t i = 0; i < job->row_size; i++)
    job->test_rows[row * job->row_size + i] =
        codes ? self->codes[job->entries[i].feature] : self->values[i];
  dendra_answer answer = reference_classify(model, self->codes, self->scores);
  job->test_answers[row] = answer_word((uint8_t)answer.nearest, answer.score, answer.accepted);
}

dendra_status export_make_test_rows(export_job *job, dendra_error *err) {
  const dendra_model *model = job->model;
  job->test_count = MAX(LEAST_ROWS, model->class_count + FAR_OUT_ROWS);
  job->test_rows = calloc(job->test_count * job->row_size, sizeof *job->test_rows);
  job->test_answers = calloc(job->test_count, sizeof *job->test_answers);
  int64_t *values = calloc(2 * model->column_count, sizeof *values);
  uint8_t *codes = malloc(model_input_count(model));
  int32_t *scores = calloc(model->class_count, sizeof *scores);
  bool allocated = job->test_rows && job->test_answers && values && codes && scores;
  row_search search = {.job = job, .values = values, .codes = codes, .scores = scores};
  if (allocated) search.trial = values + model->column_count;
  size_t work =
      job->test_count * (model->pair_count + 8 * (model->node_count + model->feature_count));
  for (size_t row = 0; allocated && row < job->test_count; row++) {
    find_row(&search, row % model->class_count, MIN(MOST_CHANGES, MOST_WORK / work));
    record_row(&search, row);
  }
  free(values);
  free(codes);
  free(scores);
  return allocated ? DENDRA_OK : fail_memory(err);
}
