#include "table/header.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/cell.h"

// The fewest numbers in a row that pass for names: 0,1,2,3 as pandas writes them, and a rising
// series, such as wavelengths, beside a word that is surely or only perhaps a name.
enum { COUNTING_NAMES = 4, RISING_NAMES = 3, SURELY_RISING_NAMES = 8 };

static bool is_full(const sample *s, const sample_row *row) {
  return 2 * row->filled > s->usual_extent;
}

static bool may_be_data(const sample *s, const sample_row *row) {
  return row->count == s->usual_count && is_full(s, row) && row->numbers;
}

// R quotes its row names or counts them from 1. Any other long row is ragged.
static bool lacks_first_cell(const sample *s, size_t top) {
  size_t below = s->count - top - 1;
  if (!below || s->rows[top].count + 1 != s->usual_count || s->usual_extent < s->usual_count)
    return false;
  for (size_t i = 1; i <= below; i++) {
    const sample_row *row = &s->rows[top + i];
    if (row->count != s->usual_count) continue;
    char *end;
    bool counts = strtoul(row->cells[0], &end, 10) == i && !*end && below >= COUNTING_NAMES;
    if (!counts && !(row->opens_quoted && s->rows[top].opens_quoted)) return false;
  }
  return true;
}

typedef enum { OVER_NUMBERS, OVER_OTHER_WORDS, REPEATED_BELOW } word_setting;

static word_setting look_below(const sample *s, size_t top, size_t column, const char *word) {
  size_t numbers = 0, words = 0, repeats = 0;
  for (size_t i = top + 1; i < s->count; i++) {
    if (s->rows[i].count <= column || cell_is_missing(s->rows[i].cells[column])) continue;
    const char *cell = s->rows[i].cells[column];
    repeats += !strcmp(cell, word);
    if (cell_is_number(cell)) numbers++;
    else words++;
  }
  return numbers > words ? OVER_NUMBERS : repeats ? REPEATED_BELOW : OVER_OTHER_WORDS;
}

typedef struct {
  size_t words[REPEATED_BELOW + 1], numbers;
  bool names_label, counts_from_zero, rises;
} evidence;

static evidence weigh(const sample *s, size_t top) {
  static const char *const label_names[] = {"class", "label", "target", NULL};
  const sample_row *row = &s->rows[top];
  size_t shift = lacks_first_cell(s, top);
  evidence seen = {.counts_from_zero = true, .rises = true};
  double previous = -INFINITY, value;
  for (size_t column = 0; column < row->count; column++) {
    const char *cell = row->cells[column];
    cell_kind kind = cell_read(cell, MARK_POINT, &value);
    if (kind == CELL_NUMBER) {
      seen.counts_from_zero &= value == (double)seen.numbers++ && !strpbrk(cell, ".,");
      seen.rises &= value > previous;
      previous = value;
    } else if (kind == CELL_WORD) {
      word_setting setting = look_below(s, top, column + shift, cell);
      seen.words[setting]++;
      seen.names_label |= setting != REPEATED_BELOW && names_among(cell, label_names);
    }
  }
  return seen;
}

static bool looks_like_header(const sample *s, size_t top) {
  evidence seen = weigh(s, top);
  size_t sure = seen.words[OVER_NUMBERS], likely = seen.words[OVER_OTHER_WORDS];
  size_t repeated = seen.words[REPEATED_BELOW];
  if (seen.names_label || (sure && sure >= seen.numbers)) return true;
  if (!seen.numbers) return likely > repeated;
  if (repeated) return false;
  bool has_index = !*s->rows[top].cells[0] && seen.numbers > 1;
  if (seen.counts_from_zero && (has_index || sure || seen.numbers >= COUNTING_NAMES)) return true;
  return seen.rises && (sure || likely) &&
         seen.numbers >= (sure ? RISING_NAMES : SURELY_RISING_NAMES);
}

static dendra_status has_names(const sample_row *row, name_list expected, bool *has,
                               dendra_error *err) {
  *has = false;
  if (!expected.count || row->filled < expected.count) return DENDRA_OK;
  size_t *found = calloc(expected.count, sizeof *found);
  if (!found) return fail_memory(err);
  dendra_status status = names_match((name_list){row->cells, row->count}, expected, found, err);
  *has = true;
  for (size_t i = 0; i < expected.count; i++) *has &= found[i] != WORD_ABSENT;
  free(found);
  return status;
}

// A title as wide as the table is told from a header by the blank line between them.
static bool is_set_apart(const sample *s, size_t top) {
  if (top + 1 == s->count) return false;
  const sample_row *next = &s->rows[top + 1];
  return next->line > s->rows[top].after.line && !next->numbers && is_full(s, next) &&
         weigh(s, top + 1).words[OVER_NUMBERS];
}

static bool find_by_looks(const sample *s, size_t *found) {
  bool exists = false;
  for (size_t top = 0; top < s->count; top++) {
    const sample_row *row = &s->rows[top];
    if (!is_full(s, row)) continue;
    bool candidate = looks_like_header(s, top);
    if (candidate) *found = top;
    exists |= candidate;
    if (row->count == s->usual_count && !(candidate && is_set_apart(s, top))) break;
    if (candidate && lacks_first_cell(s, top)) break;
  }
  return exists;
}

static bool is_title(const sample *s, size_t top) {
  const sample_row *row = &s->rows[top];
  return top + 1 < s->count && row->extent == 1 && !row->numbers && s->usual_extent > 1 &&
         !cell_is_missing(row->cells[0]);
}

dendra_status header_find(const sample *s, name_list expected, header *out, dendra_error *err) {
  *out = (header){0};
  for (size_t top = 0; top < s->count && !out->recognised; top++) {
    TRY(has_names(&s->rows[top], expected, &out->recognised, err));
    if (out->recognised) out->row = top;
    if (may_be_data(s, &s->rows[top])) break;
  }
  out->exists = out->recognised || find_by_looks(s, &out->row);
  out->is_short = out->exists && lacks_first_cell(s, out->row);
  while (!out->exists && is_title(s, out->row)) out->row++;
  return DENDRA_OK;
}
