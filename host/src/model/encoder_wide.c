// The encoder's kernel: takes a run of rows feature by feature, from keys to ranks to codes.
#include <math.h>
#include <string.h>

#include "model/encoder_ranks.h"

enum { CODE_VECTORS = RUN / VECTOR_BYTES };

SIMD_INLINE bool all_safe(const feature_search *search, const run_keys *keys) {
  floats low = all_floats(search->safe_low), high = all_floats(search->safe_high);
  lane_set safe = ~(lane_set){0};
  for (size_t v = 0; v < RUN_VECTORS; v++)
    safe &= above(keys->vectors[v], low) & above(high, keys->vectors[v]);
  return !lane_bits(~safe);
}

static inline bytes guard(const feature_search *search, bytes codes, bytes *refused) {
  bytes raised = BYTEWISE(max_epu8, codes, all_bytes(search->lowest));
  bytes lowered = BYTEWISE(min_epu8, codes, all_bytes(search->highest));
  bytes outside = (bytes)(((raised ^ codes) | (lowered ^ codes)) != 0);
  *refused |= outside;
  if (search->stand_in == NO_STAND_IN) return codes;
  return (codes & ~outside) | (all_bytes(search->stand_in) & outside);
}

// Looks the codes up, unless some key is not one of the table's numbers.
SIMD_INLINE bool look_up_wholes(const whole_table *table, const run_keys *keys, bytes *codes) {
  lane_set whole = ~(lane_set){0};
  run_ranks counts; // from 1, so that narrowing leaves no number below the table inside it
  for (size_t v = 0; v < RUN_VECTORS; v++) {
    untyped numbers = NATIVE(cvttps_epi32)(keys->vectors[v]);
    whole &= equal(NATIVE(cvtepi32_ps)(numbers), keys->vectors[v]);
    counts.vectors[v] = (ints)NATIVE(sub_epi32)(numbers, NATIVE(set1_epi32)(table->first - 1));
  }
  bytes places[CODE_VECTORS], last = all_bytes(table->piece_count * LISTED_CODES - 1), past = {0};
  for (size_t v = 0; v < CODE_VECTORS; v++) {
    places[v] = BYTEWISE(sub_epi8, narrow(counts.vectors + 4 * v), all_bytes(1));
    past |= BYTEWISE(subs_epu8, places[v], last);
    codes[v] = (bytes){0};
  }
  if (lane_bits(~whole) || sign_bits((bytes)(past != 0))) return false;
  for (size_t piece = 0; piece < table->piece_count; piece++)
    for (size_t v = 0; v < CODE_VECTORS; v++) { // a place outside the piece gets its top bit set
      bytes within = BYTEWISE(adds_epu8, places[v], all_bytes(0x80 - LISTED_CODES));
      codes[v] |= look_up(load_table(table->pieces[piece]), within);
      places[v] = BYTEWISE(sub_epi8, places[v], all_bytes(LISTED_CODES));
    }
  return true;
}

SIMD_INLINE void find_codes(const feature_search *search, const dendra_rows *column,
                            const run_keys *keys, bytes *codes) {
  if (search->wholes && look_up_wholes(search->wholes, keys, codes) && keys_are_exact(column, keys))
    return;
  run_ranks ranks;
  find_ranks(search, column, keys, &ranks);
  for (size_t v = 0; v < CODE_VECTORS; v++) {
    bytes rank = narrow(ranks.vectors + 4 * v);
    codes[v] = search->listed ? look_up(load_table(search->codes), rank)
                              : BYTEWISE(add_epi8, rank, all_bytes(search->first_code));
  }
}

SIMD_INLINE void encode_feature(const feature_search *search, const dendra_rows *column,
                                const run_keys *keys, code_target target) {
  if (search->only_guarded && all_safe(search, keys)) return;
  bytes codes[CODE_VECTORS];
  find_codes(search, column, keys, codes);
  uint8_t *first = target.codes + search->feature * target.feature_step;
  if (target.refused)
    for (size_t v = 0; v < CODE_VECTORS; v++)
      ((bytes *)first)[v] = guard(search, codes[v], (bytes *)target.refused + v);
  else
    for (size_t row = 0; row < column->count; row++)
      first[row * target.row_step] = ((const uint8_t *)codes)[row];
}

// The last band may overlap the one before it.
SIMD_INLINE void encode_run(const encoder *coder, dendra_rows run, dendra_format format,
                            run_keys keys[BAND], code_target target) {
  run.format = format;
  const feature_search *search = coder->searches, *end = search + coder->search_count;
  while (search < end) {
    dendra_rows band = run;
    band.columns = MIN(BAND, run.columns);
    size_t left = MIN(search->column, run.columns - band.columns);
    band.data = rows_cell(&run, 0, left);
    read_keys(&band, keys);
    for (; search < end && search->column < left + BAND; search++) {
      fetch_ahead(&run, search->column);
      band.data = rows_cell(&run, 0, search->column);
      encode_feature(search, &band, &keys[search->column - left], target);
    }
  }
}

static void take_codes(const encoder *coder, const dendra_rows *rows, code_target target) {
  SIMD_AT(SIMD_LEVEL, copy_codes)(rows, target);
  for (size_t i = 0; target.refused && i < coder->search_count; i++) {
    const feature_search search = coder->searches[i];
    bytes *line = (bytes *)(target.codes + search.feature * target.feature_step);
    for (size_t v = 0; v < howmany(rows->count, VECTOR_BYTES); v++)
      line[v] = guard(&search, line[v], (bytes *)target.refused + v);
  }
}

void SIMD_NAME(encode_rows)(const encoder *coder, const dendra_rows *rows, code_target target) {
  if (target.refused) memset(target.refused, 0, TILE_ROWS_AT(SIMD_LEVEL));
  if (rows->format == DENDRA_CODES) {
    take_codes(coder, rows, target);
    return;
  }
  run_keys keys[BAND];
  for (size_t top = 0; top < rows->count; top += RUN) {
    dendra_rows run = rows_slice(rows, top, MIN(RUN, rows->count - top));
    code_target part = target;
    part.codes += top * target.row_step;
    if (part.refused) part.refused += top;
    if (rows->format == DENDRA_FLOATS) encode_run(coder, run, DENDRA_FLOATS, keys, part);
    else encode_run(coder, run, DENDRA_DOUBLES, keys, part);
  }
}

SIMD_INLINE uint8_t encode_value(const feature_search *search, double value) {
  if (search->only_guarded && (float)value > search->safe_low && (float)value < search->safe_high)
    return search->lowest;
  size_t rank = isnan(value) ? search->missing_rank : find_rank(search, value);
  return search->listed ? search->codes[rank] : (uint8_t)(search->first_code + rank);
}

SIMD_INLINE bool encode_alone(const encoder *coder, dendra_rows row, dendra_format format,
                              uint8_t *restrict inputs) {
  row.format = format;
  bool admitted = true;
  const feature_search *search = coder->searches;
  for (const feature_search *end = search + coder->search_count; search < end; search++) {
    uint8_t code = format == DENDRA_CODES
                       ? *(const uint8_t *)rows_cell(&row, 0, search->feature)
                       : encode_value(search, rows_value(&row, 0, search->column));
    admitted &= guard_admits(&code, search->lowest, search->highest, search->stand_in);
    inputs[search->feature] = code;
  }
  return admitted;
}

bool SIMD_NAME(encode_row)(const encoder *coder, const dendra_rows *row, uint8_t *inputs) {
  if (row->format == DENDRA_FLOATS) return encode_alone(coder, *row, DENDRA_FLOATS, inputs);
  if (row->format == DENDRA_DOUBLES) return encode_alone(coder, *row, DENDRA_DOUBLES, inputs);
  return encode_alone(coder, *row, DENDRA_CODES, inputs);
}
