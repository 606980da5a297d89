// Bell's rule on the paper's tasks, shapes, and the two trainers.
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "support/random_model.h"
#include "train/bell/bell.h"
#include "train/bell/polish.h"

enum { BITS = 8 };
static const char *const NAMES[BITS] = {"a", "b", "c", "d", "e", "f", "g (1)", "\"h\""};
static const char *const CLASSES[] = {"no", "yes"};

static dendra_learner_options learner_options(const char *shape, uint64_t seed) {
  return (dendra_learner_options){NAMES, BITS, CLASSES, 2, shape, seed};
}

static dendra_learner *make_learner(const char *shape, uint64_t seed) {
  dendra_learner_options options = learner_options(shape, seed);
  dendra_learner *learner;
  REQUIRE_OK(dendra_learner_create(&options, &learner, &err));
  return learner;
}

static double output(dendra_learner *learner, const double *row) {
  double outputs[2];
  dendra_learner_predict(learner, row, outputs);
  return outputs[1];
}

typedef struct {
  const char *shape;
  int bits;
  bool (*truth)(unsigned pattern);
  double rate;
} bit_task;

static bool parity(unsigned pattern) { return __builtin_parity(pattern); }
static bool majority(unsigned pattern) { return __builtin_popcount(pattern) >= 4; }
static bool multiplexer(unsigned pattern) { return pattern >> (pattern >> 4) & 1; }

static void spell(unsigned pattern, double *row) {
  for (int bit = 0; bit < BITS; bit++) row[bit] = pattern >> bit & 1;
}

static bool knows(dendra_learner *learner, const bit_task *task) {
  for (unsigned pattern = 0; pattern < 1U << task->bits; pattern++) {
    double row[BITS];
    spell(pattern, row);
    if ((output(learner, row) > 0.5) != task->truth(pattern)) return false;
  }
  return true;
}

// How many of the seeds get every pattern right within so many presentations.
static int solved(bit_task task, int seeds, int presentations) {
  int count = 0;
  for (int seed = 1; seed <= seeds; seed++) {
    dendra_learner *learner = make_learner(task.shape, seed);
    random_source random = {1000 + seed};
    for (int shown = 0; shown < presentations && !knows(learner, &task); shown++) {
      unsigned pattern = random_below(&random, 1U << task.bits);
      double row[BITS];
      spell(pattern, row);
      REQUIRE_OK(dendra_learner_learn(learner, row, task.truth(pattern), task.rate, &err));
    }
    count += knows(learner, &task);
    dendra_learner_free(learner);
  }
  return count;
}

Test(tree_learning, xor_parity_and_majority_are_learnt) {
  const char *eight = "(((a b) (c d)) ((e f) (\"g (1)\" \"\"\"h\"\"\")))";
  cr_assert_eq(solved((bit_task){"(a b)", 2, parity, 0.02}, 10, 100), 10);
  cr_assert_eq(solved((bit_task){"((a,b),c)", 3, parity, 0.2}, 10, 1000), 10);
  cr_assert_eq(solved((bit_task){eight, 8, majority, 0.02}, 2, 3000), 2);
}

Test(tree_learning, the_multiplexer_needs_300_presentations_and_six_address_contacts) {
  bit_task task = {"((((a e) (b e)) f) (((c e) (d e)) f))", 6, multiplexer, 0.02};
  cr_assert_geq(solved(task, 100, 300), 95);
  task.shape = "((((a b) (c d)) e) f)";
  cr_assert_eq(solved(task, 3, 1000), 0);
}

static double step_width(dendra_learner *learner) {
  int unsure = 0;
  for (int i = 0; i < 1000; i++)
    unsure += fabs(output(learner, (double[BITS]){i / 1000.0}) - 0.5) < 0.4;
  return unsure / 1000.0;
}

Test(tree_learning, a_one_input_node_sharpens_into_a_step) {
  dendra_learner *learner = make_learner("(a)", 1);
  random_source random = {1};
  double early_width = 0;
  for (int shown = 1; shown <= 10000; shown++) {
    double row[BITS] = {random_unit(&random)};
    REQUIRE_OK(dendra_learner_learn(learner, row, row[0] >= 0.5, 0.1, &err));
    if (shown == 100) early_width = step_width(learner);
  }
  cr_assert_lt(step_width(learner), early_width / 3);
  cr_assert_lt(output(learner, (double[BITS]){0.47}), 0.5);
  cr_assert_gt(output(learner, (double[BITS]){0.53}), 0.5);
  dendra_learner_free(learner);
}

static void set_gaussian(bell_gaussians *side, float x, float y, float vx, float vy, float c) {
  x -= 0.5F, y -= 0.5F;
  *side = (bell_gaussians){{x}, {y}, {vx + x * x}, {vy + y * y}, {c + x * y}, {{0}}};
}

Test(tree_learning, a_node_is_the_ratio_of_its_two_gaussians) {
  forest_node node = {.x = 0, .y = 1};
  forest trees = {2, 1, 1, &node};
  bell rule;
  REQUIRE_OK(bell_start(&rule, &trees, 1, &(random_source){1}, &err));
  set_gaussian(&rule.blocks->sides[BELL_POSITIVE], 0.6F, 0.7F, 0.04F, 0.05F, 0.02F);
  set_gaussian(&rule.blocks->sides[BELL_NEGATIVE], 0.4F, 0.3F, 0.05F, 0.1F, -0.05F);
  for (int side = 0; side < BELL_SIDES; side++) SIMD_PICK(bell_move)(&rule, 0, side, 0);
  float *slots = bell_slots(&rule, 0);
  slots[0] = -0.25F, slots[1] = 0.25F;
  SIMD_PICK(bell_forward)(&rule, (bell_group){0, 1, slots});
  cr_assert_float_eq(bell_output(&rule, 0, slots), 0.30663, 1e-4);
  bell_release(&rule);
}

// The second shape needs its branches swapped to fit the stack; the third has one-input nodes.
Test(tree_learning, a_learners_model_gives_the_learners_outputs) {
  char comb[512] = "", *end = comb;
  for (int i = 0; i < NODE_STACK + 8; i++) end = stpcpy(end, "((a b) ");
  memset(stpcpy(end, "c"), ')', NODE_STACK + 8);
  const char *shapes[] = {NULL, comb, "(((a) (b c)))", "((a a) d)"};
  for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
    dendra_learner *learner = make_learner(shapes[s], s);
    random_source random = {s};
    static double rows[400][BITS]; // the columns from d on are constant
    for (size_t i = 0; i < 400; i++) {
      for (int f = 0; f < 3; f++) rows[i][f] = (random_below(&random, 256) + 0.5) / 256;
      REQUIRE_OK(dendra_learner_learn(learner, rows[i], rows[i][0] > rows[i][1], 0.02, &err));
    }
    dendra_model *model;
    REQUIRE_OK(dendra_learner_model(learner, &model, &err));
    dendra_device *device = open_device("ref", NULL);
    REQUIRE_OK(dendra_device_load(device, model, &err));
    dendra_answer answers[50];
    int32_t scores[50][2];
    dendra_rows view = {.data = rows, .count = 50, .columns = BITS};
    REQUIRE_OK(dendra_classify(device, &view, answers, *scores, &err));
    for (size_t i = 0; i < view.count; i++)
      cr_assert_float_eq(1 / (1 + exp(-scores[i][1] / 256.0)), output(learner, rows[i]), 0.03,
                         "shape %zu, row %zu", s, i);
    dendra_device_close(device);
    dendra_model_free(model);
    dendra_learner_free(learner);
  }
}

Test(tree_learning, constant_and_repeated_inputs_do_not_break_a_node) {
  dendra_learner *learner = make_learner("((a a) (b c))", 1);
  for (int shown = 0; shown < 3000; shown++) {
    double row[BITS] = {shown % 2, NAN, INFINITY};
    REQUIRE_OK(dendra_learner_learn(learner, row, shown % 2, 1, &err));
  }
  cr_assert_gt(output(learner, (double[BITS]){1, NAN, 1}), 0.9);
  cr_assert_lt(output(learner, (double[BITS]){0, 0.5, 7}), 0.1);
  dendra_learner_free(learner);
}

static void expect_refusal(dendra_learner_options options, const char *words) {
  dendra_learner *learner;
  dendra_error err;
  cr_assert_neq(dendra_learner_create(&options, &learner, &err), DENDRA_OK);
  cr_assert_null(learner);
  cr_assert_not_null(strstr(err.message, words), "%s", err.message);
}

Test(tree_learning, bad_shapes_are_refused_with_the_place) {
  expect_refusal(learner_options("", 1), "ends without a column's name");
  expect_refusal(learner_options("(a z)", 1), "\"z\", which is not a feature");
  expect_refusal(learner_options("(a b c)", 1), "two inputs at byte 6");
  expect_refusal(learner_options("((a b)", 1), "ends without a \")\"");
  expect_refusal(learner_options("(a b))", 1), "needs to end at byte 6");
  expect_refusal(learner_options("(a ())", 1), "a column's name at byte 5");
  expect_refusal(learner_options("(a \"b)", 1), "a closing quote");
  static char deep[5000];
  memset(deep, '(', sizeof deep - 1);
  expect_refusal(learner_options(deep, 1), "nests at most");
}

Test(tree_learning, bad_arguments_are_refused) {
  expect_refusal((dendra_learner_options){NAMES, 0, CLASSES, 2, NULL, 1}, "needs features");
  expect_refusal((dendra_learner_options){(const char *[]){"x", "x"}, 2, CLASSES, 2, NULL, 1}, "x");
  dendra_learner *learner = make_learner("a", 1);
  double row[BITS] = {0};
  cr_assert_eq(dendra_learner_learn(learner, row, 2, 0.1, NULL), DENDRA_EINVAL);
  cr_assert_eq(dendra_learner_learn(learner, row, 0, 0, NULL), DENDRA_EINVAL);
  cr_assert_eq(dendra_learner_learn(learner, row, 0, NAN, NULL), DENDRA_EINVAL);
  dendra_learner_free(learner);
}

static forest teach_both_ways(const lesson *rows, bool baseline) {
  random_source random = {1};
  forest trees = {.feature_count = 4, .tree_count = 3};
  REQUIRE_OK(forest_balance(&trees, 21, &err));
  for (size_t c = 0; c < 3; c++)
    forest_fill_leaves(&trees, c, (uint32_t[]){0, 1, 2, 3}, 4, &random);
  bell rule;
  REQUIRE_OK(bell_start(&rule, &trees, 1, &random, &err));
  bell_group all = {0, 3, bell_slots(&rule, 0)};
  (baseline ? bell_teach_baseline : SIMD_PICK(bell_teach))(&rule, all, rows);
  bell_store(&rule);
  bell_release(&rule);
  polish pupil;
  REQUIRE_OK(polish_start(&pupil, &trees, 0.01, 1, &err));
  (baseline ? polish_teach_baseline : SIMD_PICK(polish_teach))(&pupil, rows);
  polish_store(&pupil);
  polish_release(&pupil);
  return trees;
}

Test(tree_learning, every_processor_learns_the_same_coefficients) {
  enum { ROWS = 160 };
  random_source random = {1};
  uint8_t codes[4 * ROWS];
  uint32_t labels[ROWS], order[ROWS];
  for (size_t i = 0; i < sizeof codes; i++) codes[i] = (uint8_t)random_bits(&random);
  for (uint32_t row = 0; row < ROWS; row++) order[row] = row, labels[row] = codes[4 * row] / 86;
  lesson rows = {codes, labels, order, ROWS, 0, 1.0 / ROWS};
  forest picked = teach_both_ways(&rows, false), baseline = teach_both_ways(&rows, true);
  cr_assert_arr_eq(picked.nodes, baseline.nodes, 3 * picked.tree_size * sizeof *picked.nodes);
  free(picked.nodes);
  free(baseline.nodes);
}

static double logit_by_hand(const forest *trees, size_t tree, const uint8_t *codes) {
  double slots[16] = {0}, logit = 0;
  for (size_t f = 0; f < trees->feature_count; f++) slots[f] = code_value(codes[f]);
  for (size_t n = 0; n < trees->tree_size; n++) {
    const forest_node *node = &forest_tree(trees, tree)[n];
    const float *k = node->k;
    double x = slots[node->x], y = slots[node->y];
    logit = (k[K_XX] * x + k[K_XY] * y + k[K_X]) * x + (k[K_YY] * y + k[K_Y]) * y + k[K_ONE];
    slots[forest_node_slot(trees, n)] = 1 / (1 + exp(-logit)) - 0.5;
  }
  return logit;
}

// The cross-entropy of two trees, with labels smoothed by a twentieth.
static double loss_by_hand(const forest *trees, const lesson *rows) {
  double loss = 0;
  for (size_t row = 0; row < rows->count; row++) {
    const uint8_t *codes = rows->codes + row * trees->feature_count;
    double lead = logit_by_hand(trees, rows->labels[row], codes) -
                  logit_by_hand(trees, !rows->labels[row], codes);
    loss += 0.975 * log1p(exp(-lead)) + 0.025 * log1p(exp(lead));
  }
  return loss;
}

Test(tree_learning, the_polish_follows_the_gradient_of_its_loss) {
  enum { FEATURES = 4, NODES = 2 * (FEATURES - 1) };
  random_source random = {1};
  uint8_t codes[FEATURES * LESSON_BATCH];
  uint32_t labels[LESSON_BATCH], order[LESSON_BATCH];
  for (size_t i = 0; i < sizeof codes; i++) codes[i] = (uint8_t)random_bits(&random);
  for (uint32_t row = 0; row < LESSON_BATCH; row++) order[row] = row, labels[row] = row % 2;
  lesson rows = {codes, labels, order, LESSON_BATCH, 0, 0};
  forest trees = {.feature_count = FEATURES, .tree_count = 2};
  REQUIRE_OK(forest_balance(&trees, FEATURES, &err));
  for (size_t c = 0; c < 2; c++)
    forest_fill_leaves(&trees, c, (uint32_t[]){0, 1, 2, 3}, FEATURES, &random);
  for (size_t n = 0; n < NODES; n++)
    for (int i = 0; i < NODE_COEFFICIENTS; i++)
      trees.nodes[n].k[i] = (float)(6 * random_unit(&random) - 3);
  polish pupil;
  REQUIRE_OK(polish_start(&pupil, &trees, 0, 1, &err));
  SIMD_PICK(polish_teach)(&pupil, &rows);
  for (size_t n = 0; n < NODES; n++)
    for (int i = 0; i < NODE_COEFFICIENTS; i++) {
      float *k = &trees.nodes[n].k[i], start = *k, step = 0.01F;
      *k = start + step;
      double above = loss_by_hand(&trees, &rows);
      *k = start - step;
      double slope = (above - loss_by_hand(&trees, &rows)) / (2 * step);
      *k = start;
      // After one batch, Adam's average is a tenth of the gradient.
      cr_expect_float_eq(10 * pupil.nodes[n].gradient[i], slope, 0.002, "node %zu, k[%d]", n, i);
    }
  polish_release(&pupil);
  free(trees.nodes);
}

static int stop(void *user, double done) {
  (void)user;
  return done > 0.5;
}

Test(tree_learning, training_can_be_cancelled) {
  dendra_table *table;
  REQUIRE_OK(dendra_table_read("tests/data/iris_train.csv", NULL, &table, &err));
  dendra_train_options options = dendra_train_defaults();
  options.method = "tree-polished";
  options.epochs = 1;
  options.monitor.progress = stop;
  dendra_model *model;
  cr_assert_eq(dendra_train(table, &options, &model, NULL), DENDRA_ECANCELLED);
  dendra_table_free(table);
}
