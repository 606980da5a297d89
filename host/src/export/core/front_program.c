// The program of rtl/front, whose layout dendra_front.vh describes.
#include <stdlib.h>
#include <sys/param.h>

#include "dendra_front.h"
#include "export/core/core.h"
#include "model/front.h"
#include "support/bytes.h"
#include "support/error.h"

_Static_assert(FRONT_POOL_TOTAL == FRONT_TOTAL && FRONT_POOL_STRENGTH == FRONT_STRENGTH &&
                   FRONT_POOL_LOWEST == FRONT_LOWEST && FRONT_POOL_HIGHEST == FRONT_HIGHEST &&
                   FRONT_POOL_NEGATIVES == FRONT_NEGATIVES &&
                   FRONT_POOL_CROSSINGS == FRONT_CROSSINGS && FRONT_POOL_ZEROS == FRONT_ZEROS,
               "the runtime and the Verilog must number the pools alike");
_Static_assert(FRONT_QUOTIENT_BITS == FRONT_RELATIVE_BITS, "and divide alike");

enum {
  SPARE_PARTS = 4,     // the ring holds this part of a window more, which arrives while it computes
  PROGRAM_BLOCK = 512, // words; a smaller memory saves nothing
  FEATURE_CLOCKS = 16  // beside its taps, its shift and its division
};

static void write_word(FILE *image, ptrdiff_t number, uint32_t flags) {
  uint8_t bytes[FRONT_WORD_BYTES];
  bytes_write(bytes, (uint16_t)number | flags, sizeof bytes);
  fwrite(bytes, 1, sizeof bytes, image);
}

static void write_feature(const model_front *front, const front_feature *feature, FILE *image,
                          front_sizes *sizes) {
  front_tap taps[FRONT_TAPS_MAX];
  int count = front_taps(feature, taps), length = feature->to - feature->from;
  ptrdiff_t channels = (ptrdiff_t)front->channel_count;
  bool final = feature == &front->features[front->feature_count - 1];
  write_word(image, feature->from * channels, (uint32_t)(count - 1) << FRONT_TAPS_BIT);
  write_word(image, front_span(feature) - 2, (uint32_t)feature->shift << FRONT_SHIFT_BIT);
  write_word(image, length - 2,
             (uint32_t)feature->pool << FRONT_POOL_BIT | (uint32_t)feature->relative
                                                             << FRONT_RELATIVE_BIT);
  for (int i = 0; i < count; i++)
    write_word(image, taps[i].channel - taps[i].age * channels,
               (uint32_t)abs(taps[i].weight) << FRONT_WEIGHT_BIT |
                   (uint32_t)(taps[i].weight < 0) << FRONT_SUBTRACT_BIT |
                   (uint32_t)(final && i == count - 1) << FRONT_FINAL_BIT);
  sizes->program_words += FRONT_FEATURE_WORDS + (size_t)count;
  sizes->clocks += (size_t)((count + 1) * length + feature->shift +
                            feature->relative * FRONT_RELATIVE_BITS + FEATURE_CLOCKS);
}

dendra_status core_write_front_program(const model_front *front, FILE *image, front_sizes *sizes,
                                       dendra_error *err) {
  size_t channels = front->channel_count, window = front->window * channels;
  if (window > FRONT_MAX_VALUES || front->hop * channels > UINT16_MAX)
    return fail(err, DENDRA_ELIMIT,
                "the core takes windows of up to %d values and hops of up to %d, and with %zu "
                "channels this model's have %zu and %zu; use shorter ones, or fewer channels",
                FRONT_MAX_VALUES, UINT16_MAX, channels, window, front->hop * channels);
  *sizes = (front_sizes){.ring_values = FRONT_MIN_VALUES};
  while (sizes->ring_values < MIN(window + window / SPARE_PARTS, FRONT_MAX_VALUES))
    sizes->ring_values *= 2;

  fputc(1 << FRONT_MARK_BIT, image);
  const size_t heading[FRONT_HEADING_WORDS] = {window, front->hop * channels, channels};
  for (size_t i = 0; i < FRONT_HEADING_WORDS; i++) write_word(image, (ptrdiff_t)heading[i], 0);
  for (size_t f = 0; f < front->feature_count; f++)
    write_feature(front, &front->features[f], image, sizes);
  sizes->program_words = roundup(sizes->program_words, PROGRAM_BLOCK);
  return DENDRA_OK;
}
