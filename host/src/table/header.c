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

// Row names are whole numbers that never repeat, or words.
static bool is_row_name(const sample *s, size_t top, size_t row) {
  const char *name = s->rows[row].cells[0];
  if (!cell_is_number(name)) return *name;
  for (size_t above = top + 1; above < row; above++)
    if (!strcmp(name, sample_cell(s, above, 0))) return false;
  return !name[strspn(name, "0123456789")];
}

// R leaves out the name above its row names. Without its quotes, it takes a few rows to tell that
// from a ragged row, and a few names to tell it from one column with decimal commas.
static bool lacks_first_cell(const sample *s, size_t top) {
  size_t below = s->count - top - 1;
  if (!below || s->rows[top].count + 1 != s->usual_count || s->usual_extent < s->usual_count)
    return false;
  bool enough = below >= COUNTING_NAMES && (s->rows[top].count > 1 || s->separator != ',');
  for (size_t i = top + 1; i < s->count; i++) {
    bool quoted = *s->rows[i].text == '"' && *s->rows[top].text == '"';
    if (s->rows[i].count == s->usual_count && !quoted && !(enough && is_row_name(s, top, i)))
      return false;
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
  size_t over_decimals; // numbers with mostly decimals below them
  bool names_label, counts_from_zero, rises;
} evidence;

static bool is_over_decimals(const sample *s, size_t top, size_t column) {
  size_t decimals = 0;
  for (size_t i = top + 1; i < s->count; i++)
    decimals += !!strpbrk(sample_cell(s, i, column), ".,");
  return 2 * decimals >= s->count - top;
}

static evidence weigh(const sample *s, size_t top) {
  const sample_row *row = &s->rows[top];
  size_t shift = lacks_first_cell(s, top);
  evidence seen = {.counts_from_zero = true, .rises = true};
  double previous = -INFINITY, value;
  for (size_t column = 0; column < row->count; column++) {
    const char *cell = row->cells[column];
    cell_kind kind = cell_read(cell, MARK_POINT, &value);
    if (kind == CELL_NUMBER) {
      // pandas counts afresh for a column of labels that it joins on.
      bool joined = value == 0 && seen.numbers > 1 && column + 1 == row->count;
      seen.counts_from_zero &= (value == (double)seen.numbers || joined) && !strpbrk(cell, ".,");
      seen.numbers += !joined;
      seen.over_decimals += seen.counts_from_zero && is_over_decimals(s, top, column + shift);
      seen.rises &= value > previous;
      previous = value;
    } else if (kind == CELL_WORD) {
      word_setting setting = look_below(s, top, column + shift, cell);
      seen.words[setting]++;
      seen.names_label |= setting != REPEATED_BELOW && names_a_label(cell);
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
  bool stands_out = seen.numbers >= COUNTING_NAMES || seen.over_decimals > 1;
  if (seen.counts_from_zero && (has_index || sure || stands_out)) return true;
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

// A title as wide as the table is told from a header by the blank line between them, or by
// the sign of a comment.
static bool is_set_apart(const sample *s, size_t top) {
  if (top + 1 == s->count) return false;
  const sample_row *next = &s->rows[top + 1];
  bool apart = next->line > s->rows[top].after.line || strchr("#%/", *s->rows[top].text);
  return apart && !next->numbers && is_full(s, next) && weigh(s, top + 1).words[OVER_NUMBERS];
}

static bool find_by_looks(const sample *s, size_t *found) {
  bool exists = false;
  for (size_t top = 0; top < s->count; top++) {
    const sample_row *row = &s->rows[top];
    if (!is_full(s, row)) continue;
    bool candidate = looks_like_header(s, top);
    if (candidate) *found = top;
    exists |= candidate;
    if (candidate && is_set_apart(s, top)) continue;
    if (row->count == s->usual_count || (candidate && lacks_first_cell(s, top))) break;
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
