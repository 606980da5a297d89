// Brings samples in any units into 16-bit integers.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/rows.h"
#include "train/front/windows.h"

enum {
  SURVEYED = 1 << 14,
  STRAY_PARTS = 2000, // one value in this many, at either end, may be a spike
  REACH = 1 << 13     // of scaled values, which leaves room for the guard
};

typedef struct {
  double least, most; // but for spikes
  bool whole;
} channel_survey;

static channel_survey survey(const dendra_rows *rows, size_t channel, double *values) {
  channel_survey seen = {.whole = true};
  size_t count = 0, step = howmany(rows->count, SURVEYED) | 1;
  for (size_t row = 0, finite = 0; row < rows->count; row++) {
    double value = rows_value(rows, row, channel);
    if (!isfinite(value)) continue;
    seen.whole &= value == floor(value);
    if (finite++ % step == 0) values[count++] = value;
  }
  if (!count) return seen;
  qsort(values, count, sizeof *values, compare_doubles);
  size_t strays = count / STRAY_PARTS;
  if (values[strays] == values[count - 1 - strays]) strays = 0;
  seen.least = values[strays];
  seen.most = values[count - 1 - strays];
  return seen;
}

// The greatest of 1, 2, 5, 10, 20 and so on that is no more than the limit.
static double round_scale(double limit) {
  double power = pow(10, floor(log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

// Whole numbers stay as they are if they can, since a sensor then needs no arithmetic at all.
static void fit(channel_survey seen, front_channel *channel) {
  channel->span = (dendra_span){seen.least, seen.most};
  double half = seen.most / 2 - seen.least / 2, centre = seen.least + half;
  if (seen.whole && seen.least >= INT16_MIN && seen.most <= INT16_MAX) return;
  if (seen.whole && seen.least >= 0 && seen.most <= UINT16_MAX) {
    channel->offset = -INT16_MIN;
    return;
  }
  bool centred = fabs(centre) > 2 * half;
  double extent = centred ? half : fabs(centre) + half;
  double scale = round_scale(REACH / extent);
  if (isnormal(scale)) channel->scale = seen.whole ? fmin(scale, 1) : scale;
  if (centred) channel->offset = round(centre * channel->scale) / channel->scale;
  if (!isfinite(channel->offset)) channel->offset = centre;
}

dendra_status channels_fit(const dendra_table *samples, model_front *front, dendra_error *err) {
  double *values = calloc(SURVEYED, sizeof *values);
  bool allocated = values;
  for (size_t c = 0; allocated && c < front->channel_count; c++) {
    fit(survey(&samples->rows, c, values), &front->channels[c]);
    allocated = (front->channels[c].name = strdup(samples->columns[c].name)) != NULL;
  }
  free(values);
  return allocated ? DENDRA_OK : fail_memory(err);
}
