#include "model/front_simd.h"

#include <simde/x86/avx2.h>
#include <string.h>
#include <sys/param.h>

#include "support/rows.h"

// A lane's sum cannot overflow within a run, since a filter's output fits 26 bits.
enum { LANES = 8, RUN = 32 * LANES };

typedef int32_t lanes __attribute__((vector_size(32)));
typedef uint32_t wrapping_lanes __attribute__((vector_size(32)));

// Each box is the difference of two running sums. They point at the filter's first place. A band
// has many boxes that mostly touch, so it has a weight and a running sum for each tap instead.
typedef struct {
  const uint32_t *newer[FRONT_BOXES_MAX], *older[FRONT_BOXES_MAX];
  const uint32_t *tap_sums[FRONT_TAPS_MAX];
  uint32_t tap_weights[FRONT_TAPS_MAX];
  int tap_count;
} box_ends;

typedef struct {
  lanes pooled;
  unsigned last_sign, count; // for crossings
} pool_state;

SIMD_INLINE wrapping_lanes load(const uint32_t *sums) {
  wrapping_lanes loaded;
  memcpy(&loaded, sums, sizeof loaded);
  return loaded;
}

SIMD_INLINE lanes outputs_at(const box_ends *ends, front_filter filter, int32_t place) {
  wrapping_lanes sum = {0};
  if (filter == FRONT_BAND) {
    for (int tap = 0; tap < ends->tap_count; tap++)
      sum += ends->tap_weights[tap] * load(ends->tap_sums[tap] + place);
    return (lanes)sum;
  }
#pragma GCC unroll 4
  for (int box = 0; box < front_shapes[filter].boxes; box++)
    sum += (uint32_t)front_shapes[filter].weights[box] *
           (load(ends->newer[box] + place) - load(ends->older[box] + place));
  return (lanes)sum;
}

SIMD_INLINE unsigned signs(lanes values) {
  return (unsigned)simde_mm256_movemask_ps((simde__m256)values);
}

// `inside` is all ones in the lanes that count.
SIMD_INLINE void pool_lanes(pool_state *state, front_pool pool, lanes outputs, lanes inside) {
  simde__m256i so_far = (simde__m256i)state->pooled;
  simde__m256i rival = (simde__m256i)((outputs & inside) | (state->pooled & ~inside));
  switch (pool) {
  case FRONT_TOTAL: state->pooled += outputs & inside; break;
  case FRONT_STRENGTH:
    state->pooled += (lanes)simde_mm256_abs_epi32((simde__m256i)outputs) & inside;
    break;
  case FRONT_LOWEST: state->pooled = (lanes)simde_mm256_min_epi32(so_far, rival); break;
  case FRONT_HIGHEST: state->pooled = (lanes)simde_mm256_max_epi32(so_far, rival); break;
  case FRONT_NEGATIVES: state->pooled -= outputs >> 31 & inside; break;
  case FRONT_ZEROS: state->pooled -= (outputs == 0) & inside; break;
  case FRONT_CROSSINGS: {
    unsigned now = signs(outputs), changes = now ^ (now << 1 | state->last_sign);
    state->count += (unsigned)__builtin_popcount(changes & signs(inside));
    state->last_sign = now >> (LANES - 1);
    break;
  }
  case FRONT_POOLS: break;
  }
}

SIMD_INLINE int64_t join_lanes(front_pool pool, lanes pooled) {
  int64_t sum = 0;
  int32_t lowest = INT32_MAX, highest = INT32_MIN;
#pragma GCC unroll 1
  for (int lane = 0; lane < LANES; lane++) {
    sum += pooled[lane];
    lowest = MIN(lowest, pooled[lane]);
    highest = MAX(highest, pooled[lane]);
  }
  return pool == FRONT_LOWEST ? lowest : pool == FRONT_HIGHEST ? highest : sum;
}

SIMD_INLINE int64_t pool_places(const box_ends *ends, front_filter filter, front_pool pool,
                                int32_t places) {
  const lanes numbers = {0, 1, 2, 3, 4, 5, 6, 7}, none = {0};
  bool extreme = pool == FRONT_LOWEST || pool == FRONT_HIGHEST;
  int32_t first = outputs_at(ends, filter, 0)[0], place = 0;
  pool_state state = {.pooled = none + (extreme ? first : 0), .last_sign = first < 0};
  int64_t total = 0;
  for (;;) {
    for (int32_t end = MIN(places, place + RUN); place + LANES <= end; place += LANES)
      pool_lanes(&state, pool, outputs_at(ends, filter, place), ~none);
    if (place + LANES > places) break;
    if (extreme) continue;
    total += join_lanes(pool, state.pooled);
    state.pooled = none;
  }
  if (place < places)
    pool_lanes(&state, pool, outputs_at(ends, filter, place), numbers < places - place);
  return pool == FRONT_CROSSINGS ? state.count : total + join_lanes(pool, state.pooled);
}

SIMD_INLINE void place_boxes(const front_feature *feature, front_filter filter, front_sums sums,
                             box_ends *ends) {
#pragma GCC unroll 4
  for (int box = 0; box < front_shapes[filter].boxes; box++) {
    front_tap tap = front_box(feature, filter, box);
    ends->newer[box] = sums.first + tap.channel * sums.stride - tap.age;
    ends->older[box] = ends->newer[box] - feature->width;
  }
}

SIMD_INLINE void place_taps(const front_feature *feature, front_sums sums, box_ends *ends) {
  front_tap taps[FRONT_TAPS_MAX];
  ends->tap_count = front_taps(feature, taps);
  for (int i = 0; i < ends->tap_count; i++) {
    ends->tap_sums[i] = sums.first + taps[i].channel * sums.stride - taps[i].age;
    ends->tap_weights[i] = (uint32_t)taps[i].weight;
  }
}

// Each pair of a short filter and a pool gets a loop of its own, with the weights as constants.
SIMD_INLINE int64_t filter_total(const front_feature *feature, front_filter filter,
                                 front_sums sums) {
  int32_t first_end = feature->from + front_span(feature), places = feature->to - first_end + 1;
  box_ends ends;
  sums.first += first_end;
  if (filter == FRONT_BAND) place_taps(feature, sums, &ends);
  else place_boxes(feature, filter, sums, &ends);
  switch ((front_pool)feature->pool) {
  case FRONT_TOTAL: return pool_places(&ends, filter, FRONT_TOTAL, places);
  case FRONT_STRENGTH: return pool_places(&ends, filter, FRONT_STRENGTH, places);
  case FRONT_LOWEST: return pool_places(&ends, filter, FRONT_LOWEST, places);
  case FRONT_HIGHEST: return pool_places(&ends, filter, FRONT_HIGHEST, places);
  case FRONT_NEGATIVES: return pool_places(&ends, filter, FRONT_NEGATIVES, places);
  case FRONT_CROSSINGS: return pool_places(&ends, filter, FRONT_CROSSINGS, places);
  case FRONT_ZEROS: return pool_places(&ends, filter, FRONT_ZEROS, places);
  case FRONT_POOLS: break;
  }
  return 0;
}

SIMD_INLINE int64_t feature_total(const front_feature *feature, front_sums sums) {
  switch ((front_filter)feature->filter) {
  case FRONT_LEVEL: return filter_total(feature, FRONT_LEVEL, sums);
  case FRONT_SLOPE: return filter_total(feature, FRONT_SLOPE, sums);
  case FRONT_CURVE: return filter_total(feature, FRONT_CURVE, sums);
  case FRONT_JERK: return filter_total(feature, FRONT_JERK, sums);
  case FRONT_WAVE: return filter_total(feature, FRONT_WAVE, sums);
  case FRONT_STEP: return filter_total(feature, FRONT_STEP, sums);
  case FRONT_TOGETHER: return filter_total(feature, FRONT_TOGETHER, sums);
  case FRONT_APART: return filter_total(feature, FRONT_APART, sums);
  case FRONT_BAND:
  case FRONT_FILTERS: break;
  }
  return filter_total(feature, FRONT_BAND, sums);
}

void SIMD_NAME(front_totals)(const front_feature *features, size_t count, front_sums sums,
                             int64_t *totals) {
  for (size_t f = 0; f < count; f++) totals[f] = feature_total(&features[f], sums);
}

void SIMD_NAME(front_sum_rows)(const model_front *front, const dendra_rows *rows, front_sums sums,
                               uint64_t position, uint64_t *gap_ends) {
  const dendra_rows samples = *rows;
  for (size_t c = 0; c < front->channel_count; c++) {
    const front_channel channel = front->channels[c];
    uint32_t *entries = sums.first + c * sums.stride, sum = entries[0];
    for (size_t row = 0; row < samples.count; row++) {
      double value = rows_value(&samples, row, c);
      if (isnan(value)) gap_ends[c] = position + row + 1;
      else sum += (uint32_t)front_sample(&channel, value);
      entries[row + 1] = sum;
    }
  }
}
