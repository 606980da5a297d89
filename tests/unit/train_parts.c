// The default trainer's parts: its kernels, folds, trees, threshold and order of words.
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "model/reference.h"
#include "support/portable_math.h"
#include "support/random_model.h"
#include "train/boost/booster.h"
#include "train/gradient/kernels.h"
#include "train/vote/threshold.h"

enum { ROWS = 600, FEATURES = 5, CLASSES = 3 };

// Random codes whose class follows a rule. All is in the one struct, so it needs no release.
typedef struct {
  coded_table table;
  uint8_t codes[ROWS][ROW_CHUNK];
  uint32_t labels[ROWS], groups[ROWS];
  float weights[ROWS], variances[FEATURES];
  uint16_t columns[FEATURES];
  int16_t relevance[ROW_CHUNK];
} ruled_table;

static void make_ruled(ruled_table *self, size_t rows, uint64_t seed) {
  random_source random = {seed};
  *self = (ruled_table){{self->codes[0],
                         rows,
                         FEATURES,
                         CLASSES,
                         ROW_CHUNK,
                         self->columns,
                         self->variances,
                         self->relevance,
                         {self->labels, NULL, self->weights}}};
  for (size_t row = 0; row < rows; row++) {
    uint8_t *x = self->codes[row];
    for (size_t f = 0; f < FEATURES; f++) x[f] = (uint8_t)(64 + random_below(&random, 129));
    self->labels[row] = (x[0] > 120 && x[3] < 150) + (x[1] > 100 && x[1] < 140);
    self->weights[row] = 1;
    self->groups[row] = (uint32_t)(row / 40);
  }
  for (size_t f = 0; f < FEATURES; f++) {
    self->columns[f] = (uint16_t)f;
    self->relevance[f] = INT16_MAX;
  }
}

Test(train_parts, each_row_is_held_out_once_and_is_then_not_learnt) {
  static ruled_table data;
  for (uint64_t seed = 0; seed < 6; seed++) {
    size_t rows = seed % 2 ? ROWS : 200, times_held[ROWS] = {0};
    make_ruled(&data, rows, seed);
    if (seed >= 4) data.table.goals.groups = data.groups;
    for (size_t part = 0; part < 4; part++) {
      examples kept, held;
      REQUIRE_OK(examples_split(&data.table, 4, part, &kept, &held, &err));
      bool is_held[ROWS] = {0}, group_is_held[CLASSES][ROWS] = {0};
      for (const uint32_t *row = held.rows; row < held.rows + held.count; row++) {
        times_held[*row]++;
        is_held[*row] = group_is_held[data.labels[*row]][data.groups[*row]] = true;
      }
      cr_assert_eq(kept.count + held.count, rows);
      for (const uint32_t *row = kept.rows; row < kept.rows + kept.count; row++)
        cr_assert(!is_held[*row] &&
                  (seed < 4 || !group_is_held[data.labels[*row]][data.groups[*row]]));
      examples_release(&kept);
      examples_release(&held);
    }
    for (size_t row = 0; row < rows; row++) cr_assert_eq(times_held[row], 1);
  }
}

static dendra_model *model_of(const step_votes *votes) {
  dendra_model *model;
  REQUIRE_OK(model_create("test", FEATURES, &model, &err));
  for (size_t c = 0; c < CLASSES; c++) {
    REQUIRE_OK(model_add_neuron(model, "class", (model_neuron){.soma = SOMA_VOTE}, &err));
    REQUIRE_OK(step_votes_export(votes, c, model, &err));
  }
  return model;
}

// So large a unit makes rounding small, and needs copies of the heavy boxes.
Test(train_parts, step_votes_add_up_to_their_trees_within_their_budget) {
  enum { UNIT = 2000 };
  static ruled_table data;
  for (uint64_t seed = 0; seed < 4; seed++) {
    make_ruled(&data, ROWS, seed);
    fold rows = {.table = data.table};
    REQUIRE_OK(examples_split(&rows.table, 4, 0, &rows.kept, &rows.held, &err));
    boost_plan plan = {{2 + seed, 1, 1, 0.1F}, 0.3F, 1, {.most = 100, .per_pair = 1}, seed};
    booster trees;
    REQUIRE_OK(booster_create(&plan, &rows, &trees, &err));
    REQUIRE_OK(booster_run(&trees, 200, &(dendra_monitor){0}, &err));
    cr_assert(trees.full && trees.votes.cost <= 100);

    trees.votes.budget.most = 100000;
    step_votes_round(&trees.votes, UNIT);
    dendra_model *model = model_of(&trees.votes);
    cr_assert(model->pair_count == trees.votes.cost && model->dendrite_count > trees.votes.count);
    for (size_t i = 0; i < rows.held.count; i++) {
      int32_t scores[CLASSES];
      reference_scores(model, data.codes[rows.held.rows[i]], scores);
      for (size_t c = 0; c < CLASSES; c++)
        cr_assert_float_eq((double)scores[c] / UNIT + trees.votes.biases[c],
                           trees.held_logits[i * CLASSES + c], 0.005);
    }
    dendra_model_free(model);
    booster_release(&trees);
    examples_release(&rows.kept);
    examples_release(&rows.held);
  }
}

Test(train_parts, a_mean_of_step_votes_keeps_a_shared_box_once) {
  step_box shared = {{{0, 10, 20}}, .pair_count = 1}, lone = {{{1, 10, 20}}, .pair_count = 1};
  step_votes mean, runs[2];
  step_budget budget = {.most = 10, .per_pair = 1};
  REQUIRE_OK(step_votes_create(1, budget, &mean, &err));
  for (int i = 0; i < 2; i++) {
    REQUIRE_OK(step_votes_create(1, budget, &runs[i], &err));
    runs[i].biases[0] = 2 + 2 * i;
    step_votes_add(&runs[i], &shared, 1 + 2 * i);
    if (i) step_votes_add(&runs[i], &lone, -8);
    step_votes_add_all(&mean, &runs[i], 1, 0.5);
    step_votes_release(&runs[i]);
  }
  cr_expect(mean.count == 2 && mean.cost == 2 && mean.biases[0] == 3);
  cr_expect(mean.votes[0].weight == 2 && mean.votes[1].weight == -4);
  step_votes_release(&mean);
}

static double safe_share(size_t rows, double overlap) {
  validation folds = {.table.classes = CLASSES, .folds[0].geometry.overlap = overlap};
  folds.held = (held_rows){.table = &folds.table, .count = rows};
  return threshold_safe_rate(&folds, 0.005) / 0.005;
}

Test(train_parts, the_rate_is_spent_where_classes_lie_apart_and_rows_can_show_it) {
  cr_expect(safe_share(800, 0.01) > 0.85 && safe_share(800, 0) < 1);
  cr_expect_lt(safe_share(800, 0.3), 0.6);
  cr_expect_gt(safe_share(80000, 0.3), 0.9);
  cr_expect_lt(safe_share(100, 0), 0.1);
}

// With totals whose lower tail is exponential, the share below a threshold is known exactly.
Test(train_parts, the_threshold_spends_its_rate_on_average) {
  enum { TRIES = 300, MOST = 400 };
  random_source random = {1};
  const double rates[] = {0.005, 0.02, 0.2};
  for (size_t r = 0; r < 3; r++) {
    double spent = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
      float totals[MOST];
      for (size_t i = 0; i < MOST; i++) totals[i] = (float)log(1 - random_unit(&random));
      spent += exp(threshold_place(totals, MOST, rates[r])) / TRIES;
    }
    cr_expect(spent > 0.9 * rates[r] && spent < 1.15 * rates[r], "%g for %g", spent, rates[r]);
  }
  cr_expect_eq(threshold_place((float[]){1, 2, 3}, 3, 0), -INFINITY);
}

Test(train_parts, portable_maths_agree_with_the_c_library) {
  for (int i = -6000; i <= 6000; i += 7) {
    cr_assert_float_eq(portable_exp(i / 10.0) / exp(i / 10.0), 1, 1e-7);
    cr_assert_float_eq(portable_log(exp(i / 10.0)), i / 10.0, 1e-7);
  }
}

// ---- Kernels ----

enum { DENDRITES = 5, STRIDE = 2 * ROW_CHUNK };

// All that one step of training reads and writes.
typedef struct {
  batch_line gradients[2];
  batch_totals totals;
  batch_line tile[STRIDE];
  pair_block blocks[DENDRITES];
  float squares[STRIDE], distances[BATCH];
  part_targets targets;
  uint16_t active[BATCH];
  uint8_t mixed[BATCH][STRIDE], source[BATCH + 3][STRIDE];
} step_state;

static void fill_state(step_state *state, random_source random) {
  memset(state, 0, sizeof *state);
  for (size_t row = 0; row < BATCH + 3; row++)
    for (size_t f = 0; f < STRIDE; f++) state->source[row][f] = (uint8_t)random_bits(&random);
  for (pair_block *block = state->blocks; block < state->blocks + DENDRITES; block++)
    for (size_t face = 0; face < BLOCK_FACES; face++) {
      uint32_t distance = random_below(&random, 20);
      block->feature[face % BLOCK_PAIRS] = random_below(&random, STRIDE);
      block->face[face] = (float)distance;
      block->bound[face] = (face < BLOCK_PAIRS ? distance : CODE_MAX - distance) * 0x01010101U;
    }
  for (size_t i = 0; i < PART_ROWS; i++) {
    state->targets.label[i] = (int32_t)random_below(&random, 3) - 1;
    state->targets.value[i] = (float)random_unit(&random);
    state->targets.weight[i] = 16;
    state->targets.dither[i] = (float)random_unit(&random);
  }
}

static void mix_rows(step_state *state, simd_level level) {
  row_mix mixes[BATCH];
  const uint8_t *rows[BATCH];
  for (size_t i = 0; i < BATCH; i++) {
    const uint8_t *a = state->source[i], *b = state->source[i + 1], *c = state->source[i + 2];
    mixes[i] = (row_mix){a,
                         b,
                         (const int8_t *)c,
                         (const int8_t *)a,
                         b,
                         c,
                         (int16_t)(99 * i),
                         30,
                         (const int8_t *)state->source[i + 3]};
    rows[i] = state->mixed[i];
  }
  int16_t scales[STRIDE];
  for (size_t f = 0; f < STRIDE; f++) scales[f] = (int16_t)(1000 * f);
  SIMD_AT(level, kernel_mix)(mixes, BATCH, STRIDE, state->mixed[0]);
  SIMD_AT(level, kernel_transpose)(rows, BATCH, STRIDE, state->tile, 0);
  SIMD_AT(level, kernel_distances)(rows[0], rows, BATCH, STRIDE, scales, state->distances);
  SIMD_AT(level, kernel_add_squares)(rows[0], rows[1], STRIDE, 0.3F, state->squares);
}

static void take_step(step_state *state, simd_level level, bool votes, bool number) {
  dendrite_run run = {state->blocks, DENDRITES, 1, votes, 7};
  SIMD_AT(level, kernel_forward)(&run, state->tile, &state->totals);
  float totals[2 * PART_ROWS];
  for (size_t i = 0; i < 2 * PART_ROWS; i++) totals[i] = state->totals.rows[i];
  loss_shape loss = {2, 0.1F, 5};
  if (number)
    SIMD_AT(level, kernel_number_loss)(&loss, totals, &state->targets, state->gradients, 0);
  else SIMD_AT(level, kernel_class_loss)(&loss, totals, &state->targets, state->gradients, 0);
  cr_assert_gt(SIMD_AT(level, kernel_nonzero)(state->gradients, state->active), 0);
  active_rows rows = {state->gradients[0], .tile = state->tile, .vectors = 1 + votes};
  SIMD_AT(level, kernel_learn)(&run, &rows, &(step_sizes){0.5F, 0.9F, 0.98F, 0.005F, 12});
}

Test(train_parts, every_processor_takes_the_same_steps) {
  static step_state states[2];
  for (uint64_t seed = 0; seed < 8; seed++) {
    for (int best = 0; best < 2; best++) {
      simd_level level = best ? simd_best_level() : LEVEL_BASELINE;
      fill_state(&states[best], (random_source){seed});
      mix_rows(&states[best], level);
      for (int step = 0; step < 4; step++) take_step(&states[best], level, seed % 2, seed % 4 == 3);
    }
    cr_assert_arr_eq(&states[0], &states[1], sizeof *states, "seed %zu", seed);
  }
}

// ---- Words ----

// Half of the rows of word w are of classes[2 * w], and half of classes[2 * w + 1].
static void expect_order(const char *const *words, size_t count, const uint32_t *classes,
                         const char *expected) {
  static const char *const names[] = {"x", "y", "z"};
  double values[ROWS];
  uint32_t labels[ROWS];
  for (size_t row = 0; row < ROWS; row++) {
    values[row] = (double)(row % count);
    labels[row] = classes[2 * (row % count) + row / count % 2];
  }
  dendra_table *table;
  dendra_rows rows = {.data = values, .count = ROWS, .columns = 1};
  REQUIRE_OK(dendra_table_wrap(&rows, NULL, labels, names, CLASSES, &table, &err));
  REQUIRE_OK(dendra_table_set_categories(table, 0, words, count, &err));
  REQUIRE_OK(dendra_table_order_categories(table, &err));
  char *const *ordered = table->columns[0].categories;
  for (size_t w = 0; w < count; w++) {
    cr_expect(strncmp(expected, ordered[w], strlen(ordered[w])) == 0, "%s at %zu", ordered[w], w);
    expected += strlen(ordered[w]) + 1;
  }
  dendra_table_free(table);
}

Test(train_parts, words_go_along_their_classes_unless_they_are_a_series) {
  // Each word has two classes. Class 2 lies between the others, though it is the last.
  const uint32_t classes[] = {1, 2, 0, 0, 1, 1, 0, 2};
  expect_order((const char *[]){"ash", "elm", "fir", "oak"}, 4, classes, "elm oak ash fir");
  expect_order((const char *[]){"d", "c", "b", "a"}, 4, classes, "a b c d");
  expect_order((const char *[]){"n10", "n9", "n11", "n8"}, 4, classes, "n8 n9 n10 n11");
}
