#include "front.h"

RUNTIME_API int front_taps(const front_feature *feature, front_tap *taps) {
  int count = 0;
  for (int box = 0; box < front_shapes[feature->filter].boxes; box++) {
    front_tap enters = front_box(feature, (front_filter)feature->filter, box);
    front_tap leaves = {enters.age + feature->width, enters.channel, (int8_t)-enters.weight};
    // Where two boxes touch, one tap serves both.
    if (feature->width == feature->lag && count && taps[count - 1].age == enters.age)
      enters.weight = (int8_t)(enters.weight + taps[--count].weight);
    if (enters.weight) taps[count++] = enters;
    if (leaves.weight) taps[count++] = leaves;
  }
  return count;
}

static int64_t front_pooled(front_pool pool, int64_t total, int32_t output, int32_t before,
                            bool first) {
  switch (pool) {
  case FRONT_TOTAL: return total + output;
  case FRONT_STRENGTH: return total + (output < 0 ? -output : output);
  case FRONT_LOWEST: return first || output < total ? output : total;
  case FRONT_HIGHEST: return first || output > total ? output : total;
  case FRONT_NEGATIVES: return total + (output < 0);
  case FRONT_CROSSINGS: return total + (!first && (output < 0) != (before < 0));
  case FRONT_ZEROS: return total + (output == 0);
  case FRONT_POOLS: break;
  }
  return total;
}

RUNTIME_API int16_t front_value(const front_feature *feature, const int16_t *window,
                                size_t channel_count) {
  front_tap taps[FRONT_TAPS_MAX];
  int tap_count = front_taps(feature, taps);
  const int16_t *part = window + feature->from * channel_count;
  int32_t first = front_span(feature) - 1, output = 0;
  int64_t total = 0;
  for (int32_t now = 0; now < (int32_t)feature->to - feature->from; now++) {
    int32_t before = output;
    for (const front_tap *tap = taps; tap < taps + tap_count; tap++)
      if (now >= tap->age)
        output += (int32_t)tap->weight * part[(now - tap->age) * channel_count + tap->channel];
    if (now >= first)
      total = front_pooled((front_pool)feature->pool, total, output, before, now == first);
  }
  // A bit at a time, since a small processor would call a library for a longer shift.
  for (int bit = 0; bit < feature->shift; bit++) total >>= 1;
  return front_saturate(total);
}

// *held is negative while the samples between two windows go by.
RUNTIME_API bool front_push(const front_program *program, int16_t *memory, int32_t *held,
                            const int16_t *sample, int16_t *row) {
  size_t channels = program->channel_count;
  if (*held >= 0)
    for (size_t c = 0; c < channels; c++) memory[*held * channels + c] = sample[c];
  if (++*held < program->window) return false;

  int16_t base = 0;
  for (size_t f = 0; f < program->feature_count; f++) {
    const front_feature *feature = &program->features[f];
    row[f] = front_column(feature, front_value(feature, memory, channels), &base);
  }
  *held -= program->hop;
  for (int32_t i = 0; i < *held * (int32_t)channels; i++)
    memory[i] = memory[i + program->hop * channels];
  return true;
}
