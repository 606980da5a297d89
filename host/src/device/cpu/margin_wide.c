// The kernel for folds and margin votes. `count` is always the constant number of vectors in use.
#include <sys/param.h>

#include "device/cpu/lines.h"
#include "device/cpu/margins.h"

SIMD_INLINE void look_up_margins(const margin_layout *layout, const margin_dendrite *dendrite,
                                 const uint8_t *lines, bytes *taus, size_t count) {
  const margin_lookup *lookup = layout->lookups + dendrite->first_lookup;
  for (const margin_lookup *end = lookup + dendrite->lookups;
       shuffles_at(SIMD_LEVEL) && lookup < end; lookup++) {
    const bytes *levels = vectors_at(lines, lookup->offset);
    bytes margins = load_table(lookup->margins);
    EACH(v, count) taus[v] = least(taus[v], look_up(margins, levels[v]));
  }
}

SIMD_INLINE void find_taus(const margin_layout *layout, const margin_dendrite *dendrite,
                           const uint8_t *lines, bytes *taus, size_t count) {
  const margin_pair *pair = layout->pairs + dendrite->first_pair;
  EACH(v, count) taus[v] = all_bytes(TAU_MAX);
  for (const margin_pair *end = pair + dendrite->two_sided; pair < end; pair++) {
    const volatile bytes *line = vectors_at(lines, pair->offset); // or each use loads it again
    bytes lo = spread_four(pair->lo), hi = spread_four(pair->hi);
    EACH(v, count) {
      bytes x = line[v];
      taus[v] = least(taus[v], least(minus(x, lo), minus(hi, x)));
    }
  }
  for (const margin_pair *end = pair + dendrite->lo_only; pair < end; pair++) {
    const bytes *x = vectors_at(lines, pair->offset);
    EACH(v, count) taus[v] = least(taus[v], minus(x[v], spread_four(pair->lo)));
  }
  for (const margin_pair *end = pair + dendrite->hi_only; pair < end; pair++) {
    const bytes *x = vectors_at(lines, pair->offset);
    EACH(v, count) taus[v] = least(taus[v], minus(spread_four(pair->hi), x[v]));
  }
  look_up_margins(layout, dendrite, lines, taus, count);
  if (dendrite->inhibitory) EACH(v, count) taus[v] = minus((bytes){0}, taus[v]);
}

// A vote is 0 anywhere outside the box, so hi - x may wrap: on either side it then exceeds the
// box's width. That takes a load and a saturating subtraction less than a margin does.
SIMD_INLINE void find_votes(const margin_layout *layout, const margin_dendrite *dendrite,
                            const uint8_t *lines, bytes *votes, size_t count) {
  if (!dendrite->plain_vote) {
    find_taus(layout, dendrite, lines, votes, count);
    EACH(v, count) votes[v] = most(votes[v], (bytes){0});
    return;
  }
  const margin_pair *pair = layout->pairs + dendrite->first_pair;
  EACH(v, count) votes[v] = all_bytes(TAU_MAX);
  for (const margin_pair *end = pair + dendrite->two_sided; pair < end; pair++) {
    const bytes *x = vectors_at(lines, pair->offset);
    bytes hi = spread_four(pair->hi), width = spread_four(pair->width);
    EACH(v, count) {
      bytes below_hi = BYTEWISE(sub_epi8, hi, x[v]);
      bytes margin = BYTEWISE(min_epu8, below_hi, BYTEWISE(subs_epu8, width, below_hi));
      votes[v] = BYTEWISE(min_epu8, votes[v], margin);
    }
  }
  look_up_margins(layout, dendrite, lines, votes, count);
}

// Adds as many votes as are sure to fit a byte, and returns the next dendrite.
SIMD_INLINE const margin_dendrite *add_in_bytes(const margin_layout *layout,
                                                const margin_dendrite *dendrite,
                                                const margin_dendrite *end, const uint8_t *lines,
                                                bytes *sums, size_t count) {
  EACH(v, count) sums[v] = (bytes){0};
  for (int room = UINT8_MAX; dendrite < end && (room -= dendrite->most_vote) >= 0; dendrite++) {
    bytes votes[LINE_VECTORS];
    find_votes(layout, dendrite, lines, votes, count);
    EACH(v, count) sums[v] = BYTEWISE(add_epi8, sums[v], votes[v]);
  }
  return dendrite;
}

// The bytes are added two rows to a 16-bit word, which needs no shuffle. The odd rows' are also
// added alone, and taking those away leaves the even rows'.
SIMD_INLINE void add_votes(const margin_layout *layout, const margin_dendrite *dendrite,
                           const margin_dendrite *end, const uint8_t *lines,
                           int32_t *restrict totals, size_t count) {
  for (bool begun = false; dendrite < end; begun = true) {
    words both[LINE_VECTORS], odd[LINE_VECTORS];
    EACH(v, count) both[v] = odd[v] = (words){0};
    for (size_t i = 0; i < UINT16_MAX / UINT8_MAX && dendrite < end; i++) {
      bytes sums[LINE_VECTORS];
      dendrite = add_in_bytes(layout, dendrite, end, lines, sums, count);
      EACH(v, count) both[v] += (words)sums[v], odd[v] += (words)sums[v] >> 8;
    }
    union {
      words vectors[LINE_VECTORS];
      uint16_t each[TILE_ROWS / 2];
    } evens, odds;
    EACH(v, count) evens.vectors[v] = both[v] - (odd[v] << 8), odds.vectors[v] = odd[v];
    for (size_t i = 0; i < count * VECTOR_BYTES / 2; i++) {
      totals[2 * i] = (begun ? totals[2 * i] : 0) + evens.each[i];
      totals[2 * i + 1] = (begun ? totals[2 * i + 1] : 0) + odds.each[i];
    }
  }
}

SIMD_INLINE void fold(const margin_layout *layout, const margin_dendrite *dendrite,
                      const margin_dendrite *end, const uint8_t *lines, int32_t *restrict totals,
                      size_t count) {
  union {
    bytes vectors[LINE_VECTORS];
    int8_t each[TILE_ROWS];
  } folded;
  EACH(v, count) folded.vectors[v] = all_bytes(dendrite->join_max ? -TAU_MAX : TAU_MAX);
  for (; dendrite < end; dendrite++) {
    bytes taus[LINE_VECTORS];
    find_taus(layout, dendrite, lines, taus, count);
    if (dendrite->join_max) EACH(v, count) folded.vectors[v] = most(folded.vectors[v], taus[v]);
    else EACH(v, count) folded.vectors[v] = least(folded.vectors[v], taus[v]);
  }
  for (size_t row = 0; row < count * VECTOR_BYTES; row++)
    totals[row] = MAX(folded.each[row], -TAU_MAX);
}

void SIMD_NAME(total_margins)(const margin_layout *layout, size_t neuron, soma_kind soma,
                              const uint8_t *lines, size_t rows, int32_t *totals) {
  const margin_layout own = *layout;
  const margin_dendrite *first = own.dendrites + own.first_dendrites[neuron];
  const margin_dendrite *end = own.dendrites + own.first_dendrites[neuron + 1];
  if (soma == SOMA_VOTE) WITH_VECTORS_FOR(rows, add_votes, &own, first, end, lines, totals);
  else WITH_VECTORS_FOR(rows, fold, &own, first, end, lines, totals);
}
