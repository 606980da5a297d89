#include <criterion/criterion.h>

#include "support/random_model.h"
#include "support/rows.h"
#include "train/train.h"

enum { ROWS = 60 };

static dendra_model *random_voter(random_source *random) {
  model_sizes sizes = {.features = 1 + random_below(random, 40),
                       .classes = 3,
                       .dendrites = 6,
                       .pairs = 5,
                       .stand_ins = true};
  dendra_model *model = random_model(random, sizes);
  for (model_neuron *each = model->neurons; each < model->neurons + model->neuron_count; each++) {
    each->soma = SOMA_VOTE;
    each->inhibitory = each->strict = false;
  }
  for (size_t f = 0; f < model->feature_count; f++)
    model->features[f].span = (dendra_span){-30, 30};
  REQUIRE_OK(model_finish(model, &err));
  uint32_t labels[ROWS];
  for (uint32_t row = 0; row < ROWS; row++) labels[row] = row % 3;
  dendra_table table = {
      .rows = random_values(random, model, ROWS), .labels = labels, .class_count = 3};
  table.rows = rows_slice(&table.rows, 0, ROWS);
  REQUIRE_OK(train_measure_typical(&table, model, &err));
  free((void *)table.rows.data);
  model->learning.typical_score = 1 + (int32_t)random_below(random, 4000);
  return model;
}

static void teach_at_random(random_source *random, dendra_pupil *pupil, const dendra_model *model) {
  static const char *const names[] = {"n0", "n1", "new", "a name that is longer than a seat holds",
                                      NULL};
  const char *labels[ROWS];
  for (size_t row = 0; row < ROWS; row++) labels[row] = names[random_below(random, 5)];
  dendra_rows rows = random_codes(random, model, ROWS);
  REQUIRE_OK(dendra_pupil_teach(pupil, &rows, labels, NULL, &err));
  free((void *)rows.data);
}

// Through its file, which must hold all that was learnt.
static char *printed(const dendra_pupil *pupil) {
  dendra_model *model, *loaded;
  char *text, *again;
  REQUIRE_OK(dendra_pupil_model(pupil, &model, &err));
  REQUIRE_OK(dendra_model_print(model, &text, &err));
  REQUIRE_OK(dendra_model_parse(text, strlen(text), &loaded, &err));
  REQUIRE_OK(dendra_model_print(loaded, &again, &err));
  cr_assert_str_eq(text, again);
  dendra_text_free(again);
  dendra_model_free(loaded);
  dendra_model_free(model);
  return text;
}

Test(learn, saved_bytes_restore_the_model_and_any_damage_is_refused) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    dendra_model *model = random_voter(&random);
    dendra_pupil *pupil;
    REQUIRE_OK(dendra_pupil_create(model, 2, &pupil, &err));
    if (seed % 3 == 0) REQUIRE_OK(dendra_pupil_forget(pupil, "n2", &err));
    teach_at_random(&random, pupil, model);
    size_t size = dendra_pupil_save(pupil, NULL, 0);
    uint8_t *bytes = malloc(size);
    dendra_pupil_save(pupil, bytes, size);
    char *saved = printed(pupil);

    teach_at_random(&random, pupil, model);
    char *later = printed(pupil);
    cr_assert_str_neq(saved, later);
    size_t place = random_below(&random, size);
    uint8_t bit = (uint8_t)(1 << random_below(&random, 8));
    bytes[place] ^= bit;
    cr_assert_eq(dendra_pupil_restore(pupil, bytes, size, NULL), DENDRA_EFORMAT);
    bytes[place] ^= bit;
    cr_assert_eq(dendra_pupil_restore(pupil, bytes, size - 1, NULL), DENDRA_EFORMAT);
    REQUIRE_OK(dendra_pupil_restore(pupil, bytes, size, &err));
    char *restored = printed(pupil);
    cr_assert_str_eq(restored, saved, "seed %d", (int)seed);

    free(bytes), free(saved), free(later), free(restored);
    dendra_pupil_free(pupil);
    dendra_model_free(model);
  }
}
