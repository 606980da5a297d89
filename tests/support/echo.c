#include "support/echo.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "support/random_model.h"

enum { HASH_FACTOR = 259 };

echo_model echo_make(echo_sizes sizes, uint64_t seed) {
  echo_model model = {.sizes = sizes};
  random_source random = {seed};
  const size_t settings[] = {sizes.row_size, sizes.pause, sizes.answer_size};
  for (size_t i = 0; i < ECHO_TABLE; i++) {
    model.table[i] = i < ECHO_SETTINGS ? settings[i / 2] >> i % 2 * 8 : random_bits(&random);
    model.records[i][0] = i;
    model.records[i][1] = model.table[i];
  }
  return model;
}

link_program echo_program(const echo_model *model) {
  const uint8_t *records = (const uint8_t *)model->records;
  size_t mode_size = ECHO_SETTINGS * ECHO_RECORD;
  return (link_program){.weights = {records + mode_size, sizeof model->records - mode_size},
                        .mode = {records, mode_size}};
}

static bool is_right(const echo_model *model, const uint8_t *row, const uint8_t *answer) {
  uint16_t hash = 0;
  for (size_t i = 0; i < model->sizes.row_size; i++) hash = hash * HASH_FACTOR + row[i];
  for (size_t i = 0; i < model->sizes.answer_size; i++)
    if (answer[i] != (model->table[(hash + i) % ECHO_TABLE] ^ hash >> 8)) return false;
  return true;
}

dendra_status echo_try(link_session *session, const echo_model *model, size_t count,
                       size_t *answered, dendra_error *err) {
  echo_sizes sizes = model->sizes;
  uint8_t *rows = malloc(count * sizes.row_size + 1);
  uint8_t *answers = calloc(count * sizes.answer_size + 1, 1);
  if (!rows || !answers) abort();
  random_source random = {count};
  for (size_t i = 0; i < count * sizes.row_size; i++) // zeros are what the framing must hide
    rows[i] = random_below(&random, 4) ? random_bits(&random) : 0;

  link_job job = {rows, answers, count, sizes.row_size, sizes.answer_size, 0};
  dendra_status status = link_exchange(session, &job, err);
  for (size_t row = 0; row < job.answered; row++)
    if (!is_right(model, rows + row * sizes.row_size, answers + row * sizes.answer_size))
      cr_assert_fail("row %zu of %zu has the wrong answer", row, count);
  *answered = job.answered;
  free(rows);
  free(answers);
  return status;
}

void echo_expect(link_session *session, const echo_model *model, size_t count) {
  size_t answered;
  REQUIRE_OK(link_load(session, echo_program(model), &err));
  REQUIRE_OK(echo_try(session, model, count, &answered, &err));
  if (answered != count) cr_assert_fail("%zu of %zu rows were answered", answered, count);
}
