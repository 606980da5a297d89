// Values worked by hand, which pin the definition that all else is compared with.
#include "model/reference.h"

#include <criterion/criterion.h>
#include <math.h>

#include "support/random_model.h"

static dendra_model *two_features(void) { return random_features(&(random_source){1}, 2); }

static void add_box(dendra_model *model, model_dendrite dendrite, int16_t lo, int16_t hi) {
  REQUIRE_OK(model_add_dendrite(model, dendrite, &err));
  REQUIRE_OK(model_add_pair(model, (model_pair){0, lo, hi}, &err));
}

static int32_t score_at(dendra_model *model, uint8_t x) {
  REQUIRE_OK(model_finish(model, &err));
  uint8_t inputs[3] = {x, 0};
  int32_t score;
  reference_scores(model, inputs, &score);
  return score;
}

Test(reference, a_code_counts_the_cuts_at_or_below_the_value) {
  model_feature feature = {
      .cuts = (double[]){-1, 2, 2, 5}, .cut_count = 4, .first_code = 10, .missing_code = 77};
  const double values[] = {-INFINITY, -1.5, -1, 1.999, 2, 5, INFINITY, NAN};
  const uint8_t codes[] = {10, 10, 11, 11, 13, 14, 14, 77};
  for (size_t i = 0; i < sizeof codes; i++)
    cr_expect_eq(reference_code(&feature, values[i]), codes[i], "%g", values[i]);
}

Test(reference, a_margin_is_the_saturated_distance_to_the_nearest_face) {
  const struct {
    int16_t lo, hi, x, margin;
  } cases[] = {{10, 20, 13, 3},        {10, 20, 20, 0},      {10, 20, 25, -5},
               {20, 10, 15, -5},       {0, NO_HI, 255, 127}, {NO_LO, 0, 255, -127},
               {NO_LO, NO_HI, 0, 127}, {0, 255, 128, 127}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    dendra_model *model = two_features();
    REQUIRE_OK(model_add_neuron(model, "M", (model_neuron){0}, &err));
    add_box(model, (model_dendrite){0}, cases[i].lo, cases[i].hi);
    cr_expect_eq(score_at(model, (uint8_t)cases[i].x), cases[i].margin, "case %zu", i);
    dendra_model_free(model);
  }
}

Test(reference, somas_fold_in_order_or_add_votes) {
  dendra_model *model = two_features();
  REQUIRE_OK(model_add_neuron(model, "M", (model_neuron){0}, &err));
  add_box(model, (model_dendrite){0}, 0, 40);
  add_box(model, (model_dendrite){.join_max = true}, 60, 80);
  add_box(model, (model_dendrite){.inhibitory = true}, 10, 20);
  cr_expect_eq(score_at(model, 15), -5);
  cr_expect_eq(score_at(model, 33), 7);
  cr_expect_eq(score_at(model, 64), 4);
  model->neurons[0].soma = SOMA_VOTE;
  cr_expect_eq(score_at(model, 33), 7 + 0 + 13);
  model->neurons[0].inhibitory = true;
  model->neurons[0].threshold = 3;
  cr_expect_eq(score_at(model, 33), -23);
  dendra_model_free(model);
}

Test(reference, a_tie_goes_to_a_firing_neuron_and_then_to_the_first) {
  dendra_model *model = two_features();
  REQUIRE_OK(model_add_neuron(model, "a", (model_neuron){.soma = SOMA_VOTE, .strict = true}, &err));
  REQUIRE_OK(model_add_neuron(model, "b", (model_neuron){.soma = SOMA_VOTE}, &err));
  REQUIRE_OK(model_add_neuron(model, "c", (model_neuron){.soma = SOMA_VOTE}, &err));
  REQUIRE_OK(model_finish(model, &err));
  dendra_answer answer = reference_answer(model, (int32_t[]){0, 0, 0});
  cr_expect(answer.nearest == 1 && answer.accepted);
  answer = reference_answer(model, (int32_t[]){4, 4, 4});
  cr_expect(answer.nearest == 0 && answer.accepted);
  answer = reference_answer(model, (int32_t[]){0, -1, -1});
  cr_expect(answer.nearest == 0 && !answer.accepted && answer.score == 0);
  dendra_model_free(model);
}
