#include <criterion/criterion.h>
#include <math.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/random_model.h"
#include "support/random_trees.h"

enum { ROWS = 200, MOST_CLASSES = 40 };

Test(outputs, probabilities_are_the_softmax_whatever_the_batch) {
  static const double scales[] = {1e-7, 1.0 / 256, 0.03, 0.7, 40};
  static int32_t scores[ROWS * MOST_CLASSES];
  static double together[ROWS * MOST_CLASSES], alone[MOST_CLASSES];
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    size_t classes = 1 + random_below(&random, seed % 2 ? 4 : MOST_CLASSES);
    dendra_model *model = random_model(&random, (model_sizes){1, classes, 0, 1, 1});
    double scale = model->softmax_scale = scales[seed % 5];
    for (size_t i = 0; i < ROWS * classes; i++)
      scores[i] = (int32_t)random_below(&random, 2U << i / classes % 30) - 9;
    dendra_probabilities(model, scores, ROWS, together);
    for (const int32_t *row = scores; row < scores + ROWS * classes; row += classes) {
      dendra_probabilities(model, row, 1, alone);
      double best = row[0], sum = 0;
      for (size_t c = 0; c < classes; c++) best = MAX(best, row[c]);
      for (size_t c = 0; c < classes; c++) sum += exp((row[c] - best) * scale);
      for (size_t c = 0; c < classes; c++)
        if (!(fabs(alone[c] - exp((row[c] - best) * scale) / sum) < 1e-13) ||
            alone[c] != together[(size_t)(row - scores) + c])
          cr_assert_fail("seed %d, row %d", (int)seed, (int)((size_t)(row - scores) / classes));
    }
    dendra_model_free(model);
  }
}

Test(outputs, a_forests_probabilities_are_its_shares_of_the_votes) {
  dendra_model *model = random_model(&(random_source){1}, (model_sizes){1, 4, 0, 1, 1});
  model->linear_probabilities = true, model->softmax_scale = 1.0 / 16;
  double shares[8];
  dendra_probabilities(model, (int32_t[]){108, 104, 104, 100, 16, 16, 16, -16}, 2, shares);
  const double wanted[] = {0.5, 0.25, 0.25, 0, 1.0 / 3, 1.0 / 3, 1.0 / 3, 0};
  for (size_t i = 0; i < 8; i++) cr_expect_float_eq(shares[i], wanted[i], 1e-15);
  dendra_model_free(model);
}

Test(outputs, rows_that_the_guard_stops_are_the_least_familiar) {
  dendra_device *device = open_device("ref", NULL);
  size_t stopped = 0;
  for (uint64_t seed = 0; seed < 30; seed++) {
    random_source random = {seed};
    model_sizes sizes = {2, 3, 0, 5, 2, false, seed % 3 * 50, true, 0, seed % 5 == 0};
    dendra_model *model =
        seed % 7 ? random_model(&random, sizes) : random_trees(&random, (tree_sizes){2, 3, 9});
    dendra_rows rows = random_codes(&random, model, ROWS);
    dendra_answer answers[ROWS];
    double familiar[ROWS], least_accepted = INFINITY, most_stopped = -INFINITY;
    REQUIRE_OK(dendra_device_load(device, model, &err));
    REQUIRE_OK(dendra_classify(device, &rows, answers, NULL, &err));
    dendra_familiarities(model, answers, ROWS, familiar);
    for (size_t row = 0; row < ROWS; row++) {
      uint8_t *codes = (uint8_t *)rows.data + row * rows.columns;
      if (answers[row].accepted) least_accepted = MIN(least_accepted, familiar[row]);
      if (!reference_guard(model, codes))
        most_stopped = MAX(most_stopped, familiar[row]), stopped++;
      else if (model->output == DENDRA_OUTPUT_CLASS)
        cr_assert_eq(ceil(familiar[row]), answers[row].score);
    }
    cr_assert_lt(most_stopped, least_accepted, "seed %d", (int)seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
  cr_expect_gt(stopped, 100);
  dendra_device_close(device);
}

Test(outputs, a_number_has_no_memberships) {
  dendra_model *model =
      random_model(&(random_source){1}, (model_sizes){1, 2, 0, 1, 1, .number = true});
  dendra_error err;
  cr_expect_eq(dendra_memberships(model, NULL, NULL, 0, NULL, &err), DENDRA_EINVAL);
  cr_expect_not_null(strstr(err.message, "predicts a number"));
  dendra_model_free(model);
}
