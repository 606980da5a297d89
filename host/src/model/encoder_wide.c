// The encoder's kernel: takes a run of rows feature by feature, from keys to ranks to codes.
#include <math.h>

#include "model/encoder_ranks.h"

enum { CODE_VECTORS = RUN / VECTOR_BYTES };

// The guard, for a value in place of its code.
static inline bool admits(const feature_search *search, double value, uint8_t *code) {
  if (isnan(value) ? search->takes_gaps : value >= search->low && !(value >= search->high))
    return true;
  if (search->stand_in != NO_STAND_IN) *code = (uint8_t)search->stand_in;
  return false;
}

// Looks only at the values whose keys leave a doubt.
static void guard_values(const feature_search *search, const dendra_rows column,
                         const run_keys *keys, uint8_t *codes, uint8_t *refused) {
  floats low = all_floats((float)search->low), high = all_floats((float)search->high);
  for (size_t top = 0; top < column.count; top += FLOAT_LANES) {
    floats key = keys->vectors[top / FLOAT_LANES];
    unsigned gaps = lane_bits(either_nan(key, key));
    unsigned outside = lane_bits((lane_set)(~above(key, low) | at_least(key, high)));
    for (unsigned left = search->takes_gaps ? outside & ~gaps : outside; left; left &= left - 1) {
      size_t row = top + (size_t)__builtin_ctz(left);
      if (row < column.count)
        refused[row] |= !admits(search, rows_value(&column, row, 0), &codes[row]);
    }
  }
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
                            const run_keys *keys, bool unusual, bytes *codes) {
  if (search->wholes && look_up_wholes(search->wholes, keys, codes) && keys_are_exact(column, keys))
    return;
  run_ranks ranks;
  find_ranks(search, column, keys, unusual, &ranks);
  for (size_t v = 0; v < CODE_VECTORS; v++) {
    bytes rank = narrow(ranks.vectors + 4 * v);
    codes[v] = search->listed ? look_up(load_table(search->codes), rank)
                              : BYTEWISE(add_epi8, rank, all_bytes(search->first_code));
  }
}

SIMD_INLINE void encode_feature(const feature_search *search, const dendra_rows *column,
                                const run_keys *keys, bool unusual, code_target target) {
  uint8_t *first = target.codes + search->feature * target.feature_step;
  bytes apart[CODE_VECTORS];
  if (!search->only_guarded) {
    find_codes(search, column, keys, unusual, target.refused ? (bytes *)first : apart);
    for (size_t row = 0; !target.refused && row < column->count; row++)
      first[row * target.row_step] = ((const uint8_t *)apart)[row];
  }
  if (unusual && target.refused) guard_values(search, *column, keys, first, target.refused);
}

// The last band may overlap the one before it.
SIMD_INLINE void encode_run(const encoder *coder, search_span searches, dendra_rows run,
                            dendra_format format, run_keys keys[BAND], code_target target) {
  run.format = format;
  const feature_search *search = searches.first, *end = searches.end;
  while (search < end) {
    dendra_rows band = run;
    band.columns = MIN(BAND, run.columns);
    size_t left = MIN(search->column, run.columns - band.columns);
    band.data = rows_cell(&run, 0, left);
    unsigned unusual = read_keys(&band, coder->gains + left, coder->offsets + left, keys);
    for (; search < end && search->column < left + BAND; search++) {
      fetch_ahead(&run, search->column);
      band.data = rows_cell(&run, 0, search->column);
      size_t c = search->column - left;
      encode_feature(search, &band, &keys[c], unusual >> c & 1, target);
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

void SIMD_NAME(encode_rows)(const encoder *coder, search_span searches, const dendra_rows *rows,
                            code_target target) {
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
    if (rows->format == DENDRA_FLOATS) encode_run(coder, searches, run, DENDRA_FLOATS, keys, part);
    else encode_run(coder, searches, run, DENDRA_DOUBLES, keys, part);
  }
}

SIMD_INLINE uint8_t encode_value(const feature_search *search, double value) {
  size_t rank = isnan(value) ? search->missing_rank : find_rank(search, value);
  return search->listed ? search->codes[rank] : (uint8_t)(search->first_code + rank);
}

SIMD_INLINE bool encode_alone(const encoder *coder, dendra_rows row, dendra_format format,
                              uint8_t *restrict inputs) {
  row.format = format;
  bool admitted = true;
  const feature_search *search = coder->searches;
  for (const feature_search *end = search + coder->search_count; search < end; search++) {
    uint8_t *code = &inputs[search->feature];
    if (format == DENDRA_CODES) {
      *code = *(const uint8_t *)rows_cell(&row, 0, search->feature);
      admitted &= guard_admits(code, search->lowest, search->highest, search->stand_in);
      continue;
    }
    double value = rows_value(&row, 0, search->column);
    if (!search->only_guarded) *code = encode_value(search, value);
    admitted &= admits(search, value, code);
  }
  return admitted;
}

bool SIMD_NAME(encode_row)(const encoder *coder, const dendra_rows *row, uint8_t *inputs) {
  if (row->format == DENDRA_FLOATS) return encode_alone(coder, *row, DENDRA_FLOATS, inputs);
  if (row->format == DENDRA_DOUBLES) return encode_alone(coder, *row, DENDRA_DOUBLES, inputs);
  return encode_alone(coder, *row, DENDRA_CODES, inputs);
}
