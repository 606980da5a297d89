#include "cpu/encoder_simd.h"

#include <math.h>
#include <simde/x86/avx2.h>

#include "support/rows.h"

enum { CACHE_LINE = 64 };

// Comparisons are packed to 16 bits each, so one that holds sets two bits of the mask.
static inline size_t count_holding(simde__m256i first, simde__m256i second) {
  int mask = simde_mm256_movemask_epi8(simde_mm256_packs_epi32(first, second));
  return (size_t)__builtin_popcount((unsigned)mask) / 2;
}

static inline simde__m256i floats_reached(const float *cuts, simde__m256 value) {
  return simde_mm256_castps_si256(
      simde_mm256_cmp_ps(value, simde_mm256_load_ps(cuts), SIMDE_CMP_GE_OQ));
}

static inline simde__m256i doubles_reached(const double *cuts, simde__m256d value) {
  simde__m256d low = simde_mm256_cmp_pd(value, simde_mm256_load_pd(cuts), SIMDE_CMP_GE_OQ);
  simde__m256d high = simde_mm256_cmp_pd(value, simde_mm256_load_pd(cuts + 4), SIMDE_CMP_GE_OQ);
  return simde_mm256_blend_epi32(simde_mm256_castpd_si256(low), simde_mm256_castpd_si256(high),
                                 0xAA);
}

// How many cuts of one group lie at or below the cell's value.
static inline size_t cuts_reached(const cut_groups *groups, size_t group, const void *cell,
                                  dendra_format format) {
  if (format == DENDRA_FLOATS) {
    simde__m256 value = simde_mm256_set1_ps(*(const float *)cell);
    const float *cuts = groups->floats[group];
    return count_holding(floats_reached(cuts, value), floats_reached(cuts + 8, value));
  }
  simde__m256d value = simde_mm256_set1_pd(*(const double *)cell);
  const double *cuts = groups->doubles[group];
  return count_holding(doubles_reached(cuts, value), doubles_reached(cuts + 8, value));
}

static inline bool is_missing(const void *cell, dendra_format format) {
  return format == DENDRA_FLOATS ? isnan(*(const float *)cell) : isnan(*(const double *)cell);
}

// Inlined once for each format.
__attribute__((always_inline)) static inline void
encode_format(const dendra_model *model, const cut_groups *groups, dendra_rows rows, uint8_t *codes,
              size_t row_step, size_t feature_step, dendra_format format) {
  for (size_t f = 0; f < rows.columns; f++, groups++, codes += feature_step) {
    const model_feature feature = model->features[f];
    const char *cell = rows_cell(&rows, 0, f);
    uint8_t *code = codes;
    for (size_t row = 0; row < rows.count; row++, cell += rows.row_stride, code += row_step) {
      if (format == DENDRA_CODES) {
        *code = *(const uint8_t *)cell;
        continue;
      }
      __builtin_prefetch(cell + CACHE_LINE); // wide rows defeat the processor's own prefetcher
      size_t group = cuts_reached(groups, 0, cell, format);
      size_t reached = group * CUT_GROUP + cuts_reached(groups, group + 1, cell, format);
      bool missing = __builtin_expect(reached == 0, false) && is_missing(cell, format);
      *code = missing ? feature.missing_code : (uint8_t)(feature.first_code + reached);
    }
  }
}

void SIMD_NAME(encode_cells)(const dendra_model *model, const cut_groups *groups,
                             const dendra_rows *rows, uint8_t *codes, size_t row_step,
                             size_t feature_step) {
  if (rows->format == DENDRA_FLOATS)
    encode_format(model, groups, *rows, codes, row_step, feature_step, DENDRA_FLOATS);
  else if (rows->format == DENDRA_DOUBLES)
    encode_format(model, groups, *rows, codes, row_step, feature_step, DENDRA_DOUBLES);
  else encode_format(model, groups, *rows, codes, row_step, feature_step, DENDRA_CODES);
}
