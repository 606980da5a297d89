// dendra_queue on a board.
#include <time.h>

#include "fixture.h"
#include "support/rows.h"

enum { FEATURES = 8, WAIT_MS = 60000 };

static double simulated_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void submit(dendra_queue *queue, const dendra_rows *rows, size_t first, size_t count) {
  dendra_rows part = rows_slice(rows, first, count);
  size_t taken;
  REQUIRE_OK(dendra_queue_submit(queue, &part, &taken, &err));
  cr_assert_eq(taken, count);
}

static dendra_result collect_one(dendra_queue *queue) {
  dendra_result result;
  size_t count;
  REQUIRE_OK(dendra_queue_collect(queue, &result, 1, WAIT_MS, &count, &err));
  cr_assert_eq(count, 1);
  return result;
}

static void expect_answer(const dendra_model *model, const dendra_rows *rows, dendra_result got) {
  dendra_device *reference = open_device("ref", NULL);
  dendra_rows row = rows_slice(rows, got.row, 1);
  dendra_answer wanted;
  REQUIRE_OK(dendra_device_load(reference, model, &err));
  REQUIRE_OK(dendra_classify(reference, &row, &wanted, NULL, &err));
  dendra_device_close(reference);
  cr_assert(got.answer.nearest == wanted.nearest && got.answer.score == wanted.score &&
            got.answer.accepted == wanted.accepted);
}

// The array's bitstream cannot run a tree.
static dendra_model *train_tree_model(void) {
  dendra_train_options options = dendra_train_defaults();
  options.method = "tree";
  options.epochs = 1;
  dendra_table *table;
  dendra_model *model;
  REQUIRE_OK(dendra_table_read("tests/data/iris_train.csv", NULL, &table, &err));
  REQUIRE_OK(dendra_train(table, &options, &model, &err));
  dendra_table_free(table);
  return model;
}

Test(service, a_lone_row_is_back_within_10_ms) {
  fixture board;
  fixture_open(&board, FEATURES);
  fixture_check(&board, 1);
  dendra_rows rows = random_codes(&board.random, board.model, 10);
  dendra_queue *queue;
  REQUIRE_OK(dendra_queue_open(board.device, 1, &queue, &err));
  for (size_t row = 0; row < rows.count; row++) {
    double start_ms = simulated_ms();
    submit(queue, &rows, row, 1);
    dendra_result result = collect_one(queue);
    double taken_ms = simulated_ms() - start_ms;
    cr_assert(taken_ms > 0 && taken_ms < 10, "row %zu took %g ms", row, taken_ms);
    expect_answer(board.model, &rows, result);
  }
  dendra_queue_close(queue);
  free((void *)rows.data);
  fixture_close(&board);
}

Test(service, models_are_swapped_under_load) {
  enum { MODELS = 4, SHARE = 150, ROWS = MODELS * SHARE };
  fixture board;
  fixture_open(&board, FEATURES);
  dendra_rows rows = random_codes(&board.random, board.model, ROWS);
  dendra_model *models[MODELS] = {board.model}, *refused = train_tree_model();
  dendra_queue *queue;
  REQUIRE_OK(dendra_queue_open(board.device, ROWS, &queue, &err));
  for (size_t m = 0; m < MODELS; m++) {
    if (m) REQUIRE_OK(dendra_queue_load(queue, models[m] = fixture_model(&board, FEATURES), &err));
    cr_assert_neq(dendra_queue_load(queue, refused, NULL), DENDRA_OK);
    submit(queue, &rows, m * SHARE, SHARE);
  }
  for (size_t row = 0; row < ROWS; row++) {
    dendra_result result = collect_one(queue);
    cr_assert(result.row == row && result.model == row / SHARE);
    expect_answer(models[row / SHARE], &rows, result);
  }
  dendra_queue_close(queue);
  for (size_t m = 1; m < MODELS; m++) dendra_model_free(models[m]);
  dendra_model_free(refused);
  free((void *)rows.data);
  fixture_close(&board);
}
