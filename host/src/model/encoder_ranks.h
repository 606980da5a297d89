// For encoder_wide.c: finds the ranks of a run of one feature's values.
#pragma once

#include "model/encoder_keys.h"
#include "model/encoder_search.h"

enum { HAS_GROUPS = GROUPS_AT(SIMD_LEVEL), TREE_DEPTH = HAS_GROUPS ? TOP_DEPTH : DEPTH_MAX };

typedef union {
  ints vectors[RUN_VECTORS];
  int32_t each[RUN];
} run_ranks;

// A level that is too long for one pick is picked in parts, and the places' high bits choose.
SIMD_INLINE floats pick_level(const float *tree, int level, ints places) {
  int low_bits = MIN(level, (int)PICK_BITS);
  size_t count = (size_t)1 << (level - low_bits);
  floats parts[8];
  for (size_t i = 0; i < count; i++)
    parts[i] = pick_floats(tree + ((size_t)1 << level) + (i << low_bits), low_bits, places);
  for (int bit = low_bits; count /= 2; bit++)
    for (size_t i = 0; i < count; i++)
      parts[i] = choose(lanes_with_bit(places, bit), parts[2 * i + 1], parts[2 * i]);
  return parts[0];
}

// The rows whose double has the same key as the first cut that it did not pass, and so may reach
// it.
typedef uint64_t run_ties[(RUN + 63) / 64];

SIMD_INLINE void find_ties(const float *tree, int leaves, const run_keys *keys, const ints *places,
                           run_ties ties) {
  for (size_t v = 0, row = 0; v < RUN_VECTORS; v++, row += FLOAT_LANES)
    ties[row / 64] |=
        (uint64_t)lane_bits(equal(keys->vectors[v], pick_level(tree, leaves, places[v])))
        << row % 64;
}

SIMD_INLINE void descend(const feature_search *search, dendra_format format, const run_keys *keys,
                         run_ranks *ranks, run_ties ties) {
  bool exact = format == DENDRA_FLOATS;
  const float *tree = exact ? search->float_tree : search->double_tree;
  bool may_tie = !exact && (!search->grouped || search->crowded);
  int depth = search->depth;
  ints places[RUN_VECTORS];
#pragma GCC unroll 8
  for (size_t v = 0; v < RUN_VECTORS; v++) places[v] = (ints){0};
#pragma GCC unroll 9
  for (int level = 0; level <= TREE_DEPTH; level++) { // unrolled, so each level is a constant
    if (level == depth && may_tie) find_ties(tree, level, keys, places, ties);
    if (level >= depth || level == TREE_DEPTH) continue;
    for (size_t v = 0; v < RUN_VECTORS; v++) {
      floats key = keys->vectors[v], pivot = pick_level(tree, level, places[v]);
      places[v] =
          count_lanes(places[v] + places[v], exact ? at_least(key, pivot) : above(key, pivot));
    }
  }
  for (size_t v = 0; v < RUN_VECTORS; v++) ranks->vectors[v] = places[v];
}

// Gives -1 in eight lanes, in some order, for each cut of a group that the value reaches.
SIMD_INLINE simde__m256i group_reached(const feature_search *search, const dendra_rows *column,
                                       size_t row, float key, size_t first) {
  if (column->format == DENDRA_FLOATS)
    return simde_mm256_castps_si256(
        simde_mm256_cmp_ps(simde_mm256_set1_ps(key),
                           simde_mm256_load_ps(search->rounded_cuts + first), SIMDE_CMP_GE_OQ));
  simde__m256d value = simde_mm256_set1_pd(rows_value(column, MIN(row, column->count - 1), 0));
  simde__m256i halves[2];
  for (size_t i = 0; i < 2; i++)
    halves[i] = simde_mm256_castpd_si256(simde_mm256_cmp_pd(
        value, simde_mm256_load_pd(search->cuts + first + i * GROUP_CUTS / 2), SIMDE_CMP_GE_OQ));
  return simde_mm256_blend_epi32(halves[0], halves[1], 0xAA);
}

// Turns the groups of eight rows into their ranks.
SIMD_INLINE void count_in_groups(const feature_search *search, const dendra_rows *column,
                                 size_t top, const float *keys, int32_t *ranks) {
  simde__m256i reached[GROUP_CUTS], packed[2];
  for (size_t i = 0, row = top; i < GROUP_CUTS; i++, row++)
    reached[i] = group_reached(search, column, row, keys[row], (size_t)ranks[row] * GROUP_CUTS);
  for (size_t i = 0; i < 2; i++)
    packed[i] =
        simde_mm256_packs_epi16(simde_mm256_packs_epi32(reached[4 * i], reached[4 * i + 1]),
                                simde_mm256_packs_epi32(reached[4 * i + 2], reached[4 * i + 3]));
  // Each value's eight comparisons lie in both halves of a vector.
  simde__m256i fours =
      simde_mm256_add_epi8(simde_mm256_blend_epi32(packed[0], packed[1], 0xF0),
                           simde_mm256_permute2x128_si256(packed[0], packed[1], 0x21));
  simde__m256i within = simde_mm256_madd_epi16(
      simde_mm256_maddubs_epi16(simde_mm256_set1_epi8(1), fours), simde_mm256_set1_epi16(-1));
  simde__m256i before =
      simde_mm256_slli_epi32(simde_mm256_loadu_si256(ranks + top), DEPTH_MAX - TOP_DEPTH);
  simde_mm256_storeu_si256(ranks + top, simde_mm256_add_epi32(before, within));
}

// One cut is the rule, and is taken without a branch.
static inline size_t settle_tie(const double *cuts, size_t rank, double value) {
  rank += value >= cuts[rank];
  while (__builtin_expect(value >= cuts[rank], 0)) rank++;
  return rank;
}

SIMD_INLINE void settle_ties(const double *cuts, const dendra_rows *column, const run_ties ties,
                             int32_t *ranks) {
  for (size_t top = 0; top < column->count; top += 64)
    for (uint64_t left = ties[top / 64]; left; left &= left - 1) {
      size_t row = top + (size_t)__builtin_ctzll(left);
      if (row >= column->count) return;
      ranks[row] = (int32_t)settle_tie(cuts, (size_t)ranks[row], rows_value(column, row, 0));
    }
}

SIMD_INLINE void rank_gaps(const feature_search *search, const run_keys *keys, run_ranks *ranks) {
  floats missing = (floats)((ints){0} + search->missing_rank);
  for (size_t v = 0; v < RUN_VECTORS; v++)
    ranks->vectors[v] = (ints)choose(either_nan(keys->vectors[v], keys->vectors[v]), missing,
                                     (floats)ranks->vectors[v]);
}

SIMD_INLINE void find_ranks(const feature_search *search, const dendra_rows *column,
                            const run_keys *keys, bool unusual, run_ranks *ranks) {
  run_ties ties = {0};
  descend(search, column->format, keys, ranks, ties);
  if (HAS_GROUPS && search->grouped)
    for (size_t top = 0; top < column->count; top += GROUP_CUTS)
      count_in_groups(search, column, top, keys->each, ranks->each);
  settle_ties(search->cuts, column, ties, ranks->each);
  if (unusual) rank_gaps(search, keys, ranks);
}

// For a lone value: counts the top levels' pivots all at once, and then the cuts that are left.
// A key above a rounded cut is sure to reach it.
SIMD_INLINE size_t find_rank(const feature_search *search, double value) {
  floats key = all_floats((float)value);
  size_t rank = 0;
  if (search->cut_count >= GROUP_CUTS) {
    const floats *top = (const floats *)search->float_tree;
    uint32_t passed = 0;
    for (size_t v = 0; v < (1 << TOP_DEPTH) / FLOAT_LANES; v++)
      passed |= lane_bits(above(key, top[v])) << v * FLOAT_LANES;
    rank = (size_t)__builtin_popcount(passed) * search->top_step;
  }
  uint32_t passed = 0;
  for (size_t i = 0; i < GROUP_CUTS; i += FLOAT_LANES)
    passed |= lane_bits(above(key, (floats)load_unaligned(search->rounded_cuts + rank + i))) << i;
  return settle_tie(search->cuts, rank + (size_t)__builtin_ctz(~passed), value);
}
