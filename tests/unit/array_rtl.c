// The array alone, under Icarus: odd shapes, gaps, stalls, resets and unknown values.
#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#include "compile/engine.h"
#include "model/reference.h"
#include "support/random_model.h"

enum { PATH_ROOM = 32, COMMAND_ROOM = 512, MODELS = 6 };

typedef struct {
  engine_shape shape;
  char simulator[PATH_ROOM], input[PATH_ROOM];
} bench;

static bench build_bench(engine_shape shape) {
  bench self = {shape, "/tmp/dendra-bench-XXXXXX", "/tmp/dendra-input-XXXXXX"};
  close(mkstemp(self.simulator));
  close(mkstemp(self.input));
  char command[COMMAND_ROOM];
  snprintf(command, sizeof command,
           "iverilog -g2005 -Irtl/array -o %s -Parray_bench.CELLS=%u -Parray_bench.LANES=%u "
           "-Parray_bench.DEPTH=%u -Parray_bench.FEATURES=%u -Parray_bench.CLASSES=%u "
           "-s array_bench tests/rtl/array_bench.v rtl/array/*.v",
           self.simulator, shape.cells, shape.lanes, shape.depth, shape.features, shape.classes);
  cr_assert_eq(system(command), 0, "%s", command);
  return self;
}

static void write_input(const bench *self, const engine_pass *pass, const engine_mode *mode,
                        const dendra_rows *rows, unsigned seed) {
  FILE *file = fopen(self->input, "wb");
  cr_assert_not_null(file);
  fprintf(file, "%u %u %zu %zu %zu:", seed, seed % 3 * 2, pass->weight_size + mode->size,
          pass->row_size, rows->count);
  fwrite(pass->weights, 1, pass->weight_size, file);
  fwrite(mode->bytes, 1, mode->size, file);
  for (size_t row = 0; row < rows->count; row++)
    for (size_t i = 0; i < pass->row_size; i++)
      fputc(((const uint8_t *)rows->data)[row * rows->columns + pass->inputs[i]], file);
  cr_assert_eq(fclose(file), 0);
}

// The caller frees the answers.
static uint8_t *run_bench(const bench *self, size_t count, size_t answer_size, unsigned seed) {
  char command[COMMAND_ROOM];
  snprintf(command, sizeof command, "vvp -n %s +input=%s", self->simulator, self->input);
  FILE *output = popen(command, "r");
  cr_assert_not_null(output);
  uint8_t *answers = calloc(count, answer_size);
  size_t size = 0;
  for (unsigned byte, last; fscanf(output, "%x %u", &byte, &last) == 2; size++) {
    if (size == count * answer_size || last != ((size + 1) % answer_size == 0))
      cr_assert_fail("seed %u: byte %zu is out of place", seed, size);
    answers[size] = (uint8_t)byte;
  }
  pclose(output);
  cr_assert_eq(size, count * answer_size, "seed %u: only %zu bytes came", seed, size);
  return answers;
}

static void expect_row(const dendra_model *model, const engine_pass *pass, engine_form form,
                       const uint8_t *codes, const uint8_t *answer, unsigned seed) {
  uint8_t inputs[model_input_count(model)];
  int32_t scores[model->class_count];
  memcpy(inputs, codes, model->feature_count);
  reference_scores(model, inputs, scores);
  if (form == ENGINE_WINNER) {
    dendra_answer got = engine_read_winner(answer), wanted = reference_answer(model, scores);
    if (got.nearest != wanted.nearest || got.score != wanted.score ||
        got.accepted != wanted.accepted)
      cr_assert_fail("seed %u: class %d scores %d, not %d with %d", seed, got.nearest, got.score,
                     wanted.nearest, wanted.score);
    return;
  }
  for (size_t c = 0; c < model->class_count; c++) {
    int32_t score = reference_score(&model->neurons[c], engine_read_piece(pass, answer, c));
    if (score != scores[c])
      cr_assert_fail("seed %u: class %zu scores %d, not %d", seed, c, score, scores[c]);
  }
}

// Frees the model. Returns whether it has a winner on the chip, and so was run.
static bool try_model(const bench *self, dendra_model *model, unsigned seed) {
  random_source random = {seed};
  dendra_rows rows = random_codes(&random, model, 2 * self->shape.lanes + 3);
  engine_plan plan;
  REQUIRE_OK(engine_compile(model, &self->shape, &plan, &err));
  const engine_pass *pass = plan.passes;
  bool runs = pass->modes[ENGINE_WINNER].answer_size;
  for (engine_form form = 0; runs && form < ENGINE_FORMS; form++) {
    size_t size = pass->modes[form].answer_size;
    write_input(self, pass, &pass->modes[form], &rows, seed);
    uint8_t *answers = run_bench(self, rows.count, size, seed);
    for (size_t row = 0; row < rows.count; row++)
      expect_row(model, pass, form, (const uint8_t *)rows.data + row * rows.columns,
                 answers + row * size, seed);
    free(answers);
  }
  engine_plan_release(&plan);
  free((void *)rows.data);
  dendra_model_free(model);
  return runs;
}

static void remove_bench(const bench *self) {
  unlink(self->simulator);
  unlink(self->input);
}

static void try_shape(engine_shape shape, unsigned models) {
  bench self = build_bench(shape);
  unsigned seed = 1000 * shape.lanes, ran = 0;
  for (unsigned end = seed + 100; seed < end && ran < models; seed++) {
    random_source random = {seed};
    model_sizes sizes = {.dendrites = 5,
                         .pairs = 1 + seed % 4,
                         .one_soma = seed % 2,
                         .step_percent = seed % 3 * 50,
                         .number = seed % 5 == 4};
    sizes.features = 1 + random_below(&random, shape.features);
    sizes.classes = 1 + random_below(&random, shape.classes);
    ran += try_model(&self, random_model(&random, sizes), seed);
  }
  remove_bench(&self);
  cr_assert_eq(ran, models);
}

Test(array_rtl, one_cell_in_one_lane) { try_shape((engine_shape){0, 1, 1, 64, 8, 2}, MODELS); }
Test(array_rtl, two_cells) { try_shape((engine_shape){0, 2, 3, 64, 8, 4}, MODELS); }
Test(array_rtl, four_cells) { try_shape((engine_shape){0, 4, 2, 64, 16, 5}, MODELS); }
Test(array_rtl, relays) { try_shape((engine_shape){0, 8, 17, 32, 8, 2}, 2); }
Test(array_rtl, wide_totals) { try_shape((engine_shape){0, 4, 2, 16384, 8, 3}, 2); }
Test(array_rtl, eight_cells) { try_shape((engine_shape){0, 8, 4, 128, 8, 8}, MODELS); }

// Its first total comes as early as any can, and its run outlasts the loading of the next batch.
static dendra_model *hasty_model(void) {
  dendra_model *model = random_features(&(random_source){1}, 1);
  for (int16_t k = 0; k < 32; k++) {
    if (k < 2) REQUIRE_OK(model_add_neuron(model, k ? "late" : "early", (model_neuron){0}, &err));
    REQUIRE_OK(model_add_dendrite(model, (model_dendrite){.join_max = true}, &err));
    REQUIRE_OK(
        model_add_pair(model, (model_pair){0, (int16_t)(8 * k), (int16_t)(8 * k + 7)}, &err));
  }
  REQUIRE_OK(model_finish(model, &err));
  return model;
}

// With two cells, 9 lanes are the most that drain while the next run begins.
Test(array_rtl, a_drain_ends_before_the_next_total) {
  for (unsigned lanes = 9; lanes <= 11; lanes++) {
    bench self = build_bench((engine_shape){0, 2, lanes, 64, 8, 2});
    cr_expect(try_model(&self, hasty_model(), 0));
    remove_bench(&self);
  }
}
