// The samples of a training window, as they are and as another recording might have them.
#include <math.h>
#include <sys/param.h>

#include "support/rows.h"
#include "train/front/windows.h"

enum { MOST_ECHOES = 63 };

// Each window is changed by an amount of its own, and a fifth of them not at all, so that fine
// differences between the classes still show.
static const double LEAST_AMOUNT = -0.45, MOST_AMOUNT = 1.8;
// Deviations, for an amount of 1.
static const double GAIN_DEVIATION = 0.1;
static const double TONE_DEVIATION = 0.25;        // of the gain at each frequency
static const double LEVEL_DEVIATION = 0.08;       // of the channel's range in the window
static const double EVENT_LEVEL_DEVIATION = 0.02; // less, since its levels are its shape
static const double COUNT_DEVIATION = 0.7;

static float sample_at(const window_set *set, ptrdiff_t row, size_t channel) {
  double value = rows_value(&set->samples->rows, (size_t)row, channel);
  return front_sample(&set->front->channels[channel], value);
}

static float mean_of(const float *samples, size_t count) {
  double sum = 0;
  for (size_t t = 0; t < count; t++) sum += samples[t];
  return (float)(sum / (double)count);
}

void samples_read(const window_set *set, const training_window *window, size_t channel,
                  float *out) {
  ptrdiff_t first = (ptrdiff_t)window->recording.first, last = (ptrdiff_t)window->recording.end - 1;
  ptrdiff_t count = (ptrdiff_t)set->front->window;
  for (ptrdiff_t t = 0; t < count; t++) {
    ptrdiff_t row = window->start + t;
    if (window->beyond == BEYOND_MIRRORED && row < first) row = 2 * first - row;
    if (window->beyond == BEYOND_MIRRORED && row > last) row = 2 * last - row;
    out[t] = sample_at(set, MIN(MAX(row, first), last), channel);
  }
  if (window->beyond != BEYOND_MEAN) return;
  ptrdiff_t from = MAX(first - window->start, 0), to = MIN(last + 1 - window->start, count);
  float mean = mean_of(out + from, (size_t)(to - from));
  for (ptrdiff_t t = 0; t < count; t++)
    if (t < from || t >= to) out[t] = mean;
}

// Nearly normal, with a deviation of 1.
static double deviate(random_source *random) {
  return 2 * (random_unit(random) + random_unit(random) + random_unit(random) - 1.5);
}

static float range_of(const float *samples, size_t count) {
  float least = samples[0], most = samples[0];
  for (size_t t = 1; t < count; t++) {
    least = MIN(least, samples[t]);
    most = MAX(most, samples[t]);
  }
  return most - least;
}

// Another mounting or load makes a signal stronger or weaker, at some frequencies more than at
// others, and moves its level. Without this, a few recordings would be told apart by accidents of
// theirs. Faint echoes, as much before as after, change the tone and delay nothing.
void samples_vary(const window_set *set, const training_window *window, size_t channel,
                  uint64_t seed, float *samples) {
  random_source shared = {seed}, own = {seed + 1 + channel};
  double amount = fmax(LEAST_AMOUNT + random_unit(&shared) * (MOST_AMOUNT - LEAST_AMOUNT), 0);
  size_t count = set->front->window, echoes = MIN(count / 4, MOST_ECHOES);
  float mean = mean_of(samples, count), *swing = samples + count + echoes;
  for (size_t t = 0; t < count; t++) swing[t] = samples[t] - mean;
  for (size_t t = 1; t <= echoes; t++) {
    *(swing - t) = swing[t];
    swing[count - 1 + t] = swing[count - 1 - t];
  }
  double level_deviation = window->event ? EVENT_LEVEL_DEVIATION : LEVEL_DEVIATION;
  float level = (float)(amount * level_deviation * deviate(&own)) * range_of(samples, count);
  float gain = (float)(amount * GAIN_DEVIATION * deviate(&shared));
  for (size_t t = 0; t < count; t++) samples[t] += level + gain * swing[t];
  for (size_t lag = 1; lag <= echoes; lag++) {
    float echo = (float)(amount * TONE_DEVIATION * deviate(&shared) / sqrt(2 * (double)echoes));
    const float *before = swing - lag, *after = swing + lag;
    for (size_t t = 0; t < count; t++) samples[t] += echo * (before[t] + after[t]);
  }
}

double samples_vary_count(double count, random_source *random) {
  return fmax(round(count + COUNT_DEVIATION * deviate(random)), 0);
}
