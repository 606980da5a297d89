// Networks built from arrays of bounds, and described back.
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "model/reference.h"
#include "support/random_model.h"

enum { MOST_INPUTS = 16 };

static const dendra_feature plane[] = {{"x", 0}, {"y", 0.5}};

static dendra_status build_neuron(dendra_neuron neuron, dendra_model **model, dendra_error *err) {
  neuron.name = "M";
  return dendra_model_build(&(dendra_network){plane, 2, &neuron, 1}, model, err);
}

static dendra_model *build_box(dendra_bound bound, double threshold) {
  dendra_model *model;
  dendra_dendrite box = {.bounds = &bound, .bound_count = 1};
  dendra_neuron neuron = {.dendrites = &box, .dendrite_count = 1, .threshold = threshold};
  REQUIRE_OK(build_neuron(neuron, &model, &err));
  return model;
}

static bool accepts(const dendra_model *model, double x) {
  dendra_device *device = open_device("cpu", NULL);
  dendra_answer answer;
  dendra_rows row = {(double[]){x, 0}, DENDRA_DOUBLES, 1, 2, 0, 0};
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_classify(device, &row, &answer, NULL, &err));
  dendra_device_close(device);
  return answer.accepted;
}

Test(typed, infinities_lie_on_a_ray_and_a_missing_value_lies_nowhere) {
  dendra_model *ray = build_box((dendra_bound){0, -INFINITY, 0}, 0);
  cr_expect(accepts(ray, -INFINITY) && accepts(ray, -0.0) && accepts(ray, 0));
  cr_expect(!accepts(ray, DBL_TRUE_MIN) && !accepts(ray, INFINITY) && !accepts(ray, NAN));
  dendra_model_free(ray);

  dendra_model *vast = build_box((dendra_bound){0, -DBL_MAX, 1e308}, 0);
  cr_expect(accepts(vast, -DBL_MAX) && accepts(vast, 1e308));
  cr_expect(!accepts(vast, -INFINITY) && !accepts(vast, DBL_MAX));
  dendra_model_free(vast);
}

Test(typed, a_threshold_too_small_to_move_a_double_still_counts) {
  dendra_model *model = build_box((dendra_bound){0, 1, 2}, 1e-300);
  cr_expect(!accepts(model, 1) && accepts(model, nextafter(1, 2)));
  cr_expect(!accepts(model, 2) && accepts(model, nextafter(2, 1)));
  dendra_model_free(model);
}

Test(typed, mistakes_are_named_with_their_place) {
  const struct {
    dendra_bound bounds[2];
    const char *message;
  } mistakes[] = {
      {{{0, 0, 1}, {1, NAN, 1}}, "dendrites[1]: a bound on \"y\" is no number"},
      {{{0, 0, 1}, {1, INFINITY, INFINITY}}, "dendrites[1]: a bound on \"y\" is no number"},
      {{{0, 0, 1}, {0, 2, 3}}, "dendrites[1]: \"x\" is bounded twice"},
      {{{0, 0, 1}, {2, 0, 1}}, "dendrites[1]: \"M\" is neither a feature nor"},
      {{{0, 0, 1}, {3, 0, 1}}, "dendrites[1]: there is no input 3"},
      {{{0, 0, 1}, {1, 0, DBL_MAX}}, "dendrites[1]: y: too large"},
      {{{0, 0, 1}, {1, 0, 1e-9}}, NULL},
  };
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    dendra_dendrite dendrites[] = {{0}, {.bounds = mistakes[i].bounds, .bound_count = 2}};
    dendra_model *model;
    dendra_error err = {""};
    build_neuron((dendra_neuron){.dendrites = dendrites, .dendrite_count = 2}, &model, &err);
    cr_expect_eq(!model, !!mistakes[i].message, "%zu: %s", i, err.message);
    if (mistakes[i].message)
      cr_expect_eq(strstr(err.message, mistakes[i].message), err.message + strlen("neurons[0]."),
                   "%s", err.message);
    dendra_model_free(model);
  }
}

Test(typed, a_vote_with_a_threshold_is_refused_without_a_grid) {
  enum { BOXES = 8 };
  dendra_bound bounds[BOXES];
  dendra_dendrite dendrites[BOXES];
  for (int k = 0; k < BOXES; k++) {
    bounds[k] = (dendra_bound){0, 0, pow(100, k)};
    dendrites[k] = (dendra_dendrite){.bounds = &bounds[k], .bound_count = 1};
  }
  dendra_neuron voter = {
      .dendrites = dendrites, .dendrite_count = BOXES, .votes = true, .threshold = 1};
  dendra_model *model;
  dendra_error err;
  cr_expect_eq(build_neuron(voter, &model, &err), DENDRA_ELIMIT);
  cr_expect_not_null(strstr(err.message, "needs a linear grid"));
}

Test(typed, a_description_gives_the_typed_bounds_back) {
  dendra_model *model = build_box((dendra_bound){1, 0.1, 2.7}, 0);
  dendra_network *network;
  REQUIRE_OK(dendra_model_describe(model, &network, &err));
  dendra_bound bound = network->neurons[0].dendrites[0].bounds[0];
  cr_expect(bound.input == 1 && bound.lo == 0.1 && bound.hi == 2.7);
  cr_expect_float_eq(network->features[1].alpha, 0.5, 0.01);
  dendra_span span = dendra_model_feature_span(model, 1);
  cr_expect_float_eq(span.low, -0.4, 0.05);
  cr_expect_float_eq(span.high, 3.2, 0.05);
  dendra_network_free(network);
  dendra_model_free(model);
}

// A bit for each class whose neuron fires.
static unsigned firing(const dendra_model *model, const double *row) {
  uint8_t inputs[MOST_INPUTS];
  int32_t scores[MOST_INPUTS];
  unsigned bits = 0;
  for (size_t f = 0; f < model->feature_count; f++)
    inputs[f] = reference_code(&model->features[f], row[f]);
  reference_scores(model, inputs, scores);
  for (size_t c = 0; c < model->class_count; c++)
    bits |= reference_fires(&model->neurons[model->class_neurons[c]], scores[c]) << c;
  return bits;
}

static void draw_on_cuts(random_source *random, const dendra_model *model, double *row) {
  for (size_t f = 0; f < model->feature_count; f++) {
    const model_feature *feature = &model->features[f];
    row[f] = feature->cut_count ? feature->cuts[random_below(random, feature->cut_count)] : 0;
    if (random_below(random, 2)) row[f] = nextafter(row[f], -INFINITY);
  }
}

Test(typed, a_description_builds_a_model_that_fires_alike) {
  for (uint64_t seed = 0; seed < 200; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(&random, (model_sizes){3, 3, 2, 4, 3, false}), *rebuilt;
    for (size_t n = 0; n < model->neuron_count; n++) {
      model->neurons[n].soma = SOMA_FOLD;
      model->neurons[n].threshold %= 4;
    }
    dendra_network *network;
    REQUIRE_OK(dendra_model_describe(model, &network, &err));
    if (model_finish(model, NULL) == DENDRA_OK) {
      REQUIRE_OK(dendra_model_build(network, &rebuilt, &err));
      for (int probe = 0; probe < 200; probe++) {
        double row[MOST_INPUTS] = {0};
        draw_on_cuts(&random, model, row);
        if (firing(model, row) != firing(rebuilt, row)) cr_assert_fail("seed %d", (int)seed);
      }
      dendra_model_free(rebuilt);
    }
    dendra_network_free(network);
    dendra_model_free(model);
  }
}
