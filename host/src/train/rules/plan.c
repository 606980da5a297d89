#include "train/rules/plan.h"

#include <sys/param.h>

#include "support/error.h"
#include "train/rules/revise.h"
#include "train/rules/teacher.h"

enum {
  LEAST_CLASS_LUTS = 10, // a sum of one vote, and its match in the tournament
  MOST_LUTS = 200000,
  AUTO_CLASS_LUTS = 40,
  AUTO_ROWS_A_LUT = 4,
  MOST_AUTO_LUTS = 4000,

  VARIANTS_A_ROW = 160,
  LEAST_POOL = 4 * LESSON_ROWS,
  USUAL_POOL = 1 << 19,
  MOST_POOL = 1 << 20,
  MOST_POOL_BYTES = 1 << 27,
  MOST_WINDOW = 1 << 18,
  MOST_WINDOW_SCORES = 1 << 24,
  MOST_SAMPLE = 24 << 10,

  LEAST_SWEEPS = 60,
  ROWS_A_SWEEP = 8,
  MOST_SWEEPS = 400
};

static const double AUTO_PRICE = 2e-5;
static const double ESTIMATE_SHARE =
    0.97;                                // of the budget; the rest allows for the estimate's error
static const double REAL_SHOWINGS = 2;   // of each row of the table, in the pool
static const double CAUTION_ROWS = 2000; // probes made from fewer rows are too like one another
static const double STRANGERS = 0.01;
static const double LONE_STRANGERS = 0.3; // beside a single class, which has nothing else to learn
static const double MOST_WORK = 2e7;      // in sweeps, times LUTs, times the features of a move

dendra_status rules_check(const dendra_table *table, const dendra_train_options *options,
                          dendra_error *err) {
  if (options->board)
    return fail(err, DENDRA_EINVAL,
                "the method rules is sized in LUTs or pairs, not by a board; give one of those");
  if (options->luts > MOST_LUTS)
    return fail(err, DENDRA_ELIMIT, "the method rules trains models of at most %d LUTs", MOST_LUTS);
  size_t classes = table->class_count;
  if (options->luts && options->luts < LEAST_CLASS_LUTS * classes)
    return fail(err, DENDRA_EINVAL,
                "rules for this table need at least %zu LUTs, %d for each class",
                LEAST_CLASS_LUTS * classes, LEAST_CLASS_LUTS);
  if (options->pairs && options->pairs < classes)
    return fail(err, DENDRA_EINVAL, "%zu classes need at least as many pairs", classes);
  return DENDRA_OK;
}

static size_t automatic_luts(size_t rows, size_t classes) {
  size_t for_classes = AUTO_CLASS_LUTS * classes;
  return MAX(MIN(for_classes + rows / AUTO_ROWS_A_LUT, MOST_AUTO_LUTS), for_classes);
}

static size_t whole_lessons(size_t rows) { return roundup(rows, LESSON_ROWS); }

static size_t pool_rows_for(const grid *table, size_t classes) {
  size_t rows = MIN(MAX(VARIANTS_A_ROW * table->rows, LEAST_POOL), USUAL_POOL);
  rows = MIN(MAX(rows, 2 * table->rows), MOST_POOL);
  return whole_lessons(MIN(rows, MOST_POOL_BYTES / (table->stride + classes)));
}

static unsigned sweeps_for(const grid *table, size_t luts) {
  enum { ROW_OVERHEAD = 16 }; // a row costs as much as this many more features would
  double affordable = MOST_WORK / (double)(luts * (ROW_OVERHEAD + MIN(table->feature_count, SPAN)));
  size_t sweeps = MIN(MIN(table->rows / ROWS_A_SWEEP, MOST_SWEEPS), (size_t)affordable);
  return (unsigned)MAX(sweeps, LEAST_SWEEPS);
}

rules_plan rules_plan_for(const grid *table, size_t classes, const dendra_train_options *options) {
  rules_plan plan = {.luts = (size_t)(ESTIMATE_SHARE * (double)options->luts),
                     .pairs = options->pairs ? options->pairs : DENDRA_MAX_PAIRS,
                     .pool_rows = pool_rows_for(table, classes)};
  if (!options->luts && options->pairs) {
    plan.luts = MIN(options->pairs + AUTO_CLASS_LUTS * classes, MOST_LUTS);
  } else if (!options->luts) {
    plan.luts = automatic_luts(table->rows, classes);
    plan.least_price = AUTO_PRICE;
  }
  double rows = (double)table->rows;
  plan.reject = options->reject * rows / (rows + CAUTION_ROWS);
  plan.real_share = REAL_SHOWINGS * rows / (double)plan.pool_rows;
  if (classes == 1) plan.stranger_share = LONE_STRANGERS;
  else if (options->reject != DENDRA_REJECT_OFF) plan.stranger_share = STRANGERS;
  plan.window_rows =
      MIN(MIN(plan.pool_rows, MOST_WINDOW), whole_lessons(MOST_WINDOW_SCORES / classes));
  plan.sample_rows = MIN(plan.window_rows, MOST_SAMPLE);
  plan.sweeps = options->epochs ? options->epochs : sweeps_for(table, plan.luts);
  return plan;
}
