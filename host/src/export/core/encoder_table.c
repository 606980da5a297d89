// The table of rtl/encoder, whose layout dendra_encoder.vh describes.
#include "dendra_encoder.h"
#include "export/core/core.h"
#include "support/bytes.h"
#include "support/error.h"

static uint32_t step_bits(code_step step) {
  return (uint32_t)step.code << ENCODER_CODE_BIT | (uint32_t)step.refused << ENCODER_OUTSIDE_BIT;
}

// The place that follows this one when a tree of places 1 to count - 1 is read in order.
// The first follows place 0.
static size_t next_in_order(size_t place, size_t count) {
  size_t right = 2 * place + 1;
  if (right >= count) {
    while (place % 2) place /= 2;
    return place / 2;
  }
  while (2 * right < count) right *= 2;
  return right;
}

// Fills in as many words as there are steps, and an even number.
static size_t feature_words(staircase *stairs, uint32_t *words) {
  if (stairs->count % 2) {
    stairs->steps[stairs->count] = stairs->steps[stairs->count - 1];
    stairs->count++;
  }
  words[0] = step_bits(stairs->steps[0]) | (uint32_t)(stairs->count / 2 - 1);
  for (size_t s = 1, place = 0; s < stairs->count; s++) {
    place = next_in_order(place, stairs->count);
    words[place] =
        step_bits(stairs->steps[s]) | (uint32_t)(stairs->steps[s].value - stairs->steps[0].value);
  }
  return stairs->count;
}

static void write_words(const uint32_t *words, size_t count, FILE *image) {
  for (size_t w = 0; w < count; w++) {
    uint8_t bytes[sizeof *words];
    bytes_write(bytes, words[w], sizeof bytes);
    fwrite(bytes, 1, sizeof bytes, image);
  }
}

dendra_status core_write_encoder_table(const export_job *job, const engine_pass *pass, FILE *image,
                                       size_t *total, dendra_error *err) {
  size_t features = 0, codes = 0;
  for (size_t column = 0; column < job->model->column_count; column++)
    FOR_FEATURES_OF(job, column, f) {
      bool last = ++features == job->model->feature_count;
      bool used = codes < pass->row_size && pass->inputs[codes] == f;
      codes += used;
      // The row's last code waits for the row's end, which brings its verdict and its tlast.
      bool send = last || (used && codes < pass->row_size);

      staircase stairs;
      export_staircase(job, f, &stairs);
      if (!used) staircase_keep_guard(&stairs);
      if (stairs.count > ENCODER_MIN_WORDS)
        return fail(err, DENDRA_ELIMIT,
                    "feature \"%s\" has more steps than the core's encoder holds",
                    job->model->features[f].name);
      uint32_t words[ENCODER_MIN_WORDS];
      size_t count = feature_words(&stairs, words);
      words[0] |= (uint32_t)used << ENCODER_USED_BIT | (uint32_t)send << ENCODER_SEND_BIT |
                  (uint32_t)last << ENCODER_LAST_BIT |
                  (uint32_t)(f != column) << ENCODER_AGAIN_BIT |
                  (uint32_t)(job->options.input == DENDRA_INPUT_SIGNED) << ENCODER_SIGNED_BIT;
      words[count - 1] |= (uint32_t)last << ENCODER_FINAL_BIT;
      write_words(words, count, image);
      *total += count;
    }
  return DENDRA_OK;
}
