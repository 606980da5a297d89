// The features that training picks from.
#include <sys/param.h>

#include "support/error.h"
#include "support/grow.h"
#include "train/front/windows.h"

enum {
  PARTNERS = 3, // a channel is paired with this many before it, which covers one sensor's axes
  OCTAVE_BANDS = 4
};

typedef struct {
  front_feature *features;
  size_t count, room, window;
  bool failed;
} bank;

// A filter needs places to be pooled over, so it may cover three quarters of its part.
static void add(bank *self, front_feature feature, front_pool pool) {
  feature.pool = (uint8_t)pool;
  if (front_span(&feature) > MAX(3 * (feature.to - feature.from) / 4, 1)) return;
  if (GROW(self->features, self->room, self->count + 1)) self->features[self->count++] = feature;
  else self->failed = true;
}

static front_feature filter_of(const bank *self, front_filter filter, size_t channel, size_t width,
                               size_t lag) {
  return (front_feature){.filter = (uint8_t)filter,
                         .channel = (uint8_t)channel,
                         .width = (uint8_t)MIN(width, FRONT_WIDTH_MAX),
                         .lag = (uint16_t)lag,
                         .to = (uint16_t)self->window};
}

// Where the signal lies: in each half, quarter and eighth of the window, and at its extremes.
static void add_levels(bank *self, size_t channel) {
  for (size_t parts = 1; parts <= MIN(8, self->window); parts *= 2)
    for (size_t part = 0; part < parts; part++) {
      front_feature level = filter_of(self, FRONT_LEVEL, channel, 1, 0);
      level.from = (uint16_t)(part * self->window / parts);
      level.to = (uint16_t)((part + 1) * self->window / parts);
      add(self, level, FRONT_TOTAL);
    }
  for (size_t width = 1; width <= 16; width *= 4) {
    add(self, filter_of(self, FRONT_LEVEL, channel, width, 0), FRONT_LOWEST);
    add(self, filter_of(self, FRONT_LEVEL, channel, width, 0), FRONT_HIGHEST);
  }
}

// The shape of the signal in each octave: its peaks, and whether it rises faster than it falls.
static void add_octaves(bank *self, size_t channel) {
  for (size_t lag = 1; lag <= self->window / 2; lag *= 2)
    for (front_filter filter = FRONT_SLOPE; filter <= FRONT_CURVE; filter++) {
      front_feature octave = filter_of(self, filter, channel, lag, lag);
      add(self, octave, FRONT_LOWEST);
      add(self, octave, FRONT_HIGHEST);
      add(self, octave, FRONT_NEGATIVES);
    }
}

// Every whole number up to 8, and then four in each octave.
static size_t next_lag(size_t lag) {
  size_t step = 1;
  while (lag >= 8 * step) step *= 2;
  return lag + step;
}

// Each filter passes a band of frequencies. Its strength says how much lies there, and its
// crossings say where in the band, however strong the signal is.
static void add_broad_bands(bank *self, size_t channel) {
  for (size_t lag = 1; lag <= self->window / 4; lag = next_lag(lag)) {
    const size_t widths[] = {1, MIN(2 * lag / 3, FRONT_WIDTH_MAX), MIN(lag, FRONT_WIDTH_MAX)};
    for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
      if (w && widths[w] <= MAX(widths[w - 1], 1)) continue;
      for (front_filter filter = FRONT_SLOPE; filter <= FRONT_STEP; filter++) {
        front_feature band = filter_of(self, filter, channel, widths[w], lag);
        if (filter != FRONT_SLOPE || lag > 1) add(self, band, FRONT_STRENGTH); // else the base
        add(self, band, FRONT_CROSSINGS);
      }
    }
  }
}

// A weak band would be lost beside a strong one in the filters above. The lowest narrow bands make
// up an octave, so they alone are repeated at longer lags.
static void add_narrow_bands(bank *self, size_t channel) {
  for (size_t lag = 1; lag <= FRONT_BAND_WIDTH_MAX; lag *= 2) {
    front_filter end = lag == 1 ? FRONT_FILTERS : FRONT_BAND + OCTAVE_BANDS;
    for (front_filter filter = FRONT_BAND; filter < end; filter++)
      add(self, filter_of(self, filter, channel, lag, lag), FRONT_STRENGTH);
  }
}

// Whether two channels move together or against each other.
static void add_couple(bank *self, size_t channel, size_t other) {
  for (size_t lag = 2; lag <= self->window / 2; lag *= 4)
    for (front_filter filter = FRONT_TOGETHER; filter <= FRONT_APART; filter++) {
      front_feature couple = filter_of(self, filter, channel, lag, lag);
      couple.other = (uint8_t)other;
      add(self, couple, FRONT_STRENGTH);
    }
}

dendra_status bank_list(const model_front *front, front_feature **out, size_t *count,
                        dendra_error *err) {
  bank self = {.window = front->window};
  for (size_t c = 0; c < front->channel_count; c++)
    add(&self, filter_of(&self, FRONT_SLOPE, c, 1, 1), FRONT_STRENGTH);
  for (size_t c = 0; c < front->channel_count; c++) {
    add_levels(&self, c);
    add_octaves(&self, c);
    add_broad_bands(&self, c);
    add_narrow_bands(&self, c);
    for (size_t earlier = c - MIN(c, PARTNERS); earlier < c; earlier++)
      add_couple(&self, earlier, c);
  }
  if (self.failed) free(self.features);
  *out = self.failed ? NULL : self.features;
  *count = self.count;
  return self.failed ? fail_memory(err) : DENDRA_OK;
}
