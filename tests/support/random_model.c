#include "support/random_model.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

static bool one_in(random_source *random, size_t chances) { return !random_below(random, chances); }

static uint8_t random_code(random_source *random) {
  static const uint8_t extremes[] = {0, 1, 127, 128, 254, 255};
  if (one_in(random, 8)) return extremes[random_below(random, sizeof extremes)];
  return (uint8_t)random_below(random, CODE_MAX + 1);
}

static void cut_at_random(random_source *random, model_feature *feature, size_t count) {
  feature->cut_count = one_in(random, 2) ? CODE_MAX : random_below(random, CODE_MAX);
  feature->first_code = (uint8_t)random_below(random, CODE_MAX + 1 - feature->cut_count);
  feature->missing_code = random_code(random);
  feature->cuts = calloc(CODE_MAX, sizeof *feature->cuts);
  double cut = -40;
  for (size_t i = 0; i < feature->cut_count; i++)
    feature->cuts[i] = cut += one_in(random, 4) ? 0 : random_unit(random);
  if (random_below(random, count) < 2) feature->lowest = 1, feature->highest = CODE_MAX - 1;
}

dendra_model *random_features(random_source *random, size_t count) {
  dendra_model *model;
  REQUIRE_OK(model_create("random", count, &model, &err));
  for (size_t f = 0; f < count; f++) {
    cr_assert_gt(asprintf(&model->features[f].name, "f%zu", f), 0);
    cut_at_random(random, &model->features[f], count);
  }
  return model;
}

static void vary_features(random_source *random, dendra_model *model, model_sizes sizes) {
  for (size_t f = sizes.features; f < sizes.features + sizes.recuts; f++) {
    char name[32];
    snprintf(name, sizeof name, "f%zu", f);
    REQUIRE_OK(model_add_feature(model, name, random_below(random, sizes.features), &err));
    cut_at_random(random, &model->features[f], sizes.features);
  }
  for (size_t f = 0; sizes.stand_ins && f < model->feature_count; f++)
    if (model->features[f].lowest)
      model->features[f].stand_in = (int16_t)(1 + random_below(random, CODE_MAX - 1));
}

// Most boxes are wide, or nothing would ever lie in a dendrite of many pairs.
static model_pair random_pair(random_source *random, uint32_t input, size_t pair_count) {
  model_pair pair = {(uint16_t)input, random_code(random), random_code(random)};
  if (!one_in(random, 2 * pair_count)) {
    pair.lo = (int16_t)((size_t)pair.lo / 2 / pair_count);
    pair.hi = (int16_t)(CODE_MAX - (size_t)pair.hi / 2 / pair_count);
  }
  if (one_in(random, 5)) pair.lo = NO_LO;
  if (one_in(random, 5)) pair.hi = NO_HI;
  return pair;
}

static model_neuron random_soma(random_source *random) {
  model_neuron soma = {.soma = one_in(random, 2) ? SOMA_VOTE : SOMA_FOLD};
  soma.inhibitory = one_in(random, 4);
  soma.strict = one_in(random, 3);
  soma.threshold = one_in(random, 2) ? 0 : (int32_t)random_below(random, 80) - 20;
  return soma;
}

static int16_t random_weight(random_source *random) {
  int16_t size = (int16_t)(1 + random_below(random, one_in(random, 2) ? 3 : WEIGHT_MAX));
  return (int16_t)(one_in(random, 3) ? -size : size);
}

static void add_dendrites(random_source *random, dendra_model *model, model_sizes sizes,
                          uint32_t *inputs, size_t input_count) {
  bool may_step = sizes.step_percent && model->neurons[model->neuron_count - 1].soma == SOMA_VOTE;
  int16_t weight = 0;
  for (size_t k = 1 + random_below(random, sizes.dendrites); k; k--) {
    model_dendrite dendrite = {.inhibitory = one_in(random, 4)};
    dendrite.join_max = one_in(random, 2);
    if (may_step && !(weight && dendrite.join_max)) {
      weight = random_below(random, 100) < sizes.step_percent ? random_weight(random) : 0;
      dendrite.join_max = false;
    }
    dendrite.weight = weight;
    REQUIRE_OK(model_add_dendrite(model, dendrite, &err));
    size_t pair_count = random_below(random, MIN(sizes.pairs, input_count) + 1);
    random_shuffle(random, inputs, input_count);
    for (size_t p = 0; p < pair_count; p++)
      REQUIRE_OK(model_add_pair(model, random_pair(random, inputs[p], pair_count), &err));
  }
}

dendra_model *random_model(random_source *random, model_sizes sizes) {
  dendra_model *model = random_features(random, sizes.features);
  vary_features(random, model, sizes);
  sizes.features += sizes.recuts;
  if (sizes.number) {
    sizes.classes = 2, sizes.hidden = 0;
    model->output = DENDRA_OUTPUT_NUMBER;
    model->estimate_offset = 3, model->estimate_unit = 0.25;
  }
  model->fuzzy_unit = 16;
  uint32_t *inputs = calloc(sizes.features + sizes.hidden + 1, sizeof *inputs);
  size_t input_count = 0, hidden_left = sizes.hidden, neurons = sizes.classes + sizes.hidden;
  for (; input_count < sizes.features; input_count++) inputs[input_count] = (uint32_t)input_count;
  model_neuron shared = random_soma(random);
  for (size_t n = 0; n < neurons; n++) {
    model_neuron soma = sizes.one_soma ? shared : random_soma(random);
    if (sizes.number || sizes.step_percent == 100) soma.soma = SOMA_VOTE;
    if (sizes.number) soma.inhibitory = false;
    soma.hidden = hidden_left && random_below(random, neurons - n - 1) < hidden_left;
    if (soma.hidden) soma.off_code = random_code(random), soma.on_code = random_code(random);
    char name[32];
    snprintf(name, sizeof name, "n%zu", n);
    REQUIRE_OK(model_add_neuron(model, name, soma, &err));
    add_dendrites(random, model, sizes, inputs, input_count);
    if (soma.hidden) hidden_left--, inputs[input_count++] = (uint32_t)(sizes.features + n);
  }
  free(inputs);
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

dendra_rows random_codes(random_source *random, const dendra_model *model, size_t count) {
  uint8_t *codes = malloc(count * model->feature_count + 1);
  for (size_t i = 0; i < count * model->feature_count; i++) codes[i] = random_code(random);
  return (dendra_rows){codes, DENDRA_CODES, count, model->feature_count, 0, 0};
}

static double random_value(random_source *random, const model_feature *feature) {
  static const double odd[] = {NAN, INFINITY, -INFINITY, 0, 1e300};
  if (!feature->cut_count || one_in(random, 16)) return odd[random_below(random, 5)];
  double cut = feature->cuts[random_below(random, feature->cut_count)];
  return one_in(random, 2) ? cut : nextafter(cut, -INFINITY);
}

dendra_rows random_values(random_source *random, const dendra_model *model, size_t count) {
  size_t columns = model->column_count;
  double *values = calloc(count * columns + 1, sizeof *values);
  for (size_t i = 0; i < count * columns; i++) {
    const model_feature *other = &model->features[random_below(random, model->feature_count)];
    values[i] =
        random_value(random, other->column == i % columns ? other : &model->features[i % columns]);
  }
  return (dendra_rows){values, DENDRA_DOUBLES, count, columns, 0, 0};
}

dendra_device *open_device(const char *name, const dendra_device_options *options) {
  dendra_device *device;
  REQUIRE_OK(dendra_device_open(name, options, &device, &err));
  return device;
}

static void expect_answers(const dendra_answer *got, const dendra_answer *wanted, size_t count,
                           uint64_t seed) {
  for (size_t row = 0; row < count; row++)
    if (got[row].nearest != wanted[row].nearest || got[row].score != wanted[row].score ||
        got[row].accepted != wanted[row].accepted)
      cr_assert_fail("seed %" PRIu64 ", row %zu: class %d score %d accepted %d, not %d %d %d", seed,
                     row, got[row].nearest, got[row].score, got[row].accepted, wanted[row].nearest,
                     wanted[row].score, wanted[row].accepted);
}

void expect_reference(dendra_device *device, const dendra_model *model, const dendra_rows *rows,
                      uint64_t seed) {
  size_t count = rows->count, classes = model->class_count;
  dendra_answer *answers = calloc(3 * count + 1, sizeof *answers);
  int32_t *scores = calloc(2 * count * classes + 1, sizeof *scores);
  int32_t *wanted_scores = scores + count * classes;
  dendra_answer *best_only = answers + count, *wanted = answers + 2 * count;

  dendra_device *reference = open_device("ref", NULL);
  REQUIRE_OK(dendra_device_load(reference, model, &err));
  REQUIRE_OK(dendra_classify(reference, rows, wanted, wanted_scores, &err));
  dendra_device_close(reference);
  REQUIRE_OK(dendra_device_load(device, model, &err));
  REQUIRE_OK(dendra_classify(device, rows, answers, scores, &err));
  REQUIRE_OK(dendra_classify(device, rows, best_only, NULL, &err));

  for (size_t i = 0; i < count * classes; i++)
    if (scores[i] != wanted_scores[i])
      cr_assert_fail("seed %" PRIu64 ", row %zu, class %zu: score %d, not %d", seed, i / classes,
                     i % classes, scores[i], wanted_scores[i]);
  expect_answers(answers, wanted, count, seed);
  expect_answers(best_only, wanted, count, seed);
  free(answers);
  free(scores);
}
