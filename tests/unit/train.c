#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "model/reference.h"
#include "support/random_model.h"
#include "train/train.h"

enum { MOST_CLASSES = 12 };

// Each class is a cube of side 1, at a corner of a grid of step 2.
typedef struct {
  double *values;
  uint32_t *labels;
  dendra_rows rows;
  dendra_table *table;
} blobs;

static blobs make_blobs(size_t count, size_t features, size_t classes, uint64_t seed) {
  static const char *const names[MOST_CLASSES] = {"a", "b", "c", "d", "e", "f",
                                                  "g", "h", "i", "j", "k", "l"};
  blobs made = {.values = calloc(count * features, sizeof(double)),
                .labels = calloc(count, sizeof(uint32_t))};
  cr_assert(made.values && made.labels);
  random_source random = {seed};
  for (size_t row = 0; row < count; row++) {
    made.labels[row] = row % classes;
    for (size_t f = 0; f < features; f++)
      made.values[row * features + f] = 2 * (made.labels[row] >> f % 4 & 1) + random_unit(&random);
  }
  made.rows = (dendra_rows){.data = made.values, .count = count, .columns = features};
  REQUIRE_OK(dendra_table_wrap(&made.rows, NULL, made.labels, names, classes, &made.table, &err));
  return made;
}

static void release(blobs *self) {
  dendra_table_free(self->table);
  free(self->values);
  free(self->labels);
}

static dendra_train_options quick(const char *method, size_t pairs, unsigned epochs) {
  dendra_train_options options = dendra_train_defaults();
  options.method = method;
  options.pairs = pairs;
  options.epochs = epochs;
  return options;
}

static dendra_model *train(const blobs *data, dendra_train_options options) {
  dendra_model *model;
  REQUIRE_OK(dendra_train(data->table, &options, &model, &err));
  return model;
}

typedef struct {
  double right, rejected;
} shares;

// Frees the model.
static shares judge(dendra_model *model, const blobs *data) {
  dendra_device *device = open_device("cpu", NULL);
  dendra_answer *answers = calloc(data->rows.count, sizeof *answers);
  cr_assert(answers);
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_classify(device, &data->rows, answers, NULL, &err));
  size_t right = 0, rejected = 0;
  for (size_t row = 0; row < data->rows.count; row++) {
    right += answers[row].nearest == data->labels[row];
    rejected += !answers[row].accepted;
  }
  free(answers);
  dendra_device_close(device);
  dendra_model_free(model);
  double count = (double)data->rows.count;
  return (shares){(double)right / count, (double)rejected / count};
}

static const char *const somas[] = {"vote", "lattice"};

Test(train, both_somas_learn_narrow_and_wide_tables) {
  static const size_t widths[] = {2, 8, 13, 70};
  for (size_t i = 0; i < 8; i++) {
    blobs known = make_blobs(400, widths[i / 2], 4, i),
          fresh = make_blobs(400, widths[i / 2], 4, 99);
    shares result = judge(train(&known, quick(somas[i % 2], 256, 100)), &fresh);
    cr_assert(result.right > 0.95 && result.rejected < 0.03, "%s, %zu features: %g, %g",
              somas[i % 2], widths[i / 2], result.right, result.rejected);
    release(&known);
    release(&fresh);
  }
}

// The class is whether just one of the last two features is high. The others are noise.
static blobs make_haystack(size_t count, size_t features, uint64_t seed) {
  blobs made = make_blobs(count, features, 2, seed);
  random_source random = {seed};
  for (size_t row = 0; row < count; row++) {
    double *values = made.values + row * features;
    for (size_t f = 0; f < features; f++) values[f] = random_unit(&random);
    if (((values[features - 1] > 0.5) ^ (values[features - 2] > 0.5)) != made.labels[row])
      values[features - 1] = 1 - values[features - 1];
  }
  return made;
}

Test(train, two_features_are_found_among_many_that_tell_nothing) {
  blobs known = make_haystack(2000, 40, 1), fresh = make_haystack(2000, 40, 2);
  shares result = judge(train(&known, quick("vote", 1024, 50)), &fresh);
  cr_assert(result.right > 0.94, "%g", result.right);
  release(&known);
  release(&fresh);
}

static char *model_text(const blobs *data, uint64_t seed, unsigned threads) {
  dendra_train_options options = quick("vote", 4096, 20);
  options.seed = seed;
  options.threads = threads;
  dendra_model *model = train(data, options);
  char *text;
  REQUIRE_OK(dendra_model_print(model, &text, &err));
  dendra_model_free(model);
  return text;
}

Test(train, the_seed_decides_the_model_and_the_threads_do_not) {
  blobs data = make_blobs(500, 20, 3, 1);
  char *alone = model_text(&data, 1, 1), *shared = model_text(&data, 1, 3);
  char *other = model_text(&data, 2, 1);
  cr_assert(strcmp(alone, shared) == 0);
  cr_assert(strcmp(alone, other) != 0);
  dendra_text_free(alone);
  dendra_text_free(shared);
  dendra_text_free(other);
  release(&data);
}

Test(train, any_shape_of_table_trains_within_its_pairs) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    random_source random = {seed};
    size_t classes = 1 + random_below(&random, MOST_CLASSES);
    size_t pairs = classes + random_below(&random, seed % 4 ? 200 : 3000);
    size_t rows = classes + random_below(&random, seed % 3 ? 40 : 1);
    blobs data = make_blobs(rows, 1 + random_below(&random, 40), classes, seed);
    dendra_model *model = train(&data, quick(somas[seed % 2], pairs, 1));
    cr_assert(model->pair_count <= pairs && model->class_count == classes, "seed %zu", seed);
    for (size_t c = 0; c < classes; c++) cr_assert_gt(model->neurons[c].dendrite_count, 0);
    dendra_model_free(model);
    release(&data);
  }
}

Test(train, the_reject_rate_holds_for_new_rows) {
  blobs known = make_blobs(3000, 6, 3, 1), fresh = make_blobs(3000, 6, 3, 2);
  for (size_t soma = 0; soma < 2; soma++) {
    dendra_train_options options = quick(somas[soma], 384, 30);
    options.reject = 0.2;
    double rejected = judge(train(&known, options), &fresh).rejected;
    cr_assert(rejected > 0.1 && rejected < 0.2, "%s: %g", somas[soma], rejected);
  }
  release(&known);
  release(&fresh);
}

static dendra_table *table_of_sums(const blobs *data, double offset, double unit) {
  double *targets = calloc(data->rows.count, sizeof *targets);
  cr_assert(targets);
  for (size_t row = 0; row < data->rows.count; row++)
    targets[row] = offset + unit * (data->values[3 * row] - data->values[3 * row + 2]);
  dendra_table *table;
  REQUIRE_OK(dendra_table_wrap_targets(&data->rows, NULL, targets, &table, &err));
  free(targets);
  return table;
}

Test(train, a_number_is_learnt_at_any_magnitude) {
  static const double cases[][2] = {{0, 1}, {1e9, 1e-3}, {0, -1e300}, {0, 1e-300}, {7, 0}};
  blobs data = make_blobs(150, 3, 1, 1);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    dendra_table *table = table_of_sums(&data, cases[i][0], cases[i][1]);
    dendra_model *model = train(&(blobs){.table = table}, quick("vote", 96, 150));
    for (size_t row = 0; row < data.rows.count; row++) {
      uint8_t codes[5];
      int32_t scores[2];
      reference_encode(model, &table->rows, row, codes);
      dendra_answer answer = reference_classify(model, codes, scores);
      double estimate;
      dendra_estimates(model, &answer, 1, &estimate);
      cr_assert_leq(fabs(estimate - table->targets[row]), 0.3 * fabs(cases[i][1]), "case %zu", i);
    }
    dendra_model_free(model);
    dendra_table_free(table);
  }
  release(&data);
}

Test(train, with_rejection_off_every_row_gets_a_class) {
  blobs known = make_blobs(60, 3, 2, 1), far = make_blobs(3, 3, 2, 2);
  far.values[0] = INFINITY;
  far.values[3] = NAN;
  far.values[6] = far.values[7] = far.values[8] = -1e9;
  for (size_t soma = 0; soma < 2; soma++) {
    dendra_train_options options = quick(somas[soma], 96, 50);
    cr_assert_eq(judge(train(&known, options), &far).rejected, 1);
    options.reject = DENDRA_REJECT_OFF;
    cr_assert_eq(judge(train(&known, options), &far).rejected, 0);
  }
  release(&known);
  release(&far);
}

Test(train, one_class_alone_rejects_the_others) {
  blobs known = make_blobs(400, 8, 1, 1), fresh = make_blobs(400, 8, 1, 2);
  blobs half_strange = make_blobs(400, 8, 2, 3);
  dendra_model *model = train(&known, quick("vote", 512, 200));
  cr_assert(judge(model_retain(model), &fresh).rejected < 0.03);
  cr_assert(fabs(judge(model, &half_strange).rejected - 0.5) < 0.03);
  release(&known);
  release(&fresh);
  release(&half_strange);
}

Test(train, a_model_for_a_board_fills_it_in_one_pass) {
  blobs data = make_blobs(33, 600, 11, 1);
  for (size_t i = 0; dendra_board_name(i); i++) {
    dendra_train_options options = quick(somas[i % 2], 0, 1);
    options.board = dendra_board_name(i);
    options.reject = DENDRA_REJECT_OFF;
    dendra_model *model = train(&data, options);
    dendra_fit fit;
    REQUIRE_OK(dendra_model_fit(model, options.board, &fit, &err));
    cr_assert_eq(fit.passes, 1);
    cr_assert_gt(model->pair_count, fit.capacity * 9 / 10, "%s", options.board);
    dendra_model_free(model);
  }
  release(&data);
}

static int stop_late(void *user, double done) {
  double *last = user;
  cr_assert_geq(done, *last);
  *last = done;
  return done > 0.6;
}

Test(train, progress_rises_and_can_cancel) {
  blobs data = make_blobs(256, 4, 2, 1);
  double last = 0;
  dendra_train_options options = quick("vote", 64, 100);
  options.threads = 3;
  options.monitor = (dendra_monitor){.progress = stop_late, .user = &last};
  dendra_model *model;
  cr_assert_eq(dendra_train(data.table, &options, &model, NULL), DENDRA_ECANCELLED);
  cr_assert(!model && last < 0.9);
  release(&data);
}

static void expect_refusal(const blobs *data, dendra_train_options options, const char *words) {
  dendra_model *model;
  dendra_error err;
  cr_assert_neq(dendra_train(data->table, &options, &model, &err), DENDRA_OK);
  cr_assert(!model && strstr(err.message, words), "%s", err.message);
}

Test(train, wrong_options_are_named) {
  blobs data = make_blobs(12, 4, 4, 1);
  expect_refusal(&data, (dendra_train_options){.method = "guess"}, "the methods are vote, ");
  expect_refusal(&data, (dendra_train_options){.reject = NAN}, "reject rate");
  expect_refusal(&data, (dendra_train_options){.pairs = 3}, "4 classes");
  expect_refusal(&data, (dendra_train_options){.pairs = DENDRA_MAX_PAIRS + 1}, "at most");
  expect_refusal(&data, (dendra_train_options){.board = "abacus"}, "unknown board");
  expect_refusal(&data, (dendra_train_options){.board = "hx8k", .pairs = 64}, "not both");
  release(&data);
}
