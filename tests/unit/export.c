#include "export/export.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "dendra_encoder.h"
#include "model/reference.h"
#include "support/random_model.h"

enum { FEATURES = 6, CUTS_SEEDS = 3, MODEL_SEEDS = 12 };

// Cuts of every spacing, whole and fractional, some repeated and some beyond 16 bits.
static void scatter_cuts(model_feature *feature, random_source *random) {
  double spacing = (double)(1 << random_below(random, 13)) / 4;
  double cut = -spacing * random_below(random, 2 * feature->cut_count + 1);
  for (size_t c = 0; c < feature->cut_count; c++)
    feature->cuts[c] = cut += spacing * random_below(random, 4);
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

static void expect_codes(const model_feature *feature, input_range range, const uint32_t *words,
                         size_t count) {
  for (int32_t value = range.least; value <= range.most; value++) {
    uint32_t word = search(words, count, (uint32_t)(value - range.least));
    uint8_t code = reference_code(feature, value);
    bool outside = code < feature->lowest || code > feature->highest;
    if ((word >> ENCODER_OUTSIDE_BIT & 1) != outside ||
        (words[0] >> ENCODER_USED_BIT & 1 && (uint8_t)(word >> ENCODER_CODE_BIT) != code))
      cr_assert_fail("%s: %d gives %08x, not code %u", feature->name, value, word, code);
  }
}

static void expect_table(const dendra_model *model, dendra_input input) {
  uint16_t used[] = {0, 2, 3, 4};
  engine_pass pass = {.inputs = used, .row_size = sizeof used / sizeof *used};
  export_job job = {.model = model, .input = input, .plan = {.passes = &pass}};
  uint32_t table[FEATURES * ENCODER_MIN_WORDS + 1];
  FILE *image = fmemopen(table, sizeof table, "w");
  size_t total = export_encoder_table(&job, image), at = 0;
  fclose(image);
  for (size_t f = 0; f < FEATURES; f++) {
    size_t count = 2 * (size_t)(table[at] % (1 << ENCODER_PARENT_BITS) + 1);
    expect_codes(&model->features[f], export_input_range(input), table + at, count);
    at += count;
  }
  cr_assert_eq(at, total);
}

Test(export, the_table_gives_the_reference_code_of_every_16_bit_value) {
  for (uint64_t seed = 0; seed < CUTS_SEEDS; seed++) {
    random_source random = {seed};
    dendra_model *model = random_features(&random, FEATURES);
    for (size_t f = 0; f < FEATURES; f++) scatter_cuts(&model->features[f], &random);
    expect_table(model, DENDRA_INPUT_SIGNED);
    expect_table(model, DENDRA_INPUT_UNSIGNED);
    dendra_model_free(model);
  }
}

Test(export, a_model_with_one_soma_gives_every_file_or_none) {
  for (uint64_t seed = 0; seed < MODEL_SEEDS; seed++) {
    random_source random = {seed};
    dendra_model *model = random_model(&random, (model_sizes){.features = 1 + 4 * seed,
                                                              .classes = 1 + 3 * seed,
                                                              .dendrites = 9,
                                                              .pairs = 5,
                                                              .one_soma = true});
    char folder[] = "/tmp/dendra-export-XXXXXX", path[PATH_MAX];
    cr_assert(mkdtemp(folder));
    dendra_export_options options = {.input = (dendra_input)(seed % 3), .cells = 1U << seed % 4};
    bool refused = model->neurons->soma == SOMA_VOTE && model->neurons->inhibitory;
    cr_assert_eq(dendra_model_export(model, folder, &options, NULL),
                 refused ? DENDRA_ELIMIT : DENDRA_OK);
    for (size_t i = 0; !refused && i < EXPORT_FILES; i++) {
      snprintf(path, sizeof path, "%s/%s", folder, export_files[i].name);
      cr_assert_eq(unlink(path), 0, "no %s", path);
    }
    cr_assert_eq(rmdir(folder), 0, "something else was left in %s", folder);
    dendra_model_free(model);
  }
}
