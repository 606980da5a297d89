#include "support/random_front.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/param.h>

static front_feature random_feature(random_source *random, size_t channels, size_t window) {
  for (;;) {
    front_feature feature = {.to = (uint16_t)window};
    feature.filter =
        (uint8_t)random_below(random, random_below(random, 2) ? FRONT_BAND : FRONT_FILTERS);
    feature.pool = (uint8_t)random_below(random, FRONT_POOLS);
    feature.channel = (uint8_t)random_below(random, channels);
    if (front_has_other(&feature)) feature.other = (uint8_t)random_below(random, channels);
    feature.width = (uint8_t)(1 + random_below(random, random_below(random, 2) ? 3 : window));
    if (!random_below(random, 8)) feature.width = (uint8_t)front_most_width(&feature);
    feature.lag = (uint16_t)random_below(random, MIN(window, 2 * FRONT_WIDTH_MAX));
    if (random_below(random, 2))
      feature.lag = random_below(random, 2) ? feature.width : feature.lag % 3;
    if (feature.pool <= FRONT_HIGHEST || !random_below(random, 4))
      feature.shift = (uint8_t)random_below(random, random_below(random, 8) ? 14 : 32);
    if (!random_below(random, 3)) feature.from = (uint16_t)random_below(random, window);
    if (!random_below(random, 3)) feature.to = (uint16_t)(1 + random_below(random, window));
    if (feature.width && feature.width <= front_most_width(&feature) &&
        feature.from + front_span(&feature) <= feature.to)
      return feature;
  }
}

void random_front(random_source *random, dendra_model *model, size_t channels, size_t window) {
  REQUIRE_OK(front_create(channels, model->column_count, &model->front, &err));
  model_front *front = model->front;
  front->window = window;
  front->hop = 1 + random_below(random, MIN(2 * window, DENDRA_MAX_WINDOW));
  for (size_t c = 0; c < channels; c++)
    cr_assert(asprintf(&front->channels[c].name, "channel %zu", c) > 0);
  for (size_t f = 0; f < front->feature_count; f++) {
    front->features[f] = random_feature(random, channels, window);
    front->features[f].relative = f && !random_below(random, 3);
  }
  REQUIRE_OK(model_finish(model, &err));
}

static int16_t signal_at(random_source *random, unsigned kind, size_t period, size_t t) {
  switch (kind) {
  case 0: return (int16_t)random_bits(random);
  case 1: return (int16_t)((int)random_below(random, 3) - 1);
  case 2: return (int16_t)(900 * sin((double)t / (double)period) + random_below(random, 9));
  case 3: return t / period % 2 ? INT16_MAX : INT16_MIN;
  default: return period % 2 ? INT16_MIN : (int16_t)period;
  }
}

int16_t *random_signal(random_source *random, size_t channels, size_t count) {
  int16_t *samples = calloc(count + 1, channels * sizeof *samples);
  for (size_t c = 0; c < channels; c++)
    for (size_t t = 0; t < count;) {
      unsigned kind = random_below(random, 5);
      size_t period = 1 + random_below(random, 200), end = t + 1 + random_below(random, count);
      for (; t < MIN(end, count); t++)
        samples[t * channels + c] = signal_at(random, kind, period, t);
    }
  return samples;
}

int16_t *front_rows(const model_front *front, const int16_t *samples, size_t count, size_t *rows) {
  front_program program = front_as_program(front);
  int16_t *memory = calloc(front->window, front->channel_count * sizeof *memory);
  int16_t *values = calloc(count / front->hop + 1, front->feature_count * sizeof *values);
  int32_t held = 0;
  *rows = 0;
  for (size_t t = 0; t < count; t++)
    *rows += front_push(&program, memory, &held, samples + t * front->channel_count,
                        values + *rows * front->feature_count);
  free(memory);
  return values;
}
