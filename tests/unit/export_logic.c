// Random models of step votes, as logic under Icarus Verilog, against the reference.
#include <criterion/criterion.h>

#include "support/exported.h"

enum { ROWS = 150, TREE_FEATURES = 3 };

static void expect_logic(dendra_model *model, dendra_export_options options, uint64_t seed) {
  random_source random = {seed};
  options.as = DENDRA_AS_LOGIC;
  exported logic = export_with_rows(model, options, ROWS, &random);
  FILE *file = exported_open(&logic, "rows");
  for (size_t r = 0; r < ROWS; r++, fputc('\n', file))
    for (size_t e = logic.row_size; e-- > 0;)
      for (unsigned b = logic.bits[e]; b-- > 0;)
        fputc('0' + (int)(logic.rows[r * logic.row_size + e] >> b & 1), file);
  char command[256];
  snprintf(command, sizeof command,
           "iverilog -o $D/bench -Plogic_bench.ROW_BITS=%ld tests/rtl/logic_bench.v "
           "$D/dendra_model.v && vvp -n $D/bench +rows=$D/rows",
           ftell(file) / ROWS - 1);
  fclose(file);
  expect_answers(&logic, command, seed);
  exported_remove(&logic);
  dendra_model_free(model);
}

static dendra_model *step_model(uint64_t seed, model_sizes sizes) {
  random_source random = {seed};
  sizes.step_percent = 100;
  sizes.stand_ins = seed % 4;
  return random_model(&random, sizes);
}

Test(export_logic, random_models_give_the_reference_for_every_input_and_depth) {
  for (uint64_t seed = 0; seed < 18; seed++) {
    model_sizes sizes = {.features = 1 + seed % 5,
                         .classes = 1 + seed * 7 % 19,
                         .hidden = seed % 5 == 1 ? 2 : 0,
                         .dendrites = 6,
                         .pairs = 3,
                         .one_soma = seed % 2,
                         .recuts = seed % 4 == 2,
                         .number = seed % 7 == 3};
    dendra_export_options options = {.input = (dendra_input)(seed % 3), .stages = seed % 5 * seed};
    if (options.input != DENDRA_INPUT_CODES && seed % 2) options.bits = 15 + seed;
    expect_logic(step_model(seed, sizes), options, seed);
  }
}

// Few features with few codes make boxes share their tests, and many votes fill the adders.
Test(export_logic, many_small_votes_add_up) {
  for (uint64_t seed = 0; seed < 4; seed++) {
    dendra_model *model =
        step_model(seed, (model_sizes){.features = 6, .classes = 3, .dendrites = 150, .pairs = 4});
    for (model_dendrite *d = model->dendrites; d < model->dendrites + model->dendrite_count; d++)
      d->weight = (int16_t)((d->weight < 0 ? -1 : 1) * (1 + abs(d->weight) % (int)(seed + 1)));
    for (model_pair *pair = model->pairs; pair < model->pairs + model->pair_count; pair++) {
      pair->lo &= ~31;
      pair->hi |= 31;
    }
    REQUIRE_OK(model_finish(model, &err));
    expect_logic(model, (dendra_export_options){.input = DENDRA_INPUT_CODES}, seed);
  }
}

// Some leaves are left out, so that a row may lie in none.
static void add_leaves(random_source *random, dendra_model *model, model_pair *box, size_t depth) {
  model_pair *side = &box[random_below(random, TREE_FEATURES)], whole = *side;
  if (depth && whole.lo < whole.hi) {
    side->hi = (int16_t)(whole.lo + (int)random_below(random, (size_t)(whole.hi - whole.lo)));
    add_leaves(random, model, box, depth - 1);
    *side = (model_pair){whole.input, (int16_t)(side->hi + 1), whole.hi};
    add_leaves(random, model, box, depth - 1);
    *side = whole;
    return;
  }
  int16_t weight = (int16_t)((int)random_below(random, 2 * WEIGHT_MAX + 1) - WEIGHT_MAX);
  if (weight % 4 == 0) return;
  REQUIRE_OK(model_add_dendrite(model, (model_dendrite){.weight = weight}, &err));
  for (size_t f = 0; f < TREE_FEATURES; f++) REQUIRE_OK(model_add_pair(model, box[f], &err));
}

Test(export_logic, the_leaves_of_decision_trees_add_up) {
  for (uint64_t seed = 0; seed < 3; seed++) {
    random_source random = {seed};
    dendra_model *model = random_features(&random, TREE_FEATURES);
    for (size_t c = 0; c < 3; c++) {
      model_neuron soma = {.soma = SOMA_VOTE, .inhibitory = c == seed};
      REQUIRE_OK(model_add_neuron(model, (char[]){(char)('a' + c), 0}, soma, &err));
      model_pair box[] = {{0, 0, CODE_MAX}, {1, 0, CODE_MAX}, {2, 0, CODE_MAX}};
      for (size_t depth = 1; depth <= 4; depth++) add_leaves(&random, model, box, depth);
    }
    REQUIRE_OK(model_finish(model, &err));
    expect_logic(model, (dendra_export_options){.input = (dendra_input)seed}, seed);
  }
}
