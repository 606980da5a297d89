// Random models of every kind, as C, against the reference. tests/cli/exports_in_tools.py runs
// trained ones on Cortex-M processors.
#include <criterion/criterion.h>
#include <inttypes.h>

#include "model/reference.h"
#include "runtime/answer.h"
#include "support/exported.h"
#include "support/random_front.h"
#include "support/random_trees.h"

enum { ROWS = 400 };

// Every other seed builds as C++, and each is checked for undefined behaviour.
static void run_program(exported *program, const int64_t *numbers, size_t count, uint64_t seed) {
  FILE *file = exported_open(program, "numbers");
  for (size_t i = 0; i < count; i++) fprintf(file, "%" PRId64 "\n", numbers[i]);
  fclose(file);
  setenv("LANGUAGE_FLAGS", seed % 2 ? "-x c++ -fno-exceptions" : "-std=c99", true);
  expect_answers(program,
                 "gcc $LANGUAGE_FLAGS -pedantic -Wall -Wextra -Werror -fsanitize=undefined "
                 "-fsanitize-undefined-trap-on-error -I$D tests/firmware/on_host.c "
                 "$D/dendra_model.c -o $D/program && $D/program < $D/numbers",
                 seed);
  exported_remove(program);
}

static void expect_c(dendra_model *model, dendra_input input, uint64_t seed) {
  random_source random = {seed};
  dendra_export_options options = {.as = DENDRA_AS_C, .input = input};
  exported program = export_with_rows(model, options, ROWS, &random);
  run_program(&program, program.rows, ROWS * program.row_size, seed);
  dendra_model_free(model);
}

static dendra_model *seeded_model(uint64_t seed, unsigned step_percent, size_t features) {
  random_source random = {seed};
  return random_model(&random, (model_sizes){.features = features,
                                             .classes = 1 + seed * 5 % 7,
                                             .hidden = seed % 4 == 3 ? 2 : 0,
                                             .dendrites = 12,
                                             .pairs = 4,
                                             .step_percent = step_percent,
                                             .stand_ins = seed % 5,
                                             .recuts = seed % 2,
                                             .number = seed % 6 == 4});
}

Test(export_c, tables_give_the_reference) {
  for (uint64_t seed = 0; seed < 7; seed++)
    expect_c(seeded_model(seed, 40, seed == 6 ? 70 : 1 + seed), (dendra_input)(seed % 3), seed);
}

Test(export_c, branches_give_the_reference) {
  for (uint64_t seed = 0; seed < 9; seed++)
    expect_c(seeded_model(seed, 100, 1 + seed % 4), (dendra_input)(seed % 3), seed);
}

Test(export_c, bells_trees_give_the_reference) {
  for (uint64_t seed = 1; seed < 3; seed++) {
    random_source random = {seed};
    expect_c(random_trees(&random, (tree_sizes){5, 3, 20}), (dendra_input)seed, seed);
  }
}

Test(export_c, samples_give_the_answers_of_their_windows) {
  enum { COLUMNS = 8, CHANNELS = 3, WINDOW = 24, SAMPLES = 1000 };
  for (uint64_t seed = 0; seed < 2; seed++) {
    random_source random = {seed};
    dendra_model *model = seeded_model(6 * seed, 40, COLUMNS);
    random_front(&random, model, CHANNELS, WINDOW);
    int16_t *signal = random_signal(&random, CHANNELS, SAMPLES);
    size_t count;
    int16_t *rows = front_rows(model->front, signal, SAMPLES, &count);
    exported program =
        export_with_rows(model, (dendra_export_options){.as = DENDRA_AS_C}, count, &random);
    for (size_t r = 0; r < count; r++) {
      uint8_t codes[model_input_count(model)];
      int32_t scores[model->class_count];
      for (size_t f = 0; f < COLUMNS; f++)
        codes[f] = reference_code(&model->features[f], rows[r * COLUMNS + f]);
      dendra_answer answer = reference_classify(model, codes, scores);
      program.answers[r] = answer_word((uint8_t)answer.nearest, answer.score, answer.accepted);
    }
    int64_t numbers[CHANNELS * SAMPLES];
    for (size_t i = 0; i < CHANNELS * SAMPLES; i++) numbers[i] = signal[i];
    run_program(&program, numbers, CHANNELS * SAMPLES, seed);
    free(signal);
    free(rows);
    dendra_model_free(model);
  }
}
