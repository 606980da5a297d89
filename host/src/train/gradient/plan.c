#include "train/gradient/plan.h"

#include <math.h>
#include <sys/param.h>

#include "compile/design.h"
#include "support/error.h"

enum {
  USUAL_CELLS = 8,
  SMALLEST_RING = 256, // slots; no board is so small that a smaller model must spare any

  LEAST_AUTO_PAIRS = 1024,
  MOST_AUTO_PAIRS = 16384,
  AUTO_ROW_PAIRS = 2,
  AUTO_FEATURE_PAIRS = 96,
  AUTO_CLASS_DENDRITES = 8,

  LEAST_EPOCHS = 200,
  MOST_EPOCHS = 600,
  TINY_STEPS = 300, // the least number of steps grows from this
  TINY_STEPS_PER_ROW = 10,
  SHORT_STEPS = 2500, // to this
  MOST_STEPS = 36000
};

static const float CROWD_EPOCHS = 1.2F; // times the square of the rows for each dendrite
static const float VOTE_SHARPNESS = 0.25F;
static const float MOST_SHARPNESS = 0.8F;
static const float HALVING_OVERLAP = 0.085F; // halves the sharpness
static const float MOST_SOFTENING = 5;
// Logits for a code in all of a class's votes. With less, no total could outdo "none of these".
static const float LEAST_CLASS_SCALE = 0.24F;
static const float LATTICE_SCALE = 0.45F;

static size_t automatic_pairs(const coded_table *table) {
  size_t pairs = LEAST_AUTO_PAIRS;
  size_t wanted = MAX(AUTO_ROW_PAIRS * table->rows, AUTO_FEATURE_PAIRS * table->features);
  while (2 * pairs <= MIN(wanted, MOST_AUTO_PAIRS)) pairs *= 2;
  while (pairs < table->classes * AUTO_CLASS_DENDRITES * WINDOW) pairs *= 2;
  // A narrow dendrite takes as long as a whole one.
  return pairs / WINDOW * MIN(table->features, WINDOW);
}

static size_t ring_dendrites(size_t cells, size_t slots) {
  return cells * ((slots - cells) / WINDOW);
}

static dendra_status shape_for_board(const char *name, const coded_table *table, net_shape *shape,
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

static dendra_status shape_for_pairs(size_t pairs, const coded_table *table, net_shape *shape,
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

// A network with many rows for each dendrite gains most from a long schedule.
static size_t steps_for(size_t rows, size_t dendrites, unsigned epochs) {
  if (epochs) return howmany(rows * epochs, BATCH);
  double crowd = (double)rows / (double)dendrites;
  double wanted = MIN(MAX(CROWD_EPOCHS * crowd * crowd, LEAST_EPOCHS), MOST_EPOCHS);
  size_t steps = (size_t)(wanted * (double)rows / BATCH);
  size_t least = MIN(MAX(TINY_STEPS_PER_ROW * rows, TINY_STEPS), SHORT_STEPS);
  return MIN(MAX(steps, least), MOST_STEPS);
}

// With few rows for each dendrite, a gentle softmax keeps widening the gaps between the classes.
// With many, a sharp one spends the dendrites on the rows that are still wrong, unless the
// classes overlap and those rows are noise.
static double softmax_scale_for(const net_shape *shape, const coded_table *table, double overlap) {
  if (!shape->votes) return LATTICE_SCALE;
  double dendrites = (double)shape->dendrites, doubt = overlap / HALVING_OVERLAP;
  double sharpness = MIN(VOTE_SHARPNESS * sqrt((double)table->rows / dendrites), MOST_SHARPNESS);
  sharpness /= MIN(1 + doubt * doubt, MOST_SOFTENING);
  double each = dendrites / (double)table->classes;
  return MAX(sharpness / sqrt(each), LEAST_CLASS_SCALE / each);
}

dendra_status plan_make(const examples *all, const dendra_train_options *options, bool votes,
                        descent_plan *plan, dendra_error *err) {
  const coded_table *table = all->table;
  geometry geometry = neighbours_geometry(all, options->seed);
  *plan = (descent_plan){
      .shape = {.votes = votes,
                .width = MIN(table->features, WINDOW),
                .cells = USUAL_CELLS,
                .most_features = table->features},
      .batches = {.geometry = geometry,
                  .open = options->reject != DENDRA_REJECT_OFF || table->classes == 1,
                  .threads = options->threads},
      .seed = options->seed,
      .monitor = &options->monitor,
      .progress_to = 1};
  size_t pairs = options->pairs ? options->pairs : automatic_pairs(table);
  if (options->board) TRY(shape_for_board(options->board, table, &plan->shape, err));
  else TRY(shape_for_pairs(pairs, table, &plan->shape, err));
  plan->steps = steps_for(table->rows, plan->shape.dendrites, options->epochs);
  plan->softmax_scale = softmax_scale_for(&plan->shape, table, geometry.overlap);
  return DENDRA_OK;
}
