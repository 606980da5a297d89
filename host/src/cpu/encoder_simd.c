#include "cpu/encoder_simd.h"

#include <math.h>
#include <simde/x86/avx2.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/rows.h"

typedef simde__m256i vector;
enum {
  WIDTH = sizeof(vector) / sizeof(float),
  RUN = 64, // rows that share the cache, and the page table's cache, with one feature's cuts
  SQUARE = sizeof(simde__m128i)
};
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared
#define EACH_ROW(i) _Pragma("GCC unroll 8") for (ptrdiff_t i = 0; i < RUN; i++)

// -1 for each cut at or below its key, and 0 for the others.
static inline vector reaches(simde__m256 keys, simde__m256 cuts) {
  return simde_mm256_castps_si256(simde_mm256_cmp_ps(keys, cuts, SIMDE_CMP_GE_OQ));
}

static inline vector key_reaches(float key, const float *cuts) {
  return reaches(simde_mm256_set1_ps(key), simde_mm256_load_ps(cuts));
}

// Four comparisons, narrowed to a byte a cut.
static inline vector narrow(vector a, vector b, vector c, vector d) {
  return simde_mm256_packs_epi16(simde_mm256_packs_epi32(a, b), simde_mm256_packs_epi32(c, d));
}

static inline int32_t search_one(const feature_search *search, float key) {
  const float *pivots = search->pivots;
  vector passed =
      narrow(key_reaches(key, pivots), key_reaches(key, pivots + WIDTH),
             key_reaches(key, pivots + 2 * WIDTH), key_reaches(key, pivots + 3 * WIDTH));
  int32_t group = __builtin_popcount((unsigned)simde_mm256_movemask_epi8(passed));
  int within =
      simde_mm256_movemask_ps(simde_mm256_castsi256_ps(key_reaches(key, search->groups[group])));
  return group * GROUP_CUTS + __builtin_popcount((unsigned)within);
}

static inline simde__m256 pick(const float *eight, vector nodes) {
  return simde_mm256_permutevar8x32_ps(simde_mm256_load_ps(eight), nodes);
}

static inline vector find_groups(const feature_search *search, simde__m256 keys) {
  const float *pivots = search->pivots;
  vector nodes = simde_mm256_set1_epi32(1);
#pragma GCC unroll 5
  for (int level = 0; level < GROUP_LEVELS; level++) {
    simde__m256 cuts = pick(pivots + (1 << level) / WIDTH * WIDTH, nodes);
    if (1 << level > WIDTH) // the last level fills two vectors; bit 3 of the node tells which
      cuts = simde_mm256_blendv_ps(cuts, pick(pivots + 3 * WIDTH, nodes),
                                   simde_mm256_castsi256_ps(simde_mm256_slli_epi32(nodes, 31 - 3)));
    nodes = simde_mm256_sub_epi32(simde_mm256_add_epi32(nodes, nodes), reaches(keys, cuts));
  }
  return simde_mm256_sub_epi32(nodes, simde_mm256_set1_epi32(GROUPS));
}

static inline vector compare_four(const feature_search *search, const float *keys,
                                  const int32_t *groups) {
  return narrow(key_reaches(keys[0], search->groups[groups[0]]),
                key_reaches(keys[1], search->groups[groups[1]]),
                key_reaches(keys[2], search->groups[groups[2]]),
                key_reaches(keys[3], search->groups[groups[3]]));
}

// Counts the cuts that each key reaches. Each step has a loop of its own, since the processor
// overlaps short chains of dependent instructions far better than long ones.
static inline void search_run(const feature_search *search, const float *keys, int32_t *reached) {
  for (size_t i = 0; i < RUN; i += WIDTH)
    simde_mm256_storeu_si256(reached + i, find_groups(search, simde_mm256_loadu_ps(keys + i)));
  for (size_t i = 0; i < RUN; i += WIDTH) {
    vector first = compare_four(search, keys + i, reached + i);
    vector second = compare_four(search, keys + i + WIDTH / 2, reached + i + WIDTH / 2);
    // Each key's eight comparisons lie in both halves of a vector.
    vector bytes = simde_mm256_add_epi8(simde_mm256_permute2x128_si256(first, second, 0x20),
                                        simde_mm256_permute2x128_si256(first, second, 0x31));
    vector within = simde_mm256_madd_epi16(
        simde_mm256_maddubs_epi16(simde_mm256_set1_epi8(1), bytes), simde_mm256_set1_epi16(-1));
    vector before =
        simde_mm256_slli_epi32(simde_mm256_loadu_si256(reached + i), __builtin_ctz(GROUP_CUTS));
    simde_mm256_storeu_si256(reached + i, simde_mm256_add_epi32(before, within));
  }
}

// A double is searched for as its nearest float, which now and then lies across a cut.
static inline uint8_t checked_code(const model_feature *feature, const feature_search *search,
                                   double value, int32_t reached) {
  bool right = search->edges[reached] <= value && !(search->edges[reached + 1] <= value);
  return __builtin_expect(right, true) ? (uint8_t)(feature->first_code + reached)
                                       : reference_code(feature, value);
}

// Encodes the first RUN rows of one feature.
static inline void encode_run(const encoder *coder, const dendra_rows rows, size_t f,
                              uint8_t *restrict codes, size_t row_step) {
  const model_feature *feature = &coder->model->features[f];
  const char *cells = rows_cell(&rows, 0, f);
  float keys[RUN];
  double values[RUN];
  int64_t rounded = false;
  if (rows.format == DENDRA_FLOATS) {
    EACH_ROW(i) keys[i] = *(const float *)(cells + i * rows.row_stride);
  } else {
    EACH_ROW(i) values[i] = *(const double *)(cells + i * rows.row_stride);
    for (size_t i = 0; i < RUN; i++) keys[i] = (float)values[i];
    for (size_t i = 0; i < RUN; i++) rounded |= keys[i] != values[i] ? -1 : 0;
  }
  int32_t reached[RUN];
  search_run(&coder->searches[f], keys, reached);
  if (rounded) {
    EACH_ROW(i)
    codes[i * row_step] = checked_code(feature, &coder->searches[f], values[i], reached[i]);
    return;
  }
  int32_t first_code = feature->first_code, missing_code = feature->missing_code;
  for (size_t i = 0; i < RUN; i++)
    reached[i] = isnan(keys[i]) ? missing_code : first_code + reached[i];
  for (size_t i = 0; i < RUN; i++) codes[i * row_step] = (uint8_t)reached[i];
}

static void encode_row(const encoder *coder, const dendra_rows rows, size_t row,
                       uint8_t *restrict codes, size_t feature_step) {
  for (size_t f = 0; f < rows.columns; f++) {
    const model_feature *feature = &coder->model->features[f];
    const feature_search *search = &coder->searches[f];
    double value = rows_value(&rows, row, f);
    int32_t reached = search_one(search, (float)value);
    codes[f * feature_step] = (float)value == value ? (uint8_t)(feature->first_code + reached)
                                                    : checked_code(feature, search, value, reached);
  }
}

// Four perfect shuffles turn a square of 16 bytes a side about its diagonal.
static void transpose_square(const uint8_t *from, ptrdiff_t from_step, uint8_t *to,
                             size_t to_step) {
  simde__m128i lines[2][SQUARE];
  for (int i = 0; i < SQUARE; i++) lines[0][i] = simde_mm_loadu_si128(from + i * from_step);
#pragma GCC unroll 4
  for (size_t round = 0; round < 4; round++) {
    simde__m128i *old = lines[round % 2], *next = lines[!(round % 2)];
    for (size_t i = 0; i < SQUARE / 2; i++) {
      next[2 * i] = simde_mm_unpacklo_epi8(old[i], old[i + SQUARE / 2]);
      next[2 * i + 1] = simde_mm_unpackhi_epi8(old[i], old[i + SQUARE / 2]);
    }
  }
  for (size_t i = 0; i < SQUARE; i++) simde_mm_storeu_si128(to + i * to_step, lines[0][i]);
}

// The last square each way overlaps the one before it.
static void transpose_codes(const dendra_rows *rows, uint8_t *codes, size_t feature_step) {
  for (size_t top = 0; top < rows->count; top += SQUARE)
    for (size_t left = 0; left < rows->columns; left += SQUARE) {
      size_t row = MIN(top, rows->count - SQUARE), f = MIN(left, rows->columns - SQUARE);
      transpose_square(rows_cell(rows, row, f), rows->row_stride, codes + f * feature_step + row,
                       feature_step);
    }
}

static void copy_codes(const dendra_rows rows, uint8_t *restrict codes, size_t row_step,
                       size_t feature_step) {
  if (rows.column_stride == 1 && row_step == 1 && MIN(rows.count, rows.columns) >= SQUARE) {
    transpose_codes(&rows, codes, feature_step);
    return;
  }
  for (size_t row = 0; row < rows.count; row++)
    for (size_t f = 0; f < rows.columns; f++)
      codes[row * row_step + f * feature_step] = *(const uint8_t *)rows_cell(&rows, row, f);
}

void SIMD_NAME(encode_cells)(const encoder *coder, const dendra_rows *rows, uint8_t *codes,
                             size_t row_step, size_t feature_step) {
  if (rows->format == DENDRA_CODES) {
    copy_codes(*rows, codes, row_step, feature_step);
    return;
  }
  size_t row = 0;
  for (; row + RUN <= rows->count; row += RUN) {
    dendra_rows run = rows_slice(rows, row, RUN);
    for (size_t f = 0; f < run.columns; f++)
      encode_run(coder, run, f, codes + row * row_step + f * feature_step, row_step);
  }
  for (; row < rows->count; row++)
    encode_row(coder, *rows, row, codes + row * row_step, feature_step);
}
