#include "train/rules/plan.h"

#include <math.h>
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
  MOST_POOL = 1 << 21,
  MOST_POOL_BYTES = 1 << 27,
  MOST_WINDOW_SCORES = 1 << 26,
  MOST_SAMPLE = 1 << 16,

  LEAST_SWEEPS = 60,
  ROWS_A_SWEEP = 8,
  MOST_SWEEPS = 300
};

static const double AUTO_PRICE = 2e-5;
static const double REAL_SHOWINGS = 4; // of each row of the table, in the pool
// Probes that come from fewer rows or recordings than this are too like one another to trust.
static const double CAUTION_SOURCES = 2000;
static const double STRANGERS = 0.006;
static const double LONE_STRANGERS = 0.3; // beside a single class, which has nothing else to learn
static const double MOST_WORK = 6.5e8;    // about half a minute of one core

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

// The threshold, which is placed last, adds a few gates. Synthesis adds more, and a larger share to
// a large model, as it undoes some of the sharing between boxes.
static size_t spendable_luts(size_t budget) {
  enum { LEAST_PERCENT = 5, MOST_PERCENT = 8, LUTS_A_PERCENT = 400 };
  size_t spared = MIN(LEAST_PERCENT + budget / LUTS_A_PERCENT, MOST_PERCENT);
  return budget - howmany(budget * spared, 100);
}

static size_t automatic_luts(size_t rows, size_t classes) {
  size_t for_classes = AUTO_CLASS_LUTS * classes;
  return MAX(MIN(for_classes + rows / AUTO_ROWS_A_LUT, MOST_AUTO_LUTS), for_classes);
}

static size_t whole_lessons(size_t rows) { return roundup(rows, LESSON_ROWS); }

static size_t pool_rows_for(const grid *table, size_t classes) {
  size_t rows = MIN(MAX(VARIANTS_A_ROW * table->rows, LEAST_POOL), MOST_POOL);
  return whole_lessons(MIN(rows, MOST_POOL_BYTES / (table->stride + classes)));
}

// A larger model has more boxes, and looks at more rows for each.
static unsigned sweeps_for(const grid *table, size_t luts) {
  enum { ROW_OVERHEAD = 16 }; // a row costs as much as this many more features would
  double width = (double)(ROW_OVERHEAD + MIN(table->feature_count, SPAN));
  double affordable = MOST_WORK / ((double)luts * sqrt((double)luts) * width);
  size_t sweeps = MIN(MIN(table->rows / ROWS_A_SWEEP, MOST_SWEEPS), (size_t)affordable);
  return (unsigned)MAX(sweeps, LEAST_SWEEPS);
}

rules_plan rules_plan_for(const dendra_table *table, const grid *coded,
                          const dendra_train_options *options) {
  size_t classes = table->class_count;
  rules_plan plan = {.luts = spendable_luts(options->luts),
                     .pairs = options->pairs ? options->pairs : DENDRA_MAX_PAIRS,
                     .pool_rows = pool_rows_for(coded, classes)};
  if (!options->luts && options->pairs) {
    plan.luts = MIN(options->pairs + AUTO_CLASS_LUTS * classes, MOST_LUTS);
  } else if (!options->luts) {
    plan.luts = automatic_luts(coded->rows, classes);
    plan.least_price = AUTO_PRICE;
  }
  double rows = (double)coded->rows;
  double sources = table->groups ? table->groups[coded->rows - 1] + 1 : rows;
  plan.reject = options->reject * sources / (sources + CAUTION_SOURCES);
  plan.real_share = REAL_SHOWINGS * rows / (double)plan.pool_rows;
  if (classes == 1) plan.stranger_share = LONE_STRANGERS;
  else if (options->reject != DENDRA_REJECT_OFF) plan.stranger_share = STRANGERS;
  plan.window_rows = MIN(plan.pool_rows, whole_lessons(MOST_WINDOW_SCORES / classes));
  plan.sample_rows = MIN(plan.window_rows, MOST_SAMPLE);
  plan.sweeps = options->epochs ? options->epochs : sweeps_for(coded, plan.luts);
  return plan;
}
