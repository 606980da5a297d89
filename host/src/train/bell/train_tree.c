// The two trainers of trees: Bell's rule, and Bell's rule followed by the polish.
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"
#include "train/bell/bell.h"
#include "train/bell/grow.h"
#include "train/bell/polish.h"
#include "train/train.h"

enum {
  USUAL_EPOCHS = 30,
  POLISH_LENGTH = 2,       // times as many
  GROUP_TREES = 4,         // at most
  FEWEST_SHOWINGS = 24000, // a short table gets more epochs
  LESSON_NODES = 1 << 24,  // the work between two reports of progress
  LESSON_ROWS = 1 << 16    // at most
};
static const double DECAY_ROWS = 30, MOST_DECAY = 0.03;

typedef struct {
  const dendra_table *table;
  const dendra_train_options *options;
  random_source random;
  uint8_t *codes;
  forest trees;
  uint32_t *shuffled, *lesson_rows;
  size_t next;           // in shuffled
  size_t shown, to_show; // rows, over all courses
} training;

static void draw_rows(training *self, size_t count) {
  size_t rows = self->table->rows.count;
  for (size_t i = 0; i < count; i++) {
    if (self->next == 0) random_shuffle(&self->random, self->shuffled, rows);
    self->lesson_rows[i] = self->shuffled[self->next];
    self->next = (self->next + 1) % rows;
  }
}

// The rows to show in this many epochs; 0 suits the table.
static size_t course_length(const training *self, size_t epochs) {
  size_t rows = self->table->rows.count;
  return roundup(epochs ? epochs * rows : MAX(USUAL_EPOCHS * rows, FEWEST_SHOWINGS), LESSON_BATCH);
}

typedef void teacher(void *pupil, const lesson *rows);

static dendra_status run_course(training *self, size_t length, teacher *teach, void *pupil,
                                dendra_error *err) {
  size_t work_a_row = self->trees.tree_count * self->trees.tree_size + self->trees.feature_count;
  size_t most = roundup(MIN(LESSON_NODES / work_a_row, LESSON_ROWS), LESSON_BATCH);
  lesson rows = {.codes = self->codes,
                 .labels = self->table->labels,
                 .rows = self->lesson_rows,
                 .step = 1 / (double)length};
  for (size_t first = 0; first < length; first += rows.count) {
    rows.count = MIN(most, length - first);
    rows.done = (double)first * rows.step;
    draw_rows(self, rows.count);
    teach(pupil, &rows);
    self->shown += rows.count;
    TRY(monitor_progress(&self->options->monitor, (double)self->shown / (double)self->to_show,
                         err));
  }
  return DENDRA_OK;
}

// Under Bell's rule the trees share nothing, so each group of them is a task.
typedef struct {
  bell rule;
  unsigned workers;
  size_t groups;
  const lesson *rows;
} bell_class;

static bool teach_group(void *context, unsigned worker, size_t index) {
  const bell_class *pupils = context;
  size_t trees = pupils->rule.trees->tree_count;
  bell_group group = {.first = trees * index / pupils->groups,
                      .end = trees * (index + 1) / pupils->groups,
                      .slots = bell_slots(&pupils->rule, worker)};
  SIMD_PICK(bell_teach)(&pupils->rule, group, pupils->rows);
  return true;
}

static void teach_bell(void *context, const lesson *rows) {
  bell_class *pupils = context;
  pupils->rows = rows;
  parallel_for(pupils->workers, pupils->groups, teach_group, pupils);
}

static dendra_status learn_by_rule(training *self, size_t length, dendra_error *err) {
  size_t trees = self->trees.tree_count;
  bell_class pupils = {.workers = MIN(self->options->threads, trees)};
  pupils.groups = roundup(howmany(trees, GROUP_TREES), pupils.workers);
  dendra_status status = bell_start(&pupils.rule, &self->trees, pupils.workers, &self->random, err);
  if (status == DENDRA_OK) status = run_course(self, length, teach_bell, &pupils, err);
  if (status == DENDRA_OK) bell_store(&pupils.rule);
  bell_release(&pupils.rule);
  return status;
}

static void teach_polish(void *context, const lesson *rows) {
  SIMD_PICK(polish_teach)(context, rows);
}

static dendra_status learn_by_gradient(training *self, size_t length, dendra_error *err) {
  double decay = self->options->decay;
  if (decay < 0) decay = MIN(DECAY_ROWS / (double)self->table->rows.count, MOST_DECAY);
  polish pupil;
  dendra_status status = polish_start(&pupil, &self->trees, decay, self->options->threads, err);
  if (status == DENDRA_OK) status = run_course(self, length, teach_polish, &pupil, err);
  if (status == DENDRA_OK) polish_store(&pupil);
  polish_release(&pupil);
  return status;
}

static dendra_status learn(training *self, bool polished, dendra_model *model, dendra_error *err) {
  const dendra_table *table = self->table;
  for (size_t row = 0; row < table->rows.count; row++) self->shuffled[row] = row;
  TRY(scaling_fit(table, SCALING_FULL, model, err));
  TRY(dendra_encode(model, &table->rows, self->codes, err));
  TRY(forest_grow(table, self->codes, self->options, model, &self->random, &self->trees, err));

  size_t usual = course_length(self, 0), by_gradient = 0;
  size_t by_rule = course_length(self, self->options->epochs);
  if (polished) {
    by_gradient = self->options->epochs ? by_rule : POLISH_LENGTH * usual;
    by_rule = MIN(by_rule, usual);
  }
  self->to_show = by_rule + by_gradient;
  TRY(learn_by_rule(self, by_rule, err));
  if (polished) TRY(learn_by_gradient(self, by_gradient, err));
  return forest_to_model(&self->trees, table->class_names, model, err);
}

static dendra_status train(const dendra_table *table, const dendra_train_options *options,
                           bool polished, dendra_model *model, dendra_error *err) {
  uint8_t *codes = calloc(table->rows.count, table->rows.columns);
  uint32_t *shuffled = calloc(table->rows.count, sizeof *shuffled);
  uint32_t *lesson_rows = calloc(LESSON_ROWS, sizeof *lesson_rows);
  training self = {.table = table,
                   .options = options,
                   .random = {options->seed},
                   .codes = codes,
                   .shuffled = shuffled,
                   .lesson_rows = lesson_rows};
  bool allocated = codes && shuffled && lesson_rows;
  dendra_status status = allocated ? learn(&self, polished, model, err) : fail_memory(err);
  free(codes);
  free(shuffled);
  free(lesson_rows);
  free(self.trees.nodes);
  return status;
}

dendra_status train_tree(const dendra_table *table, const dendra_train_options *options,
                         dendra_model *model, dendra_error *err) {
  return train(table, options, false, model, err);
}

dendra_status train_tree_polished(const dendra_table *table, const dendra_train_options *options,
                                  dendra_model *model, dendra_error *err) {
  return train(table, options, true, model, err);
}
