#include "support/random_trees.h"

#include <criterion/criterion.h>
#include <stdio.h>

// Most nodes are gentle, or every output would sit on the logistic's flat ends.
static model_node random_node(random_source *random) {
  static const int16_t extremes[] = {INT16_MIN, INT16_MAX, 0, -1, 1};
  bool wild = random_below(random, 6) == 0;
  model_node node = {.shift = wild ? random_below(random, NODE_SHIFT_MAX + 1)
                                   : 4 + random_below(random, 9)};
  for (int i = 0; i < NODE_COEFFICIENTS; i++) {
    int16_t k = (int16_t)random_bits(random);
    if (!wild) k = (int16_t)(k >> (12 - node.shift + (i == NODE_COEFFICIENTS - 1 ? 2 : 0)));
    else if (random_below(random, 3) == 0) k = extremes[random_below(random, 5)];
    node.k[i] = k;
  }
  return node;
}

static void add_node(random_source *random, dendra_model *model, size_t pops) {
  model_node node = random_node(random);
  bool x_pops = pops == 2 || (pops == 1 && random_below(random, 2));
  node.x = x_pops ? NODE_POP : (int32_t)random_below(random, model->feature_count);
  node.y = pops > x_pops ? NODE_POP : (int32_t)random_below(random, model->feature_count);
  REQUIRE_OK(model_add_node(model, node, &err));
}

static void add_random_tree(random_source *random, dendra_model *model, size_t most_nodes) {
  enum { BUSH, CHAIN, TOWER, STYLES };
  size_t style = random_below(random, STYLES), waiting = 0;
  for (size_t left = 1 + random_below(random, most_nodes); left; left--) {
    size_t pops = style == BUSH ? random_below(random, 3) : style == CHAIN;
    if (waiting == NODE_STACK) pops = 1 + random_below(random, 2);
    if (pops > waiting) pops = waiting;
    add_node(random, model, pops);
    waiting = waiting + 1 - pops;
  }
  for (; waiting > 1; waiting--) add_node(random, model, 2);
}

dendra_model *random_trees(random_source *random, tree_sizes sizes) {
  dendra_model *model = random_features(random, sizes.features);
  model->fuzzy_unit = 1;
  for (size_t c = 0; c < sizes.classes; c++) {
    char name[32];
    snprintf(name, sizeof name, "tree%zu", c);
    REQUIRE_OK(model_add_neuron(model, name, (model_neuron){0}, &err));
    if (c == 0 || random_below(random, 5)) {
      add_random_tree(random, model, sizes.nodes);
      continue;
    }
    model_neuron twin = model->neurons[random_below(random, c)];
    for (size_t n = 0; n < twin.node_count; n++)
      REQUIRE_OK(model_add_node(model, model->nodes[twin.first_node + n], &err));
  }
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

void expect_random_trees(dendra_device *device, tree_sizes sizes, size_t rows, uint64_t seed) {
  random_source random = {seed};
  dendra_model *model = random_trees(&random, sizes);
  dendra_rows codes = random_codes(&random, model, rows);
  expect_reference(device, model, &codes, seed);
  free((void *)codes.data);
  dendra_model_free(model);
}
