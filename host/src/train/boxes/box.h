// Closed boxes of codes. A box is `stride` lower bounds and then `stride` upper bounds, padded with
// zeros to whole vectors. A row is a box whose bounds are equal.
#pragma once

#include <simde/x86/sse2.h>
#include <string.h>

#include "dendra.h"

enum { BOX_VECTOR = 16 };

typedef struct {
  size_t features, stride;
} box_shape;

typedef struct {
  box_shape shape;
  size_t count;
  uint8_t *bounds;
  uint32_t *labels;
  uint32_t *weights;   // how many distinct rows each box holds; 0 once it has merged into another
  uint8_t *clearances; // for merging: the least distance from one of its rows to a foreign row
} box_set;

// The boxes are all zero.
dendra_status box_set_create(box_shape shape, size_t count, box_set *out, dendra_error *err);
// A new set of these boxes, in this order.
dendra_status box_set_select(const box_set *set, const uint32_t *order, size_t count, box_set *out,
                             dendra_error *err);
dendra_status box_set_copy(const box_set *set, box_set *out, dendra_error *err);
void box_set_free(box_set *set);

static inline size_t box_bytes(box_shape shape) { return 2 * shape.stride; }

static inline uint8_t *box_at(const box_set *set, size_t index) {
  return set->bounds + index * box_bytes(set->shape);
}

static inline void box_copy(box_shape shape, uint8_t *to, const uint8_t *from) {
  memcpy(to, from, box_bytes(shape));
}

// Where a face meets the one across a gap. The lower box takes the middle code, if there is one.
static inline uint8_t midway_above(int hi, int gap) { return (uint8_t)(hi + gap / 2); }
static inline uint8_t midway_below(int lo, int gap) { return (uint8_t)(lo - (gap - 1) / 2); }

// Shuts a row out of a box that holds `core`, midway across the widest gap between row and core.
void box_keep_out(box_shape shape, const uint8_t *core, const uint8_t *row, uint8_t *box);

// On one feature, how far b lies above a (positive) or below it (negative).
static inline int box_offset(box_shape shape, const uint8_t *a, const uint8_t *b, size_t feature) {
  int above = b[feature] - a[shape.stride + feature],
      below = b[shape.stride + feature] - a[feature];
  return above > 0 ? above : below < 0 ? below : 0;
}

static inline simde__m128i box_load(const uint8_t *bounds) { return simde_mm_loadu_si128(bounds); }

static inline simde__m128i box_gaps(box_shape shape, const uint8_t *a, const uint8_t *b, size_t f) {
  return simde_mm_or_si128(simde_mm_subs_epu8(box_load(a + f), box_load(b + shape.stride + f)),
                           simde_mm_subs_epu8(box_load(b + f), box_load(a + shape.stride + f)));
}

// A bit for each feature of one vector on which the boxes do not overlap.
static inline unsigned box_apart(box_shape shape, const uint8_t *a, const uint8_t *b, size_t f) {
  simde__m128i overlaps = simde_mm_cmpeq_epi8(box_gaps(shape, a, b, f), simde_mm_setzero_si128());
  return UINT16_MAX ^ (unsigned)simde_mm_movemask_epi8(overlaps);
}

// Whether the boxes overlap on all features, or with `all_but_one`, on all but one.
static inline bool box_meets(box_shape shape, const uint8_t *a, const uint8_t *b,
                             bool all_but_one) {
  for (size_t f = 0; f < shape.stride; f += BOX_VECTOR) {
    unsigned apart = box_apart(shape, a, b, f);
    if (!apart) continue;
    if (!all_but_one || apart & (apart - 1)) return false;
    all_but_one = false;
  }
  return true;
}

// The widest gap on any feature; 0 when the boxes overlap.
static inline int box_distance(box_shape shape, const uint8_t *a, const uint8_t *b) {
  simde__m128i widest = simde_mm_setzero_si128();
  for (size_t f = 0; f < shape.stride; f += BOX_VECTOR)
    widest = simde_mm_max_epu8(widest, box_gaps(shape, a, b, f));
  widest = simde_mm_max_epu8(widest, simde_mm_srli_si128(widest, 8));
  widest = simde_mm_max_epu8(widest, simde_mm_srli_si128(widest, 4));
  widest = simde_mm_max_epu8(widest, simde_mm_srli_si128(widest, 2));
  widest = simde_mm_max_epu8(widest, simde_mm_srli_si128(widest, 1));
  return (uint8_t)simde_mm_cvtsi128_si32(widest);
}

// The sum of the distances between like faces.
static inline uint32_t box_difference(box_shape shape, const uint8_t *a, const uint8_t *b) {
  simde__m128i sums = simde_mm_setzero_si128();
  for (size_t i = 0; i < box_bytes(shape); i += BOX_VECTOR)
    sums = simde_mm_add_epi64(sums, simde_mm_sad_epu8(box_load(a + i), box_load(b + i)));
  return (uint32_t)simde_mm_cvtsi128_si32(simde_mm_add_epi64(sums, simde_mm_srli_si128(sums, 8)));
}

// Grows the box until it holds the other.
static inline void box_enclose(box_shape shape, uint8_t *box, const uint8_t *other) {
  for (size_t lo = 0, hi = shape.stride; lo < shape.stride; lo += BOX_VECTOR, hi += BOX_VECTOR) {
    simde_mm_storeu_si128(box + lo, simde_mm_min_epu8(box_load(box + lo), box_load(other + lo)));
    simde_mm_storeu_si128(box + hi, simde_mm_max_epu8(box_load(box + hi), box_load(other + hi)));
  }
}

// Shrinks the box until it lies in the other.
static inline void box_clip(box_shape shape, uint8_t *box, const uint8_t *other) {
  for (size_t lo = 0, hi = shape.stride; lo < shape.stride; lo += BOX_VECTOR, hi += BOX_VECTOR) {
    simde_mm_storeu_si128(box + lo, simde_mm_max_epu8(box_load(box + lo), box_load(other + lo)));
    simde_mm_storeu_si128(box + hi, simde_mm_min_epu8(box_load(box + hi), box_load(other + hi)));
  }
}

// Writes the box with each face moved outward by 0 to 255 codes, as far as the codes go.
static inline void box_widen(box_shape shape, uint8_t *out, const uint8_t *box, int by) {
  simde__m128i step = simde_mm_set1_epi8((int8_t)by);
  for (size_t lo = 0, hi = shape.stride; lo < shape.stride; lo += BOX_VECTOR, hi += BOX_VECTOR) {
    simde_mm_storeu_si128(out + lo, simde_mm_subs_epu8(box_load(box + lo), step));
    simde_mm_storeu_si128(out + hi, simde_mm_adds_epu8(box_load(box + hi), step));
  }
}
