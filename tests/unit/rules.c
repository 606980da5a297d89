#include <criterion/criterion.h>

#include "support/random_model.h"
#include "train/rules/sheet.h"

static bool covers(const rule_term *term, const uint8_t *levels) {
  for (const rule_box *box = term->boxes; box < term->boxes + term->count; box++) {
    int passed = 0;
    for (const rule_test *test = box->tests; test < box->tests + box->count; test++)
      passed += (levels[test->feature] >= test->level) != test->below;
    if (passed == box->count) return true;
  }
  return false;
}

static rule_term random_term(random_source *random, size_t features) {
  rule_term term = {.count = 1 + (int)random_below(random, 4),
                    .weight = (int)random_below(random, 5) - 2};
  for (rule_box *box = term.boxes; box < term.boxes + term.count; box++)
    for (int left = 1 + (int)random_below(random, 4); left; left--)
      box->tests[box->count++] = (rule_test){random_below(random, features),
                                             random_below(random, LEVELS), random_below(random, 2)};
  return term;
}

Test(rules, bit_planes_score_as_the_levels_do) {
  enum { FEATURES = 19, ROWS = 18 * STRIP_ROWS, TERMS = 12 };
  random_source random = {1};
  sheet rows;
  cr_assert(sheet_create(FEATURES, ROWS, &rows));
  for (size_t row = 0; row < ROWS; row++)
    for (size_t f = 0; f < FEATURES; f++)
      rows.levels[row * rows.stride + f] = random_below(&random, LEVELS);
  rule_term terms[TERMS];
  for (size_t t = 0; t < TERMS; t++) terms[t] = random_term(&random, FEATURES);
  rule_class rules = {.terms = terms, .count = TERMS, .bias = -3};

  int8_t fast[ROWS], plain[ROWS], expected[ROWS];
  SIMD_PICK(sheet_slice)(&rows);
  SIMD_PICK(sheet_score)(&rows, &rules, fast);
  sheet_slice_baseline(&rows);
  sheet_score_baseline(&rows, &rules, plain);
  for (size_t row = 0; row < ROWS; row++) {
    int score = rules.bias;
    for (size_t t = 0; t < TERMS; t++)
      score += terms[t].weight * covers(&terms[t], rows.levels + row * rows.stride);
    expected[row] = (int8_t)score;
  }
  cr_assert_arr_eq(fast, expected, ROWS);
  cr_assert_arr_eq(plain, expected, ROWS);
  sheet_release(&rows);
}

typedef struct {
  double last, stop_at;
} watcher;

static int watch(void *user, double done) {
  watcher *self = user;
  cr_assert_geq(done, self->last);
  self->last = done;
  return done >= self->stop_at;
}

Test(rules, progress_rises_to_one_and_each_stage_can_be_cancelled) {
  static const double values[] = {0, 5, 1, 4, 2, 3, 3, 2, 4, 1, 5, 0};
  static const uint32_t labels[] = {0, 0, 1, 1, 2, 2};
  static const char *const names[] = {"a", "b", "c"};
  dendra_rows rows = {.data = values, .count = 6, .columns = 2};
  dendra_table *table;
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, labels, names, 3, &table, &err));
  static const double stops[] = {0.05, 0.25, 0.6, 2};
  for (size_t s = 0; s < sizeof stops / sizeof *stops; s++) {
    watcher seen = {.stop_at = stops[s]};
    dendra_train_options options = dendra_train_defaults();
    options.method = "rules";
    options.epochs = 8;
    options.threads = 1;
    options.monitor = (dendra_monitor){.progress = watch, .user = &seen};
    dendra_model *model;
    dendra_status status = dendra_train(table, &options, &model, NULL);
    cr_assert_eq(status, stops[s] > 1 ? DENDRA_OK : DENDRA_ECANCELLED);
    cr_assert_eq(seen.last == 1, stops[s] > 1);
    dendra_model_free(model);
  }
  dendra_table_free(table);
}
