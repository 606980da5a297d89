// The front end: it turns each window of a sensor's samples into a row of 16-bit values.
//
// A filter adds up a few boxes, each the sum of `width` successive samples, that lie `lag` apart.
// A feature pools the filter's output over all the places at which it lies wholly within a part of
// the window, shifts the total right, rounding down, and saturates it. Nothing else overflows.
// A relative feature is then compared with its base: the nearest earlier one that is not relative.
#pragma once

#include "runtime.h"

enum {
  FRONT_BOXES_MAX = 16,
  FRONT_TAPS_MAX = 2 * FRONT_BOXES_MAX,
  // These keep a filter's output within 26 bits.
  FRONT_WIDTH_MAX = 128,
  FRONT_BAND_WIDTH_MAX = 32,
  FRONT_SHIFT_MAX = 31,
  FRONT_RELATIVE_BITS = 13
};

typedef enum {
  FRONT_LEVEL,
  FRONT_SLOPE,
  FRONT_CURVE,
  FRONT_JERK,
  FRONT_WAVE,
  FRONT_STEP,
  FRONT_TOGETHER, // the slopes of two channels, added
  FRONT_APART,    // and subtracted
  FRONT_BAND,     // the first of 12 narrow bands, around 4, 5 and so on to 15 cycles in 32 lags
  FRONT_FILTERS = FRONT_BAND + 12
} front_filter;

typedef enum {
  FRONT_TOTAL,
  FRONT_STRENGTH, // the sum of absolute values
  FRONT_LOWEST,
  FRONT_HIGHEST,
  FRONT_NEGATIVES, // how many outputs are below 0
  FRONT_CROSSINGS, // how often that changes
  FRONT_ZEROS,
  FRONT_POOLS
} front_pool;

// A filter's boxes, the newest first. Those after the first `own` begin again on the other channel.
typedef struct {
  uint8_t boxes, own;
  int8_t weights[FRONT_BOXES_MAX];
} front_shape;

// A band is a tapered sine wave, rounded so that it passes at most a ninth of what lies four bands
// away or more. The sizes of its weights add up to 32 or less, and no tap weighs more than 6.
static const front_shape front_shapes[FRONT_FILTERS] = {
    {1, 1, {1}},
    {2, 2, {1, -1}},
    {3, 3, {1, -2, 1}},
    {4, 4, {1, -3, 3, -1}},
    {4, 4, {1, -1, 1, -1}},
    {4, 4, {1, 1, -1, -1}},
    {4, 2, {1, -1, 1, -1}},
    {4, 2, {1, -1, -1, 1}},
    {14, 14, {1, 2, 1, -1, -4, -5, -2, 2, 5, 4, 1, -1, -2, -1}},
    {12, 12, {1, 2, 1, -2, -4, -2, 2, 4, 2, -1, -2, -1}},
    {16, 16, {1, 2, 0, -3, -3, 1, 4, 2, -2, -4, -1, 3, 3, 0, -2, -1}},
    {12, 12, {1, 0, -3, -1, 4, 3, -3, -4, 1, 3, 0, -1}},
    {14, 14, {1, -1, -2, 2, 3, -3, -3, 3, 3, -3, -2, 2, 1, -1}},
    {16, 16, {1, -1, -1, 3, 0, -4, 2, 3, -3, -2, 4, 0, -3, 1, 1, -1}},
    {12, 12, {1, -1, -1, 3, -1, -3, 3, 1, -3, 1, 1, -1}},
    {16, 16, {1, -2, 1, 1, -3, 3, 0, -3, 3, 0, -3, 3, -1, -1, 2, -1}},
    {12, 12, {1, -2, 2, -1, -1, 3, -3, 1, 1, -2, 2, -1}},
    {16, 16, {1, -2, 3, -3, 2, 0, -2, 3, -3, 2, 0, -2, 3, -3, 2, -1}},
    {16, 16, {1, -1, 1, 0, -1, 2, -3, 3, -3, 3, -2, 1, 0, -1, 1, -1}},
    {14, 14, {1, -1, 2, -3, 3, -3, 3, -3, 3, -3, 3, -2, 1, -1}}};

typedef struct {
  uint8_t filter, pool; // a front_filter and a front_pool
  uint8_t channel, other;
  uint8_t width, shift;
  uint16_t lag;
  uint16_t from, to; // the part of the window: its first sample, and the one after its last
  bool relative;
} front_feature;

typedef struct {
  const front_feature *features;
  uint16_t feature_count, channel_count;
  uint16_t window, hop; // in samples; a sample has one value a channel
} front_program;

// From one sample to the next, a filter's output changes by the sum of its taps.
typedef struct {
  int32_t age; // of the sample that it reads; 0 is the newest
  uint8_t channel;
  int8_t weight;
} front_tap;

// The samples that a filter covers.
static inline int32_t front_span(const front_feature *feature) {
  return (int32_t)(front_shapes[feature->filter].own - 1) * feature->lag + feature->width;
}

// Where a box's newest sample lies, and the box's weight.
static inline front_tap front_box(const front_feature *feature, front_filter filter, int box) {
  const front_shape *shape = &front_shapes[filter];
  bool own = box < shape->own;
  front_tap tap = {(int32_t)(own ? box : box - shape->own) * feature->lag,
                   own ? feature->channel : feature->other, shape->weights[box]};
  return tap;
}

static inline int16_t front_saturate(int64_t value) {
  return (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
}

// The value's share of itself plus the base, which stays the same when a signal grows stronger.
// Negative numbers count as 0. It is long division, since a small processor has no divider.
static inline int16_t front_relative(int16_t value, int16_t base) {
  int32_t rest = value < 0 ? 0 : value, whole = rest + (base < 0 ? 0 : base), share = 0;
  for (int bit = 0; bit < FRONT_RELATIVE_BITS; bit++) {
    bool goes = 2 * rest >= whole;
    rest = 2 * rest - (goes ? whole : 0);
    share = 2 * share + goes;
  }
  return (int16_t)share;
}

// A row's next column, from its feature's value. *base goes on from one column to the next.
static inline int16_t front_column(const front_feature *feature, int16_t value, int16_t *base) {
  if (feature->relative) return front_relative(value, *base);
  return *base = value;
}

// Writes from 2 to FRONT_TAPS_MAX taps, and returns how many.
RUNTIME_API int front_taps(const front_feature *feature, front_tap *taps);
// One feature of a window, whose samples lie one after another, before it is made relative.
RUNTIME_API int16_t front_value(const front_feature *feature, const int16_t *window,
                                size_t channel_count);
// Takes one sample. If that completes a window, it writes the window's row and returns true.
// `memory` has room for a window. *held counts the samples in it, and is 0 as a recording begins.
RUNTIME_API bool front_push(const front_program *program, int16_t *memory, int32_t *held,
                            const int16_t *sample, int16_t *row);
