#include "train/gradient/plan.h"

#include <math.h>
#include <sys/param.h>

#include "compile/design.h"
#include "support/error.h"

enum {
  USUAL_CELLS = 8,
  SMALLEST_RING = 256, // slots; no board is so small that a smaller model must spare any

  MOST_AUTO_PAIRS = 32768,
  LEAST_USUAL_PAIRS = 1024,
  MOST_USUAL_PAIRS = 16384,
  USUAL_ROW_PAIRS = 2,
  USUAL_FEATURE_PAIRS = 144,
  MOST_ROW_PAIRS = 32,
  LEAST_DENDRITES = 32,
  SHORT_TABLE_DENDRITES = 512,   // at most
  CLASS_DENDRITES = 8,           // at least, unless the user sets the size
  MOST_NUMBER_DENDRITES = 16384, // with the step votes, their sum then fits an answer's score

  LEAST_EPOCHS = 200,
  MOST_EPOCHS = 600,
  TINY_STEPS = 300, // the least number of steps grows from this
  TINY_STEPS_PER_ROW = 10,
  SHORT_STEPS = 2500, // to this
  MOST_STEPS = 36000,
  TRIAL_PARTS = 4 // a trial takes one step in this many
};

static const float CROWD_EPOCHS = 1.2F; // times the square of the rows for each dendrite
static const float VOTE_SHARPNESS = 0.25F;
static const float MOST_SHARPNESS = 0.8F;
static const float MOST_SOFTENING = 5;
// Logits for a code in all of a class's votes. With less, no total could outdo "none of these".
static const float LEAST_CLASS_SCALE = 0.24F;
static const float LATTICE_SCALE = 0.45F;
static const float LEAST_REJECT_LOGIT = 6, MOST_REJECT_LOGIT = 18;
static const float REJECT_VOTE = 6;      // in codes, from each of a class's dendrites
static const float RAISING_CROWD = 2.5F; // rows a dendrite; with fewer, the logit stays the least
static const float RAISED_SHARPENING = 0.5F; // as a share, at MOST_REJECT_LOGIT

// Heavy strangers close to the real rows sharpen rejection, but take dendrites from the classes. A
// net gets them in full with ROOMY_CROWD rows a dendrite, and light, far ones with PACKED_CROWD.
static const float ROOMY_CROWD = 5, PACKED_CROWD = 16;
static const float HEAVY_STRANGERS = 2.5F, LIGHT_STRANGERS = 1;
static const float CLOSE_STRANGERS = 1.6F, FAR_STRANGERS = 2.7F;
// Where classes overlap, a cross of two rows is often an ordinary row, and makes a poor stranger.
static const float LEAST_STRANGER_WEIGHT = 0.35F;

static const struct {
  float noise_share;
  float softening;       // of the softmax
  float least_sharpness; // whatever the overlap
  float number_scale;    // for a table of targets: deviations for a code, with one dendrite a soma
} recipes[RECIPES] = {[RECIPE_SMOOTH] = {1, 1, 0, 0.04F},
                      [RECIPE_SHARP] = {0.4F, 1, 0.8F, 0.1F},
                      [RECIPE_GENTLE] = {1.8F, 2, 0, 0.02F}};

static size_t width_of(const coded_table *table) { return MIN(table->features, WINDOW_SLOTS); }

size_t plan_least_pairs(const coded_table *table) {
  size_t dendrites = MAX(table->classes * CLASS_DENDRITES, LEAST_DENDRITES);
  return MIN(dendrites * width_of(table), MOST_AUTO_PAIRS);
}

size_t plan_usual_pairs(const coded_table *table) {
  size_t pairs = LEAST_USUAL_PAIRS;
  size_t most_for_width = MAX(MOST_ROW_PAIRS * table->rows, SHORT_TABLE_DENDRITES * WINDOW_SLOTS);
  size_t wanted = MIN(USUAL_FEATURE_PAIRS * table->features, most_for_width);
  wanted = MAX(wanted, USUAL_ROW_PAIRS * table->rows);
  while (2 * pairs <= MIN(wanted, MOST_USUAL_PAIRS)) pairs *= 2;
  // A narrow dendrite takes as long as a whole one, so narrow tables get fewer pairs.
  pairs = pairs / WINDOW_SLOTS * MAX(width_of(table), MIN(2 * width_of(table), WINDOW_SLOTS / 2));
  while (pairs < plan_least_pairs(table)) pairs *= 2;
  return MIN(pairs, MOST_AUTO_PAIRS);
}

// Bounded by the rows, so that a table's training time grows no faster than they do.
size_t plan_most_pairs(const coded_table *table) {
  size_t dendrites = SHORT_TABLE_DENDRITES;
  while (2 * dendrites <= table->rows && dendrites < MOST_AUTO_PAIRS) dendrites *= 2;
  return MIN(dendrites * width_of(table), MOST_AUTO_PAIRS);
}

static dendra_status room_on_board(const char *name, const coded_table *table, model_room *out,
                                   dendra_error *err) {
  const design *board;
  TRY(design_find(name, DENDRA_ENGINE_ARRAY, &board, err));
  size_t dendrites = window_capacity(board->shape.depth, board->shape.cells);
  size_t most_classes = MIN(board->shape.classes, dendrites);
  if (table->classes > most_classes)
    return fail(err, DENDRA_ELIMIT, "%s holds %zu classes in one pass, and the table has %zu", name,
                most_classes, table->classes);
  *out = (model_room){.pairs = board->shape.depth * width_of(table),
                      .cells = board->shape.cells,
                      .features = board->shape.features,
                      .fixed = true};
  return DENDRA_OK;
}

dendra_status plan_room(const coded_table *table, const dendra_train_options *options,
                        model_room *out, dendra_error *err) {
  if (options->board) return room_on_board(options->board, table, out, err);
  if (options->pairs && options->pairs < table->classes)
    return fail(err, DENDRA_EINVAL, "%zu %s need at least as many pairs", table->classes,
                table->goals.targets ? "somas" : "classes");
  *out = (model_room){.pairs = options->pairs ? options->pairs : MOST_AUTO_PAIRS,
                      .cells = USUAL_CELLS,
                      .features = table->features,
                      .fixed = options->pairs};
  return DENDRA_OK;
}

static net_shape shape_for(const coded_table *table, const model_room *room, bool on_board,
                           size_t pairs) {
  net_shape shape = {.width = MIN(width_of(table), pairs / table->classes),
                     .cells = room->cells,
                     .most_features = MIN(table->features, room->features)};
  size_t slots =
      MIN(pairs / shape.width, table->goals.targets ? MOST_NUMBER_DENDRITES : DENDRA_MAX_DENDRITES);
  // A ring takes a few slots to fill. Sparing them lets N pairs fit a board that holds N.
  bool spares = on_board || slots >= SMALLEST_RING;
  shape.dendrites = MAX(spares ? window_capacity(slots, room->cells) : slots, table->classes);
  return shape;
}

// A net with many rows for each dendrite gains most from a long schedule.
static size_t steps_for(size_t rows, size_t dendrites, unsigned epochs) {
  if (epochs) return howmany(rows * epochs, BATCH);
  double crowd = (double)rows / (double)dendrites;
  double wanted = MIN(MAX(CROWD_EPOCHS * crowd * crowd, LEAST_EPOCHS), MOST_EPOCHS);
  size_t steps = (size_t)(wanted * (double)rows / BATCH);
  size_t least = MIN(MAX(TINY_STEPS_PER_ROW * rows, TINY_STEPS), SHORT_STEPS);
  return MIN(MAX(steps, least), MOST_STEPS);
}

// With few rows for each dendrite, a gentle softmax keeps widening the gaps between the classes.
// With many, a sharp one spends the dendrites on the rows that are still wrong. The smooth recipe
// takes those for noise where the classes overlap.
static double scale_for(const net_shape *shape, const fold *rows, recipe style) {
  if (!shape->votes) return LATTICE_SCALE;
  double dendrites = (double)shape->dendrites, each = dendrites / (double)rows->table.classes;
  if (rows->table.goals.targets) return recipes[style].number_scale / sqrt(each);
  double sharpness =
      MIN(VOTE_SHARPNESS * sqrt((double)rows->table.rows / dendrites), MOST_SHARPNESS);
  sharpness /= MIN(fold_doubt(rows), MOST_SOFTENING) * recipes[style].softening;
  sharpness = MAX(sharpness, recipes[style].least_sharpness);
  return MAX(sharpness / sqrt(each), LEAST_CLASS_SCALE / each);
}

// A high "none of these" costs accuracy with few dendrites, or few rows for each. With two classes
// the low totals crowd together, so that the folds' threshold would not suit the final net.
static bool bears_high_reject(const net_shape *shape, const coded_table *table) {
  return shape->votes && table->classes > 2 &&
         shape->dendrites > CLASS_DENDRITES * table->classes &&
         (double)table->rows >= RAISING_CROWD * (double)shape->dendrites;
}

// The higher "none of these" stands, the more dendrites must vote for each row. A total then falls
// smoothly with the distance from its class, which also allows a sharper softmax.
static void raise_reject_logit(descent_plan *plan, const fold *rows) {
  double each = (double)plan->shape.dendrites / (double)rows->table.classes;
  plan->reject_logit =
      MIN(MAX(REJECT_VOTE * each * plan->scale, LEAST_REJECT_LOGIT), MOST_REJECT_LOGIT);
  double rise =
      (plan->reject_logit - LEAST_REJECT_LOGIT) / (MOST_REJECT_LOGIT - LEAST_REJECT_LOGIT);
  plan->scale *= 1 + RAISED_SHARPENING * rise / fold_doubt(rows);
}

static sampler_plan sampling_for(const net_shape *shape, const fold *rows, recipe style) {
  double crowd = (double)rows->table.rows / (double)shape->dendrites;
  double ease = MIN(MAX((PACKED_CROWD - crowd) / (PACKED_CROWD - ROOMY_CROWD), 0), 1);
  double weight = LIGHT_STRANGERS + ease * (HEAVY_STRANGERS - LIGHT_STRANGERS);
  double distance = FAR_STRANGERS + ease * (CLOSE_STRANGERS - FAR_STRANGERS);
  float noise = recipes[style].noise_share;
  return (sampler_plan){.noise = {noise, (float)distance * MAX(noise, 1)},
                        .stranger_weight =
                            (float)MAX(weight / fold_doubt(rows), LEAST_STRANGER_WEIGHT)};
}

descent_plan plan_descent(const fold *rows, const model_room *room,
                          const dendra_train_options *options, bool votes, recipe style,
                          size_t pairs) {
  descent_plan plan = {.shape = shape_for(&rows->table, room, options->board, pairs),
                       .reject_logit = LEAST_REJECT_LOGIT,
                       .seed = options->seed};
  plan.sampling = sampling_for(&plan.shape, rows, style);
  plan.shape.votes = votes;
  plan.steps = steps_for(rows->table.rows, plan.shape.dendrites, options->epochs);
  plan.scale = scale_for(&plan.shape, rows, style);
  if (style == RECIPE_SMOOTH && bears_high_reject(&plan.shape, &rows->table))
    raise_reject_logit(&plan, rows);
  return plan;
}

descent_plan plan_trial(descent_plan plan) {
  plan.steps = MIN(plan.steps, MAX(plan.steps / TRIAL_PARTS, TINY_STEPS));
  return plan;
}
