#include <criterion/criterion.h>

#include "support/random_model.h"
#include "support/rows.h"

static const model_sizes small = {4, 3, 0, 30, 4, true};

Test(device, wrong_calls_are_refused_with_a_message) {
  dendra_device *device;
  dendra_error err;
  cr_expect_eq(dendra_device_open("cpus", NULL, &device, &err), DENDRA_EINVAL);
  cr_expect(!device && strstr(err.message, "unknown device \"cpus\""));

  device = open_device(NULL, NULL);
  dendra_answer answer;
  dendra_rows rows = {(double[]){1, 2}, DENDRA_DOUBLES, 1, 2, 0, 0};
  cr_expect_eq(dendra_classify(device, &rows, &answer, NULL, &err), DENDRA_EINVAL);
  cr_expect_not_null(strstr(err.message, "no model"));

  dendra_model *model = random_model(&(random_source){1}, small);
  cr_assert_eq(dendra_device_load(device, model, NULL), DENDRA_OK);
  dendra_model_free(model); // the device keeps it alive
  cr_expect_eq(dendra_classify(device, &rows, &answer, NULL, &err), DENDRA_EINVAL);
  cr_expect_not_null(strstr(err.message, "2 columns, but the model has 4"));
  dendra_device_close(device);
}

static int cancel(void *user, double done) {
  (void)user;
  return done > 0;
}

Test(device, a_long_call_can_be_cancelled) {
  enum { ROWS = 100000 };
  random_source random = {2};
  dendra_model *model = random_model(&random, small);
  dendra_rows rows = random_codes(&random, model, ROWS);
  dendra_answer *answers = calloc(ROWS, sizeof *answers);
  for (int i = 0; i < 2; i++) {
    dendra_device_options options = {.threads = 1, .monitor.progress = cancel};
    dendra_device *device = open_device(i ? "cpu" : "ref", &options);
    REQUIRE_OK(dendra_device_load(device, model, &err));
    cr_expect_eq(dendra_classify(device, &rows, answers, NULL, NULL), DENDRA_ECANCELLED);
    cr_expect(dendra_device_answered(device) > 0 && dendra_device_answered(device) < ROWS);
    dendra_device_close(device);
  }
  free(answers);
  free((void *)rows.data);
  dendra_model_free(model);
}

Test(device, a_queue_answers_each_row_once_by_the_model_of_its_time) {
  enum { MODELS = 6, ROWS = 500, CAPACITY = 37 };
  random_source random = {3};
  dendra_device *device = open_device("cpu", NULL), *reference = open_device("ref", NULL);
  dendra_answer wanted[MODELS * ROWS];
  dendra_result results[MODELS * ROWS];
  dendra_queue *queue = NULL;
  size_t collected = 0, count;
  for (size_t m = 0; m < MODELS; m++) {
    dendra_model *model =
        random_model(&random, (model_sizes){2 + m, 3, 0, 9, 3, false, 50, true, m % 3});
    dendra_rows rows = (m % 2 ? random_values : random_codes)(&random, model, ROWS), rest = rows;
    REQUIRE_OK(dendra_device_load(reference, model, &err));
    REQUIRE_OK(dendra_classify(reference, &rows, &wanted[m * ROWS], NULL, &err));
    if (queue) {
      cr_expect_eq(dendra_queue_load(queue, NULL, NULL), DENDRA_EINVAL);
      REQUIRE_OK(dendra_queue_load(queue, model, &err));
    } else {
      REQUIRE_OK(dendra_device_load(device, model, &err));
      REQUIRE_OK(dendra_queue_open(device, CAPACITY, &queue, &err));
    }
    dendra_model_free(model);
    while (rest.count) {
      REQUIRE_OK(dendra_queue_submit(queue, &rest, &count, &err));
      rest = rows_slice(&rest, count, rest.count - count);
      REQUIRE_OK(dendra_queue_collect(queue, results + collected, 11, 10000, &count, &err));
      collected += count;
    }
    free((void *)rows.data);
  }
  for (count = 1; count && collected < MODELS * ROWS; collected += count)
    REQUIRE_OK(dendra_queue_collect(queue, results + collected, CAPACITY, 10000, &count, &err));
  cr_assert_eq(collected, MODELS * ROWS);
  REQUIRE_OK(dendra_queue_collect(queue, results, 1, 0, &count, &err));
  cr_expect_eq(count, 0);
  for (size_t row = 0; row < collected; row++)
    if (results[row].row != row || results[row].model != row / ROWS ||
        memcmp(&results[row].answer, &wanted[row], offsetof(dendra_answer, accepted) + 1) != 0)
      cr_assert_fail("row %zu", row);
  dendra_queue_close(queue);
  dendra_device_close(device);
  dendra_device_close(reference);
}
