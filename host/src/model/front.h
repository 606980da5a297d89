// What a model of recordings has in front of its columns: column n is the front end's feature n.
#pragma once

#include <math.h>

#include "dendra.h"
#include "runtime/front.h"

// The front end takes the integer round((value - offset) * scale), saturated at 16 bits.
typedef struct {
  char *name;
  double scale, offset;
  dendra_span span; // of its ordinary training values; empty, with high < low, if unknown
} front_channel;

typedef struct model_front {
  front_channel *channels;
  front_feature *features;
  size_t channel_count, feature_count, window, hop;
} model_front;

extern const char *const front_filter_names[FRONT_FILTERS], *const front_pool_names[FRONT_POOLS];

// The value must be no NaN. The addend is just under a half, so that this rounds as round() does.
static inline int16_t front_sample(const front_channel *channel, double value) {
  double scaled = (value - channel->offset) * channel->scale;
  scaled = scaled > INT16_MIN ? scaled : INT16_MIN;
  scaled = scaled < INT16_MAX ? scaled : INT16_MAX;
  return (int16_t)(scaled + copysign(0x1.fffffffffffffp-2, scaled));
}

static inline bool front_has_other(const front_feature *feature) {
  return front_shapes[feature->filter].own < front_shapes[feature->filter].boxes;
}

static inline int front_most_width(const front_feature *feature) {
  return feature->filter < FRONT_BAND ? FRONT_WIDTH_MAX : FRONT_BAND_WIDTH_MAX;
}

// As front_column, from the feature's total.
static inline int16_t front_finish(const front_feature *feature, int64_t total, int16_t *base) {
  return front_column(feature, front_saturate(total >> feature->shift), base);
}

static inline front_program front_as_program(const model_front *front) {
  return (front_program){front->features, (uint16_t)front->feature_count,
                         (uint16_t)front->channel_count, (uint16_t)front->window,
                         (uint16_t)front->hop};
}

// Channels that have no name yet and leave their values as they are, and features of all zeros.
dendra_status front_create(size_t channel_count, size_t feature_count, model_front **out,
                           dendra_error *err);
void front_free(model_front *front);
// Passes a model that has no front end.
dendra_status front_check(const dendra_model *model, dendra_error *err);
// A feature in words, from malloc; NULL when memory runs out.
char *front_feature_name(const model_front *front, const front_feature *feature);
