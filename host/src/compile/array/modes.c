// Writes the records that choose between the winner alone and all totals.
#include <limits.h>
#include <sys/param.h>

#include "compile/array/schedule.h"
#include "support/bytes.h"

typedef struct {
  size_t batch, words; // rows at once, and results a row
  int32_t offset;      // a score is its total less this
  unsigned form;
} array_mode;

// A field ends where the next begins.
static void put_field(engine_mode *out, size_t begin, size_t end, uint32_t value) {
  bytes_write(out->bytes + 1 + begin, value, end - begin);
}

static engine_mode write_mode(size_t row_start, array_mode mode, size_t answer_size) {
  engine_mode out = {
      .bytes = {1 << ARRAY_RECORD_MODE}, .size = 1 + ARRAY_MODE_BYTES, .answer_size = answer_size};
  put_field(&out, ARRAY_MODE_ROW_START, ARRAY_MODE_LAST_LANE, row_start);
  put_field(&out, ARRAY_MODE_LAST_LANE, ARRAY_MODE_LAST_WORD, mode.batch - 1);
  put_field(&out, ARRAY_MODE_LAST_WORD, ARRAY_MODE_OFFSET, mode.words - 1);
  put_field(&out, ARRAY_MODE_OFFSET, ARRAY_MODE_FORM, (uint32_t)mode.offset);
  put_field(&out, ARRAY_MODE_FORM, ARRAY_MODE_BYTES, mode.form);
  return out;
}

// As rtl/array/dendra_array.v sizes its result memory.
static size_t words_in_batch(const engine_shape *shape) {
  size_t wanted = MIN(shape->depth / ARRAY_SLOTS_PER_WORD, ARRAY_WORD_LIMIT), words = 1;
  while (words < wanted || words < shape->classes || words < shape->lanes) words *= 2;
  return words;
}

// Each piece drains, a lane a clock, before the next one ends; and all of them must be stored.
static size_t totals_batch(const array_draft *draft, size_t piece_count) {
  size_t batch = MIN(draft->shape->lanes, words_in_batch(draft->shape) / piece_count), next = 0;
  for (uint32_t previous = array_draft_piece_end(draft, &next); next < draft->count;) {
    uint32_t end = array_draft_piece_end(draft, &next);
    batch = MIN(batch, end - previous - 1);
    previous = end;
  }
  return batch;
}

void array_write_modes(const array_draft *draft, engine_pass *pass) {
  const dendra_model *model = draft->model;
  size_t row_start = array_row_start(draft->shape, pass);
  size_t total_size = howmany(array_total_bits(draft->shape), CHAR_BIT);
  unsigned number = (unsigned)array_subtracts(model, draft->contest) << ARRAY_FORM_NUMBER;
  array_mode totals = {.batch = totals_batch(draft, pass->piece_count),
                       .words = pass->piece_count,
                       .form = number | 1 << ARRAY_FORM_TOTALS};
  pass->modes[ENGINE_TOTALS] = write_mode(row_start, totals, total_size * pass->piece_count);
  if (!draft->contest) return;
  array_mode winner = {.batch = draft->shape->lanes,
                       .words = 1,
                       .offset = draft->contest->offset,
                       .form = number | (unsigned)model->neurons[0].strict << ARRAY_FORM_STRICT};
  pass->modes[ENGINE_WINNER] = write_mode(row_start, winner, ANSWER_BYTES);
}
