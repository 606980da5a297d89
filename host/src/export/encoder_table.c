// The table of rtl/encoder, whose layout dendra_encoder.vh describes.
#include <math.h>

#include "dendra_encoder.h"
#include "export/export.h"
#include "model/reference.h"
#include "support/bytes.h"

input_range export_input_range(dendra_input input) {
  if (input == DENDRA_INPUT_SIGNED) return (input_range){INT16_MIN, INT16_MAX};
  return (input_range){0, input == DENDRA_INPUT_UNSIGNED ? UINT16_MAX : CODE_MAX};
}

void export_staircase(const model_feature *feature, dendra_input input, staircase *out) {
  out->count = 0;
  if (input == DENDRA_INPUT_CODES) {
    for (int code = 0; code <= CODE_MAX; code++)
      out->steps[out->count++] = (code_step){code, (uint8_t)code};
    return;
  }
  input_range range = export_input_range(input);
  out->steps[out->count++] = (code_step){range.least, reference_code(feature, range.least)};
  for (size_t c = 0; c < feature->cut_count; c++) {
    double value = ceil(feature->cuts[c]);
    if (value > out->steps[out->count - 1].value && value <= range.most)
      out->steps[out->count++] = (code_step){(int32_t)value, reference_code(feature, value)};
  }
}

static bool fails_guard(const model_feature *feature, uint8_t code) {
  return code < feature->lowest || code > feature->highest;
}

// Of a feature that the engine does not read, only the guard matters.
static void keep_guard_steps(const model_feature *feature, staircase *stairs) {
  size_t kept = 1;
  for (size_t s = 1; s < stairs->count; s++)
    if (fails_guard(feature, stairs->steps[s].code) !=
        fails_guard(feature, stairs->steps[kept - 1].code))
      stairs->steps[kept++] = stairs->steps[s];
  stairs->count = kept;
}

static uint32_t code_bits(const model_feature *feature, code_step step) {
  uint32_t code = step.code, outside = fails_guard(feature, step.code);
  return code << ENCODER_CODE_BIT | outside << ENCODER_OUTSIDE_BIT;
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
static size_t feature_words(const model_feature *feature, staircase *stairs, uint32_t *words) {
  if (stairs->count % 2) {
    stairs->steps[stairs->count] = stairs->steps[stairs->count - 1];
    stairs->count++;
  }
  words[0] = code_bits(feature, stairs->steps[0]) | (uint32_t)(stairs->count / 2 - 1);
  for (size_t s = 1, place = 0; s < stairs->count; s++) {
    place = next_in_order(place, stairs->count);
    words[place] = code_bits(feature, stairs->steps[s]) |
                   (uint32_t)(stairs->steps[s].value - stairs->steps[0].value);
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

size_t export_encoder_table(const export_job *job, FILE *image) {
  const engine_pass *pass = job->plan.passes;
  size_t total = 0, codes = 0;
  for (size_t f = 0; f < job->model->feature_count; f++) {
    const model_feature *feature = &job->model->features[f];
    bool last = f + 1 == job->model->feature_count;
    bool used = codes < pass->row_size && pass->inputs[codes] == f;
    codes += used;
    // The row's last code waits for the row's end, which brings its verdict and its tlast.
    bool send = last || (used && codes < pass->row_size);

    staircase stairs;
    export_staircase(feature, job->input, &stairs);
    if (!used) keep_guard_steps(feature, &stairs);
    uint32_t words[CODE_MAX + 1];
    size_t count = feature_words(feature, &stairs, words);
    words[0] |= (uint32_t)used << ENCODER_USED_BIT | (uint32_t)send << ENCODER_SEND_BIT |
                (uint32_t)last << ENCODER_LAST_BIT |
                (uint32_t)(job->input == DENDRA_INPUT_SIGNED) << ENCODER_SIGNED_BIT;
    words[count - 1] |= (uint32_t)last << ENCODER_FINAL_BIT;
    write_words(words, count, image);
    total += count;
  }
  return total;
}
