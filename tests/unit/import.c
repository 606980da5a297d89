// Imported trees against a plain walk of the same trees.
#include "train/import/import.h"

#include <criterion/criterion.h>
#include <math.h>

#include "model/reference.h"
#include "support/random.h"
#include "support/rows.h"

enum { TREES = 64, DEPTH = 7, COLUMNS = 2, CLASSES = 3, MOST_NODES = TREES << (DEPTH + 1) };
enum { PLACES = 400 }; // of thresholds: more than one feature holds

typedef struct {
  import_forest forest;
  import_tree trees[TREES];
  import_node nodes[MOST_NODES];
  double values[MOST_NODES * CLASSES], bases[CLASSES];
  random_source random;
} grove;

static double random_value(random_source *random) {
  uint32_t place = random_below(random, PLACES + 1);
  return place == PLACES ? INFINITY : place;
}

// Whole leaf values, one of which is too large for a single vote, are imported exactly.
static int32_t grow(grove *g, int depth) {
  size_t index = g->forest.node_count++;
  import_node *node = &g->nodes[index];
  if (depth == DEPTH || !random_below(&g->random, 8)) {
    *node =
        (import_node){.left = IMPORT_LEAF, .value = (uint32_t)g->forest.value_count, .cover = 1};
    for (size_t c = 0; c < CLASSES; c++)
      g->values[g->forest.value_count++] = (double)random_below(&g->random, 4) - 1;
    return (int32_t)index;
  }
  node->threshold = random_value(&g->random);
  node->column = random_below(&g->random, COLUMNS);
  node->equal_left = random_below(&g->random, 2);
  node->gap_left = random_below(&g->random, 2);
  node->right = grow(g, depth + 1);
  node->left = grow(g, depth + 1);
  return (int32_t)index;
}

static grove *random_grove(uint64_t seed) {
  static const char *const names[] = {"a", "b", "c"};
  grove *g = calloc(1, sizeof *g);
  g->random.state = seed;
  g->forest = (import_forest){.trees = g->trees,
                              .nodes = g->nodes,
                              .values = g->values,
                              .bases = g->bases,
                              .tree_count = TREES,
                              .scale = 1,
                              .column_names = names,
                              .class_names = names,
                              .column_count = COLUMNS,
                              .class_count = CLASSES};
  for (size_t t = 0; t < TREES; t++)
    g->trees[t] = (import_tree){(uint32_t)grow(g, 0), (int32_t)(t % (CLASSES + 1)) - 1};
  g->bases[1] = -3;
  g->values[0] = 1000;
  return g;
}

static void add_leaves(const grove *g, const double *row, double *sums) {
  for (const import_tree *tree = g->trees; tree < g->trees + TREES; tree++) {
    const import_node *node = &g->nodes[tree->root];
    while (node->left != IMPORT_LEAF) {
      double value = row[node->column];
      bool below = value < node->threshold || (node->equal_left && value == node->threshold);
      node = &g->nodes[(isnan(value) ? node->gap_left : below) ? node->left : node->right];
    }
    if (tree->output != IMPORT_EVERY_CLASS) sums[tree->output] += g->values[node->value];
    else
      for (size_t c = 0; c < CLASSES; c++) sums[c] += g->values[node->value + c];
  }
}

static void check_row(const grove *g, const dendra_model *model, const double *row) {
  double sums[CLASSES] = {g->bases[0], g->bases[1], g->bases[2]};
  add_leaves(g, row, sums);
  uint8_t inputs[64];
  int32_t scores[CLASSES];
  dendra_rows rows = rows_slice(&(dendra_rows){.data = row, .columns = COLUMNS}, 0, 1);
  reference_encode(model, &rows, 0, inputs);
  cr_assert(reference_classify(model, inputs, scores).accepted);
  for (size_t c = 1; c < CLASSES; c++)
    cr_assert_eq((scores[c] - scores[0]) * model->softmax_scale, sums[c] - sums[0]);
}

Test(import, random_trees_keep_their_sums_on_thresholds_and_gaps) {
  for (uint64_t seed = 0; seed < 8; seed++) {
    grove *g = random_grove(seed);
    dendra_model *model;
    cr_assert_eq(import_trees(&g->forest, NULL, &(dendra_monitor){0}, &model, NULL), DENDRA_OK);
    cr_assert_gt(model->feature_count, 2 * COLUMNS);
    for (int i = 0; i < 300; i++) {
      double row[COLUMNS];
      for (size_t c = 0; c < COLUMNS; c++)
        row[c] = random_below(&g->random, 8) ? random_below(&g->random, 2 * PLACES) / 2.0 : NAN;
      check_row(g, model, row);
    }
    dendra_model_free(model);
    free(g);
  }
}

Test(import, malformed_trees_are_refused) {
  enum { CYCLE, ABSENT_NODE, ABSENT_COLUMN, ABSENT_CLASS, NO_NUMBER, FAULTS };
  for (int fault = 0; fault < FAULTS; fault++) {
    grove *g = random_grove(1);
    import_node *split = g->nodes;
    while (split->left == IMPORT_LEAF) split++;
    if (fault == CYCLE) split->left = (int32_t)(split - g->nodes);
    if (fault == ABSENT_NODE) split->right = -2;
    if (fault == ABSENT_COLUMN) split->column = COLUMNS;
    if (fault == ABSENT_CLASS) g->trees[0].output = CLASSES;
    if (fault == NO_NUMBER) g->values[0] = NAN;
    dendra_model *model;
    cr_assert_eq(import_trees(&g->forest, NULL, &(dendra_monitor){0}, &model, NULL),
                 DENDRA_EFORMAT);
    cr_assert_null(model);
    free(g);
  }
}
