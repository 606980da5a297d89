#include "model/encoder_simd.h"

#include <math.h>
#include <simde/x86/avx2.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/rows.h"
#include "support/transpose.h"

typedef simde__m256i vector;
enum {
  WIDTH = sizeof(vector) / sizeof(float),
  RUN = 64, // rows that share the cache, and the page table's cache, with one feature's cuts
  ROWS_WORTH_A_RUN = 20,
  BAND = 4, // features that are read together
  CACHE_LINE = 64
};

// Comparisons give -1 in a lane where they hold, and 0 in the others.
static inline vector passes(simde__m256 keys, simde__m256 pivots) {
  return simde_mm256_castps_si256(simde_mm256_cmp_ps(keys, pivots, SIMDE_CMP_GT_OQ));
}

static inline vector float_reaches(float value, const float *cuts) {
  return simde_mm256_castps_si256(
      simde_mm256_cmp_ps(simde_mm256_set1_ps(value), simde_mm256_load_ps(cuts), SIMDE_CMP_GE_OQ));
}

static inline vector double_reaches(double value, const double *cuts) {
  vector halves[2];
  for (size_t i = 0; i < 2; i++)
    halves[i] = simde_mm256_castpd_si256(simde_mm256_cmp_pd(
        simde_mm256_set1_pd(value), simde_mm256_load_pd(cuts + i * WIDTH / 2), SIMDE_CMP_GE_OQ));
  return simde_mm256_blend_epi32(halves[0], halves[1], 0xAA);
}

// A float needs only the floats' cuts, which take half of the cache.
SIMD_INLINE vector group_reaches(const feature_search *search, int32_t before, dendra_format format,
                                 float key, double value) {
  return format == DENDRA_FLOATS ? float_reaches(key, search->floats + before)
                                 : double_reaches(value, search->doubles + before);
}

// Four comparisons, narrowed to a byte a lane.
static inline vector narrow(const vector *four) {
  return simde_mm256_packs_epi16(simde_mm256_packs_epi32(four[0], four[1]),
                                 simde_mm256_packs_epi32(four[2], four[3]));
}

static inline unsigned lane_bits(vector lanes) {
  return (unsigned)simde_mm256_movemask_ps(simde_mm256_castsi256_ps(lanes));
}

static inline uint8_t encode_value(const encoder *coder, size_t f, double value,
                                   dendra_format format) {
  const model_feature *feature = &coder->model->features[f];
  const feature_search *search = &coder->searches[f];
  vector passed[GROUPS / WIDTH];
  for (size_t i = 0; i < GROUPS / WIDTH; i++)
    passed[i] =
        passes(simde_mm256_set1_ps((float)value), simde_mm256_load_ps(search->pivots + i * WIDTH));
  int before = GROUP_CUTS * __builtin_popcount((unsigned)simde_mm256_movemask_epi8(narrow(passed)));
  int within =
      __builtin_popcount(lane_bits(group_reaches(search, before, format, (float)value, value)));
  if (isnan(value) || (within == GROUP_CUTS && search->crowded))
    return reference_code(feature, value);
  return (uint8_t)(feature->first_code + before + within);
}

static inline simde__m256 pivots_at(const feature_search *search, int level, vector nodes) {
  const float *first = search->pivots + (1 << level);
  if (level == 0) return simde_mm256_set1_ps(*first);
  if (1 << level < WIDTH) { // a shuffle within halves is faster
    simde__m128 four = simde_mm_load_ps(level == 1 ? search->pivots : first);
    return simde_mm256_permutevar_ps(simde_mm256_set_m128(four, four), nodes);
  }
  simde__m256 pivots = simde_mm256_permutevar8x32_ps(simde_mm256_load_ps(first), nodes);
  if (1 << level == WIDTH) return pivots;
  // The last level fills two vectors, and bit 3 of the node tells which.
  return simde_mm256_blendv_ps(
      pivots, simde_mm256_permutevar8x32_ps(simde_mm256_load_ps(first + WIDTH), nodes),
      simde_mm256_castsi256_ps(simde_mm256_slli_epi32(nodes, 31 - 3)));
}

// Counts the cuts before each key's group.
static inline vector find_groups(const feature_search *search, simde__m256 keys) {
  vector nodes = simde_mm256_set1_epi32(1);
#pragma GCC unroll 5
  for (int level = 0; level < GROUP_LEVELS; level++)
    nodes = simde_mm256_sub_epi32(simde_mm256_add_epi32(nodes, nodes),
                                  passes(keys, pivots_at(search, level, nodes)));
  return simde_mm256_slli_epi32(simde_mm256_sub_epi32(nodes, simde_mm256_set1_epi32(GROUPS)),
                                __builtin_ctz(GROUP_CUTS));
}

// Counts the cuts of its own group that each of eight values reaches.
SIMD_INLINE vector count_within(const feature_search *search, const dendra_rows *column,
                                size_t first, const float *keys, const int32_t *before) {
  vector reached[WIDTH];
  for (size_t i = 0, row = first; i < WIDTH; i++, row++)
    reached[i] =
        group_reaches(search, before[row], column->format, keys[row], rows_value(column, row, 0));
  // Each value's eight comparisons lie in both halves of a vector.
  vector low = narrow(reached), high = narrow(reached + WIDTH / 2);
  vector bytes = simde_mm256_add_epi8(simde_mm256_blend_epi32(low, high, 0xF0),
                                      simde_mm256_permute2x128_si256(low, high, 0x21));
  return simde_mm256_madd_epi16(simde_mm256_maddubs_epi16(simde_mm256_set1_epi8(1), bytes),
                                simde_mm256_set1_epi16(-1));
}

// Encodes RUN rows of one feature. Each step has a loop of its own, since the processor overlaps
// short chains of dependent instructions far better than long ones.
SIMD_INLINE void encode_run(const encoder *coder, size_t f, const dendra_rows column,
                            const float *keys, uint8_t *restrict codes, size_t row_step) {
  const feature_search *search = &coder->searches[f];
  alignas(vector) int32_t before[RUN], within[RUN], found[RUN];
  for (size_t i = 0; i < RUN; i += WIDTH)
    simde_mm256_storeu_si256(before + i, find_groups(search, simde_mm256_load_ps(keys + i)));
  for (size_t i = 0; i < RUN; i += WIDTH)
    simde_mm256_storeu_si256(within + i, count_within(search, &column, i, keys, before));
  const model_feature *feature = &coder->model->features[f];
  int32_t first_code = feature->first_code, missing_code = feature->missing_code;
  for (size_t i = 0; i < RUN; i++)
    found[i] = isnan(keys[i]) ? missing_code : first_code + before[i] + within[i];
  for (size_t i = 0; i < RUN; i++) codes[i * row_step] = (uint8_t)found[i];
  for (size_t i = 0; search->crowded && i < RUN; i++)
    if (within[i] == GROUP_CUTS)
      codes[i * row_step] = reference_code(feature, rows_value(&column, i, 0));
}

SIMD_INLINE simde__m128 band_keys(const dendra_rows *band, size_t row) {
  const void *cells = rows_cell(band, row, 0);
  if (band->format == DENDRA_FLOATS) return simde_mm_loadu_ps(cells);
  return simde_mm256_cvtpd_ps(simde_mm256_loadu_pd(cells));
}

// Two perfect shuffles turn the square in each half of the vectors about its diagonal.
SIMD_INLINE void transpose_band(const dendra_rows *band, size_t row, float keys[BAND][RUN]) {
  simde__m256 lines[BAND];
  for (size_t i = 0; i < BAND; i++)
    lines[i] = simde_mm256_set_m128(band_keys(band, row + BAND + i), band_keys(band, row + i));
  for (size_t round = 0; round < 2; round++) {
    simde__m256 a = lines[0], b = lines[1], c = lines[2], d = lines[3];
    lines[0] = simde_mm256_unpacklo_ps(a, c), lines[1] = simde_mm256_unpackhi_ps(a, c);
    lines[2] = simde_mm256_unpacklo_ps(b, d), lines[3] = simde_mm256_unpackhi_ps(b, d);
  }
  for (size_t f = 0; f < BAND; f++) simde_mm256_store_ps(keys[f] + row, lines[f]);
}

// Gives the values of up to BAND features as their nearest floats, feature by feature.
SIMD_INLINE void read_keys(const dendra_rows *band, float keys[BAND][RUN]) {
  if (band->columns == BAND && band->column_stride == (ptrdiff_t)format_size(band->format)) {
    for (size_t row = 0; row < RUN; row += WIDTH) transpose_band(band, row, keys);
    return;
  }
  for (size_t f = 0; f < band->columns; f++)
#pragma GCC unroll 8
    for (size_t row = 0; row < RUN; row++) keys[f][row] = (float)rows_value(band, row, f);
}

// The processor does not foresee a walk across a table's grain. So with each feature, this fetches
// one feature's share of the next run, in the order of memory.
SIMD_INLINE void fetch_ahead(const dendra_rows *run, size_t f) {
  size_t share = run->row_stride > run->column_stride ? f * RUN : f;
  uintptr_t next = (uintptr_t)run->data + RUN * run->row_stride + share * run->column_stride;
  for (size_t byte = 0; byte < RUN * format_size(run->format); byte += CACHE_LINE)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the table
    __builtin_prefetch((const void *)(next + byte), 0, 1);
}

// Encodes the first `count` rows. The last run may overlap the one before it.
SIMD_INLINE void encode_runs(const encoder *coder, const dendra_rows *rows, size_t count,
                             dendra_format format, uint8_t *codes, size_t row_step,
                             size_t feature_step) {
  for (size_t top = 0; top < count; top += RUN) {
    size_t row = MIN(top, count - RUN);
    dendra_rows run = rows_slice(rows, row, RUN), band = run;
    run.format = band.format = format;
    alignas(vector) float keys[BAND][RUN];
    for (size_t f = 0; f < coder->model->feature_count; f++) {
      bool recut = f >= run.columns;
      size_t place = recut ? 0 : f % BAND;
      band.data = rows_cell(&run, 0, coder->model->features[f].column);
      band.columns = recut ? 1 : MIN(BAND, run.columns - f);
      if (place == 0) read_keys(&band, keys);
      fetch_ahead(&run, f);
      encode_run(coder, f, band, keys[place], codes + row * row_step + f * feature_step, row_step);
    }
  }
}

static void encode_singly(const encoder *coder, const dendra_rows rows, size_t first,
                          uint8_t *restrict codes, size_t row_step, size_t feature_step) {
  for (size_t row = first; row < rows.count; row++)
    for (size_t f = 0; f < coder->model->feature_count; f++)
      codes[row * row_step + f * feature_step] = encode_value(
          coder, f, rows_value(&rows, row, coder->model->features[f].column), rows.format);
}

static void transpose_squares(const uint8_t *from, ptrdiff_t from_step, uint8_t *to,
                              size_t to_step) {
  vector lines[SQUARE];
  for (int i = 0; i < SQUARE; i++)
    lines[i] = simde_mm256_set_m128i(simde_mm_loadu_si128(from + (SQUARE + i) * from_step),
                                     simde_mm_loadu_si128(from + i * from_step));
  transpose_halves(lines);
  for (size_t i = 0; i < SQUARE; i++) simde_mm256_storeu_si256(to + i * to_step, lines[i]);
}

// The last squares each way overlap those before them.
static void transpose_codes(const dendra_rows *rows, uint8_t *codes, size_t feature_step) {
  for (size_t top = 0; top < rows->count; top += 2 * SQUARE)
    for (size_t left = 0; left < rows->columns; left += SQUARE) {
      size_t row = MIN(top, rows->count - 2 * SQUARE), f = MIN(left, rows->columns - SQUARE);
      transpose_squares(rows_cell(rows, row, f), rows->row_stride, codes + f * feature_step + row,
                        feature_step);
    }
}

static void copy_codes(const dendra_rows rows, uint8_t *restrict codes, size_t row_step,
                       size_t feature_step) {
  if (rows.column_stride == 1 && row_step == 1 && MIN(rows.count / 2, rows.columns) >= SQUARE) {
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
  size_t rest = rows->count % RUN;
  size_t in_runs = rows->count > RUN && rest >= ROWS_WORTH_A_RUN ? rows->count : rows->count - rest;
  if (rows->format == DENDRA_FLOATS)
    encode_runs(coder, rows, in_runs, DENDRA_FLOATS, codes, row_step, feature_step);
  else encode_runs(coder, rows, in_runs, DENDRA_DOUBLES, codes, row_step, feature_step);
  encode_singly(coder, *rows, in_runs, codes, row_step, feature_step);
}
