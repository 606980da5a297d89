// Random models for the core: the encoder's table, and the one file of Verilog under Icarus.
#include <criterion/criterion.h>

#include "dendra_encoder.h"
#include "export/core/core.h"
#include "model/reference.h"
#include "support/exported.h"

enum { FEATURES = 6, CUTS_SEEDS = 3 };

// Cuts of every spacing, whole and fractional, some repeated and some beyond 16 bits.
static void scatter_cuts(model_feature *feature, random_source *random) {
  double spacing = (double)(1 << random_below(random, 13)) / 4;
  double cut = -spacing * random_below(random, 2 * feature->cut_count + 1);
  for (size_t c = 0; c < feature->cut_count; c++)
    feature->cuts[c] = cut += spacing * random_below(random, 4);
  if (feature->lowest) feature->stand_in = 77;
}

// The word whose code the encoder takes, found as rtl/encoder/dendra_search.v finds it.
static uint32_t search(const uint32_t *words, size_t count, uint32_t value) {
  uint32_t best = words[0];
  for (size_t step = 1; step < count;) {
    bool reached = value >= (uint16_t)words[step];
    if (reached) best = words[step];
    step = 2 * step + reached;
  }
  return best;
}

static void expect_codes(const export_job *job, size_t f, const uint32_t *words, size_t count) {
  const model_feature *feature = &job->model->features[f];
  const export_column *column = &job->columns[f];
  for (int64_t integer = job->range.least; integer <= job->range.most; integer++) {
    if (column->gap_is_reserved && integer == column->gap.value) continue;
    uint32_t word = search(words, count, (uint32_t)(integer - job->range.least));
    uint8_t code = reference_code(feature, (double)integer / column->scale + column->offset);
    bool outside = !guard_admits(&code, feature->lowest, feature->highest, feature->stand_in);
    if ((word >> ENCODER_OUTSIDE_BIT & 1) != outside ||
        (words[0] >> ENCODER_USED_BIT & 1 && (uint8_t)(word >> ENCODER_CODE_BIT) != code))
      cr_assert_fail("%s: %d gives %08x, not code %u", feature->name, (int)integer, word, code);
  }
}

static void expect_table(const dendra_model *model, dendra_input input) {
  uint16_t used[] = {0, 2, 3, 4};
  engine_pass pass = {.inputs = used, .row_size = sizeof used / sizeof *used};
  export_job job = {.model = model, .options = {.input = input, .bits = EXPORT_VALUE_BITS}};
  REQUIRE_OK(export_plan_usual_row(&job, &err));
  uint32_t table[FEATURES * ENCODER_MIN_WORDS + 1];
  FILE *image = fmemopen(table, sizeof table, "w");
  size_t total = 0, at = 0;
  REQUIRE_OK(core_write_encoder_table(&job, &pass, image, &total, &err));
  fclose(image);
  for (size_t f = 0; f < FEATURES; f++) {
    size_t count = 2 * (size_t)(table[at] % (1 << ENCODER_PARENT_BITS) + 1);
    expect_codes(&job, f, table + at, count);
    at += count;
  }
  cr_assert_eq(at, total);
  export_release(&job);
}

Test(export, the_table_gives_the_reference_code_of_every_16_bit_value) {
  for (uint64_t seed = 0; seed < CUTS_SEEDS; seed++) {
    random_source random = {seed};
    dendra_model *model = random_features(&random, FEATURES);
    for (size_t f = 0; f < FEATURES; f++) scatter_cuts(&model->features[f], &random);
    REQUIRE_OK(model_add_neuron(model, "a", (model_neuron){.soma = SOMA_VOTE}, &err));
    REQUIRE_OK(model_finish(model, &err));
    expect_table(model, DENDRA_INPUT_SIGNED);
    expect_table(model, DENDRA_INPUT_UNSIGNED);
    dendra_model_free(model);
  }
}

Test(export, the_module_passes_its_test_bench) {
  for (uint64_t seed = 0; seed < 3; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(&random, (model_sizes){.features = 2,
                                                              .classes = 3,
                                                              .dendrites = 6,
                                                              .pairs = 3,
                                                              .one_soma = true,
                                                              .step_percent = 100,
                                                              .stand_ins = true,
                                                              .recuts = 2,
                                                              .number = seed == 1});
    for (size_t n = 0; n < model->neuron_count; n++) model->neurons[n].inhibitory = false;
    for (size_t f = 0; f < model->feature_count; f++) model->features[f].cut_count /= 4;
    dendra_export_options options = {.input = (dendra_input)seed, .cells = 2};
    exported module = export_with_rows(model, options, 0, &random);
    expect_answers(&module,
                   "iverilog -o $D/bench $D/*.v && vvp -n $D/bench > $D/log && grep -q PASS $D/log",
                   seed);
    exported_remove(&module);
    dendra_model_free(model);
  }
}
