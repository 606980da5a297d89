// The trees' arithmetic, and each device against it.
#include <criterion/criterion.h>
#include <math.h>

#include "compile/engine.h"
#include "compile/tree/schedule.h"
#include "model/tile.h"
#include "runtime/tree.h"
#include "support/cpu_levels.h"
#include "support/random_trees.h"
#include "train/bell/forest.h"

static dendra_model *one_tree(const model_node *nodes, size_t count) {
  dendra_model *model = random_features(&(random_source){1}, 2);
  REQUIRE_OK(model_add_neuron(model, "tree", (model_neuron){0}, &err));
  for (size_t n = 0; n < count; n++) REQUIRE_OK(model_add_node(model, nodes[n], &err));
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

static int32_t score_of(const model_node *nodes, size_t count, uint8_t x, uint8_t y) {
  dendra_model *model = one_tree(nodes, count);
  int32_t score = tree_logit(model->nodes, model->neurons->node_count, (uint8_t[]){x, y});
  dendra_model_free(model);
  return score;
}

Test(tree, a_node_matches_a_sum_worked_by_hand) {
  // x = -16256 and y = 16512. The slopes are -249 + 755 + 4000 and -504 - 5000, and the sum is
  // -1118 - 1387 + 6000 = 3495, which has two fraction bits more than a score.
  model_node node = {0, 1, {1000, -2000, 3000, 4000, -5000, 6000}, 10};
  cr_assert_eq(score_of(&node, 1, 64, 192), 873);
}

Test(tree, sums_wrap_and_logits_saturate) {
  model_node wraps = {0, 1, {[K_X] = 1000, [K_ONE] = INT16_MAX}, 8};
  cr_assert_eq(score_of(&wraps, 1, 255, 0), INT16_MAX + 498 - 65536);
  cr_assert_eq(score_of(&(model_node){0, 1, {[K_ONE] = 128}, 0}, 1, 0, 0), INT16_MAX);
  cr_assert_eq(score_of(&(model_node){0, 1, {[K_ONE] = -129}, 0}, 1, 0, 0), INT16_MIN);
}

Test(tree, y_is_popped_first) {
  model_node nodes[] = {{0, 0, {[K_ONE] = 99}, 0},
                        {0, 0, {[K_ONE] = -99}, 0},
                        {NODE_POP, NODE_POP, {[K_X] = 1024}, 8}};
  cr_assert_eq(score_of(nodes, 3, 0, 0), 510);
}

Test(tree, the_logistic_is_right_to_a_quarter_of_a_percent) {
  for (int logit = -2300; logit <= 2300; logit += 23) {
    model_node nodes[] = {{0, 0, {[K_ONE] = (int16_t)logit}, 8}, {NODE_POP, 0, {[K_X] = 16384}, 8}};
    double output = 0.5 + score_of(nodes, 2, 0, 0) / 16384.0;
    cr_assert_float_eq(output, 1 / (1 + exp(-logit / 256.0)), 0.0025, "logit %d", logit);
  }
}

Test(tree, quantised_nodes_follow_their_floats_at_any_steepness) {
  random_source random = {3};
  for (int trial = 0; trial < 200; trial++) {
    forest_node node = {.x = 0, .y = 1};
    double size = pow(2, trial % 14 - 2);
    for (int i = 0; i < NODE_COEFFICIENTS; i++) node.k[i] = size * (2 * random_unit(&random) - 1);
    dendra_model *model = random_features(&random, 2);
    REQUIRE_OK(forest_to_model(&(forest){2, 1, 1, &node}, (char *[]){"tree"}, model, &err));
    for (int point = 0; point < 36; point++) {
      uint8_t codes[] = {point / 6 * 51, point % 6 * 51};
      double x = (codes[0] - 127.5) / 256, y = (codes[1] - 127.5) / 256;
      const float *k = node.k;
      double logit =
          (k[K_XX] * x + k[K_XY] * y + k[K_X]) * x + (k[K_YY] * y + k[K_Y]) * y + k[K_ONE];
      cr_assert_float_eq(tree_logit(model->nodes, model->neurons->node_count, codes) / 256.0,
                         fmax(fmin(logit, 128), -128), 0.005 + size / 2000, "trial %d", trial);
    }
    dendra_model_free(model);
  }
}

Test(tree, every_width_of_vector_matches_the_reference) {
  for (uint64_t seed = 0; seed < 12; seed++) {
    random_source random = {seed};
    dendra_model *model = random_trees(&random, (tree_sizes){7, 1 + seed % 5, 90});
    dendra_rows rows = random_values(&random, model, 1 + random_below(&random, TILE_ROWS_MAX));
    expect_every_level(model, &rows, seed);
    free((void *)rows.data);
    dendra_model_free(model);
  }
}

static void expect_device(const char *name, uint64_t stall_seed, tree_sizes sizes, size_t models) {
  dendra_device *device = open_device(name, &(dendra_device_options){.stall_seed = stall_seed});
  for (uint64_t seed = 0; seed < models; seed++)
    expect_random_trees(device, sizes, 1 + seed * 13 % 70, seed + stall_seed);
  dendra_device_close(device);
}

Test(tree, cpu_matches_the_reference) { expect_device("cpu", 0, (tree_sizes){40, 5, 90}, 20); }

Test(tree, cpu_matches_it_on_lone_rows) {
  dendra_device *device = open_device("cpu", NULL);
  for (uint64_t seed = 0; seed < 60; seed++)
    expect_random_trees(device, (tree_sizes){40, 1 + seed % 20, 90},
                        seed % 9 ? 1 : TILE_ROWS_MAX + 1, seed);
  dendra_device_close(device);
}

Test(tree, sim_matches_the_reference) {
  expect_device("sim:sim-tree", 0, (tree_sizes){40, 5, 90}, 10);
}

Test(tree, sim_matches_it_when_rows_and_answers_stall) {
  expect_device("sim:sim-tree", 100, (tree_sizes){1, 1, 1}, 6);
  expect_device("sim:sim-tree", 200, (tree_sizes){3, 20, 2}, 6);
}

Test(tree, several_units_match_it) {
  expect_device("sim:ulx3s-85f-tree", 0, (tree_sizes){9, 4, 20}, 8);
  expect_device("sim:ulx3s-85f-tree", 300, (tree_sizes){2, 3, 1}, 8);
}

Test(tree, the_widest_rows_and_the_most_classes_work) {
  dendra_device *device = open_device("sim:sim-tree", NULL);
  expect_random_trees(device, (tree_sizes){1024, 256, 30}, 5, 1);
  dendra_device_close(device);
}

Test(tree, a_model_past_the_engine_runs_in_passes) {
  dendra_device *device = open_device("sim:icebreaker-tree", NULL);
  expect_random_trees(device, (tree_sizes){5, 140, 2}, 9, 1);
  expect_random_trees(device, (tree_sizes){4000, 4, 900}, 2, 2);
  dendra_device_close(device);
}

Test(tree, each_pass_keeps_within_the_shape) {
  engine_shape shape = {DENDRA_ENGINE_TREE, 1, 4, .depth = 300, .features = 80, .classes = 6};
  for (uint64_t seed = 0; seed < 30; seed++) {
    dendra_model *model = random_trees(&(random_source){seed}, (tree_sizes){3 + 9 * seed, 20, 40});
    engine_plan plan;
    REQUIRE_OK(engine_compile(model, &shape, &plan, &err));
    size_t next_tree = 0;
    for (const engine_pass *pass = plan.passes; pass < plan.passes + plan.pass_count; pass++) {
      cr_assert_leq(pass->weight_size, shape.depth * 28);
      cr_assert_leq(pass->row_size, shape.features);
      cr_assert_leq(pass->piece_count, shape.classes);
      cr_assert_eq(pass->pieces[0].neuron, next_tree);
      next_tree += pass->piece_count;
    }
    cr_assert_eq(next_tree, 20);
    engine_plan_release(&plan);
    dendra_model_free(model);
  }
}

static dendra_model *balanced_model(size_t features, size_t classes, size_t leaves) {
  random_source random = {1};
  dendra_model *model = random_features(&random, features);
  forest trees = {.feature_count = features, .tree_count = classes};
  REQUIRE_OK(forest_balance(&trees, leaves, &err));
  uint32_t columns[] = {0, 1, 2, 3};
  for (size_t c = 0; c < classes; c++) forest_fill_leaves(&trees, c, columns, features, &random);
  REQUIRE_OK(forest_to_model(&trees, (char *[]){"a", "b", "c", "d"}, model, &err));
  REQUIRE_OK(model_finish(model, &err));
  free(trees.nodes);
  return model;
}

Test(tree, a_tree_past_the_engine_is_refused_with_the_limit) {
  dendra_model *model = balanced_model(4, 1, 4);
  engine_plan plan;
  dendra_error err;
  engine_shape shape = {DENDRA_ENGINE_TREE, 1, 4, .depth = 5, .features = 4, .classes = 2};
  cr_assert_eq(engine_compile(model, &shape, &plan, &err), DENDRA_ELIMIT);
  cr_assert_str_eq(err.message, "the tree of \"a\" takes 7 steps, and the engine holds 5");
  shape.depth = 7, shape.features = 3;
  cr_assert_eq(engine_compile(model, &shape, &plan, &err), DENDRA_ELIMIT);
  cr_assert_str_eq(err.message, "the tree of \"a\" reads 4 features, and the engine holds 3");
  dendra_model_free(model);
}

Test(tree, balanced_trees_leave_few_steps_idle) {
  for (size_t leaves = 1; leaves < 8192; leaves += 1 + leaves / 2) {
    dendra_model *model = balanced_model(3, 4, leaves);
    schedule order;
    REQUIRE_OK(schedule_trees(model, 0, 4, &order, &err));
    cr_assert_lt(order.length, model->node_count + SCHEDULE_BALANCED_IDLE, "%zu leaves", leaves);
    free(order.steps);
    dendra_model_free(model);
  }
}
