// The vote and lattice trainers: sizes the network, trains it and sets its threshold.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "fpga/design.h"
#include "support/error.h"
#include "train/descent.h"

static const float EPOCHS = 200;
static const float LEAST_STEPS = 2500;
static const float TWIN = 1;

enum {
  USUAL_CELLS = 8,
  SMALLEST_RING = 256, // slots; no board is so small that a smaller model must spare any
  LEAST_AUTO_PAIRS = 1024,
  MOST_AUTO_PAIRS = 16384,
  AUTO_CLASS_DENDRITES = 8,
  MOST_STEPS = 60000,
  STEPS_PER_ROW = 16, // the most, however small the table
  HELD_ROWS = 500,    // enough to place a threshold
  SPARED_PARTS = 24,  // a model hardly misses one row in this many
  TWIN_PARTS = 4
};

static size_t automatic_pairs(const coded_table *table) {
  size_t pairs = LEAST_AUTO_PAIRS;
  while (2 * pairs <= MIN(2 * table->rows, MOST_AUTO_PAIRS)) pairs *= 2;
  while (pairs < table->classes * AUTO_CLASS_DENDRITES * WINDOW) pairs *= 2;
  // A narrow dendrite takes as long as a whole one.
  return pairs / WINDOW * MIN(table->features, WINDOW);
}

static size_t ring_dendrites(size_t cells, size_t slots) {
  return cells * ((slots - cells) / WINDOW);
}

static dendra_status shape_for_board(const char *name, const coded_table *table, arbor_shape *shape,
                                     dendra_error *err) {
  const design *board;
  TRY(design_find(name, DENDRA_ENGINE_ARRAY, &board, err));
  shape->cells = board->shape.cells;
  shape->dendrites = ring_dendrites(board->shape.cells, board->shape.depth);
  shape->most_features = MIN(table->features, board->shape.features);
  size_t most_classes = MIN(board->shape.classes, shape->dendrites);
  if (table->classes > most_classes)
    return fail(err, DENDRA_ELIMIT, "%s holds %zu classes in one pass, and the table has %zu", name,
                most_classes, table->classes);
  return DENDRA_OK;
}

static dendra_status shape_for_pairs(size_t pairs, const coded_table *table, arbor_shape *shape,
                                     dendra_error *err) {
  if (pairs < table->classes)
    return fail(err, DENDRA_EINVAL, "%zu classes need at least as many pairs", table->classes);
  shape->width = MIN(shape->width, pairs / table->classes);
  size_t slots = MIN(pairs / shape->width, DENDRA_MAX_DENDRITES);
  // A ring takes a few slots to fill. Sparing them lets N pairs fit a board that holds N.
  shape->dendrites = slots < SMALLEST_RING ? slots : ring_dendrites(USUAL_CELLS, slots);
  shape->dendrites = MAX(shape->dendrites, table->classes);
  return DENDRA_OK;
}

static size_t steps_for(size_t rows, unsigned epochs) {
  if (epochs) return howmany(rows * epochs, BATCH);
  size_t steps = MIN(MAX((size_t)EPOCHS * rows / BATCH, (size_t)LEAST_STEPS), MOST_STEPS);
  return MIN(steps, MAX(STEPS_PER_ROW * rows, (size_t)LEAST_STEPS / 8));
}

// With few rows for each dendrite, a gentle softmax keeps widening the gaps between the classes.
// With many, a sharp one spends the dendrites on the rows that are still wrong.
static const float VOTE_SCALE = 0.16F;
static const float SCALE_POWER = 0.45F;
static const float MOST_SCALE = 0.7F;
static const float LATTICE_SCALE = 0.375F;
static double softmax_scale_for(const arbor_shape *shape, const coded_table *table) {
  if (!shape->votes) return LATTICE_SCALE;
  double dendrites = (double)shape->dendrites;
  double sharpness =
      MIN(VOTE_SCALE * pow((double)table->rows / dendrites, SCALE_POWER), MOST_SCALE);
  return sharpness / sqrt(dendrites / (double)table->classes);
}

static dendra_status make_plan(const coded_table *table, const dendra_train_options *options,
                               bool votes, descent_plan *plan, dendra_error *err) {
  *plan = (descent_plan){.shape = {.votes = votes,
                                   .width = MIN(table->features, WINDOW),
                                   .cells = USUAL_CELLS,
                                   .most_features = table->features},
                         .open = options->reject != DENDRA_REJECT_OFF || table->classes == 1,
                         .steps = steps_for(table->rows, options->epochs),
                         .seed = options->seed,
                         .threads = options->threads,
                         .monitor = &options->monitor,
                         .progress_to = 1};
  size_t pairs = options->pairs ? options->pairs : automatic_pairs(table);
  if (options->board) TRY(shape_for_board(options->board, table, &plan->shape, err));
  else TRY(shape_for_pairs(pairs, table, &plan->shape, err));
  plan->softmax_scale = softmax_scale_for(&plan->shape, table);
  return DENDRA_OK;
}

static int by_value(const void *a, const void *b) {
  int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
  return (first > second) - (first < second);
}

// On average, a share of (i + 1) / (count + 1) of new rows falls below the ith least total. For a
// smaller share than the least one marks, the threshold sinks in proportion towards `bottom`.
static int32_t place_threshold(int32_t *totals, size_t count, double rate, int32_t bottom) {
  if (!count) return bottom + (rate > 0);
  qsort(totals, count, sizeof *totals, by_value);
  double rank = rate * (double)(count + 1);
  if (rank >= 1) return totals[MIN((size_t)rank, count) - 1];
  return bottom + (int32_t)ceil(sqrt(rank) * (totals[0] - bottom));
}

typedef struct {
  coded_table table;
  examples all, kept, held;
  int32_t *held_totals;
  arbor net;
} training;

// A long table can spare the rows that place the threshold. A short one cannot, so a twin of the
// network is trained without them, and its threshold serves the network that learns every row.
static dendra_status train_to_reject(training *self, descent_plan plan, dendra_error *err) {
  bool spares = self->all.count >= (size_t)HELD_ROWS * SPARED_PARTS;
  if (!TWIN) return descent_run(&plan, &self->all, NULL, &self->net, NULL, err);
  TRY(examples_split(&self->all, spares ? SPARED_PARTS : TWIN_PARTS, &self->kept, &self->held,
                     err));
  if (!(self->held_totals = calloc(self->held.count + 1, sizeof *self->held_totals)))
    return fail_memory(err);
  if (!spares) plan.progress_to = 0.5;
  TRY(descent_run(&plan, &self->kept, &self->held, &self->net, self->held_totals, err));
  if (spares) return DENDRA_OK;

  arbor_release(&self->net);
  plan.progress_from = plan.progress_to;
  plan.progress_to = 1;
  return descent_run(&plan, &self->all, NULL, &self->net, NULL, err);
}

static dendra_status train(training *self, const dendra_table *table,
                           const dendra_train_options *options, bool votes, dendra_model *model,
                           dendra_error *err) {
  bool rejects = options->reject != DENDRA_REJECT_OFF;
  TRY(scaling_fit(table, SCALING_BLENDED, rejects, model, err));
  TRY(coded_table_create(table, model, &self->table, err));
  TRY(examples_all(&self->table, &self->all, err));
  descent_plan plan;
  TRY(make_plan(&self->table, options, votes, &plan, err));

  int32_t threshold = votes ? 0 : -TAU_MAX; // no total is less
  if (rejects) {
    TRY(train_to_reject(self, plan, err));
    int32_t bottom = votes ? 0 : -self->net.reach;
    int32_t placed = place_threshold(self->held_totals, self->held.count, options->reject, bottom);
    if (placed > bottom) threshold = placed;
  } else {
    TRY(descent_run(&plan, &self->all, NULL, &self->net, NULL, err));
  }

  model->softmax_scale = plan.softmax_scale;
  model->fuzzy_unit = votes ? MAX(threshold, 1) : self->net.reach;
  TRY(arbor_export(&self->net, threshold, table->class_names, model, err));
  return monitor_progress(&options->monitor, 1, err);
}

static dendra_status train_soma(const dendra_table *table, const dendra_train_options *options,
                                bool votes, dendra_model *model, dendra_error *err) {
  training self = {0};
  dendra_status status = train(&self, table, options, votes, model, err);
  arbor_release(&self.net);
  free(self.held_totals);
  examples_release(&self.held);
  examples_release(&self.kept);
  examples_release(&self.all);
  coded_table_release(&self.table);
  return status;
}

dendra_status train_vote(const dendra_table *table, const dendra_train_options *options,
                         dendra_model *model, dendra_error *err) {
  return train_soma(table, options, true, model, err);
}

dendra_status train_lattice(const dendra_table *table, const dendra_train_options *options,
                            dendra_model *model, dendra_error *err) {
  return train_soma(table, options, false, model, err);
}
