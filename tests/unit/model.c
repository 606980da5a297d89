// model_finish stands between a model file and the devices, which check nothing themselves.
#include <criterion/criterion.h>
#include <math.h>

#include "support/random_model.h"

enum { FEATURES = 2 };

static dendra_model *one_neuron(void) {
  dendra_model *model = random_features(&(random_source){1}, FEATURES);
  REQUIRE_OK(model_add_neuron(model, "M", (model_neuron){0}, &err));
  return model;
}

static dendra_model *one_box(model_pair second) {
  dendra_model *model = one_neuron();
  REQUIRE_OK(model_add_dendrite(model, (model_dendrite){0}, &err));
  REQUIRE_OK(model_add_pair(model, (model_pair){0, 1, 2}, &err));
  REQUIRE_OK(model_add_pair(model, second, &err));
  return model;
}

static dendra_model *like_nodes(model_node node, size_t count) {
  dendra_model *model = one_neuron();
  while (count--) REQUIRE_OK(model_add_node(model, node, &err));
  return model;
}

static void expect_refusal(dendra_model *model, const char *words) {
  dendra_error err = {""};
  cr_expect_neq(model_finish(model, &err), DENDRA_OK, "%s", words);
  cr_expect_not_null(strstr(err.message, words), "%s", err.message);
  dendra_model_free(model);
}

Test(model, faulty_dendrites_are_refused) {
  expect_refusal(one_neuron(), "at least one dendrite");
  expect_refusal(one_box((model_pair){0, 3, 4}), "bounded twice");
  expect_refusal(one_box((model_pair){FEATURES, 3, 4}), "nor an earlier hidden neuron");
  expect_refusal(one_box((model_pair){1, -1, 4}), "not a code");
  expect_refusal(one_box((model_pair){1, 3, CODE_MAX + 1}), "not a code");
}

Test(model, faulty_trees_are_refused) {
  expect_refusal(like_nodes((model_node){.x = NODE_POP}, 1), "an input is absent");
  expect_refusal(like_nodes((model_node){.y = FEATURES}, 1), "an input is absent");
  expect_refusal(like_nodes((model_node){.shift = NODE_SHIFT_MAX + 1}, 1), "shift is too large");
  expect_refusal(like_nodes((model_node){0}, NODE_STACK), "not one tree");
  expect_refusal(like_nodes((model_node){0}, NODE_STACK + 1), "a stack deeper");
}

Test(model, faulty_features_and_neurons_are_refused) {
  static const model_pair sound = {1, 3, 4};
  dendra_model *model = one_box(sound);
  model->features[1].name[1] = '0';
  expect_refusal(model, "\"f0\" stands twice");

  model = one_box(sound);
  model->features[0].cuts[1] = model->features[0].cuts[0] - 1;
  expect_refusal(model, "cuts[1] is not finite and in order");

  model = one_box(sound);
  model->features[0].first_code = CODE_MAX;
  expect_refusal(model, "more than 8 bits");

  model = one_box(sound);
  model->neurons[0].threshold = -THRESHOLD_MAX - 1;
  expect_refusal(model, "the threshold is past");

  model = one_box(sound);
  model->neurons[0].hidden = true;
  expect_refusal(model, "no neuron gives a class");

  model = one_box(sound);
  model->softmax_scale = NAN;
  expect_refusal(model, "out of range");
}
