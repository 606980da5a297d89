#include "table/label.h"

#include <stdlib.h>

#include "table/table.h"

enum { FEW_WHOLE_LABELS = 8, FEW_DECIMAL_LABELS = 3 };

// Classes that are numbers are few, or else whole and close together. Readings are neither. The
// first of several files may be of a sensor at rest, so there few values prove nothing: they must
// be two or three small numbers, or start where classes are counted from.
static bool holds_readings(const layout *l, size_t column, bool among_files) {
  double values[SAMPLE_ROWS];
  size_t count = 0, distinct = 0;
  bool has_fractions = false;
  for (size_t row = l->first_data; row < l->first_rows.count; row++) {
    cell_kind kind =
        cell_read(sample_cell(&l->first_rows, row, column), MARK_EITHER, &values[count]);
    if (kind == CELL_WORD) return false;
    if (kind == CELL_NUMBER) has_fractions |= floor(values[count]) < values[count];
    count += kind == CELL_NUMBER;
  }
  sort_numbers(values, count);
  for (size_t i = 0; i < count; i++) distinct += !i || values[i] != values[i - 1];
  double latest_start = distinct > FEW_DECIMAL_LABELS ? 1 : UINT8_MAX;
  if (among_files && count && (has_fractions || values[0] < -1 || values[0] > latest_start))
    return true;
  if (distinct <= (has_fractions ? FEW_DECIMAL_LABELS : FEW_WHOLE_LABELS)) return false;
  if (has_fractions) return distinct > FEW_WHOLE_LABELS || 2 * distinct > count;
  return 2 * distinct > count || values[0] < -1 ||
         values[count - 1] - values[0] > 2 * (double)distinct;
}

// accZ after accY.
static bool is_third_axis(const layout *l, size_t column) {
  const char *name = l->names[column], *before = l->names[column - (column > 0)];
  while (*name && *name == *before) name++, before++;
  return (*name == 'z' || *name == 'Z') && *before == *name - 1 && !strcmp(name + 1, before + 1);
}

// pixel783 after pixel782.
static bool ends_a_series(const layout *l, size_t column) {
  if (!column || table_default_place(l->names[column])) return false;
  const char *name = l->names[column], *before = l->names[column - 1];
  size_t stem = strcspn(name, "0123456789");
  return name[stem] && !strncmp(name, before, stem) &&
         strtoul(name + stem, NULL, 10) == strtoul(before + stem, NULL, 10) + 1;
}

static bool is_constant(const layout *l, size_t column) {
  for (size_t row = l->first_data + 1; row < l->first_rows.count; row++)
    if (strcmp(sample_cell(&l->first_rows, row, column),
               sample_cell(&l->first_rows, row - 1, column)) != 0)
      return false;
  return true;
}

bool is_for_remarks(const layout *l, size_t column) {
  if (!l->has_remarks || column + 1 != l->width) return false;
  size_t filled = 0;
  for (size_t row = l->first_data; row < l->first_rows.count; row++)
    filled += *sample_cell(&l->first_rows, row, column) != '\0';
  return is_constant(l, column) || 2 * filled < l->first_rows.count - l->first_data;
}

static size_t find_last(const layout *l, const uint8_t *asked) {
  size_t last = l->width - 1;
  if (last && is_for_remarks(l, last)) last--;
  while (last && asked[last] & (IGNORED | WEIGHT | RECORDING)) last--;
  return last;
}

size_t label_find_named(const layout *l, const uint8_t *asked) {
  for (size_t column = l->width; column--;)
    if (names_a_label(l->names[column]) && !(asked && asked[column] & ~WORDS)) return column;
  return WORD_ABSENT;
}

size_t label_guess(const sheet *s, const uint8_t *asked) {
  const layout *l = &s->files->shape;
  size_t last = find_last(l, asked), named = label_find_named(l, asked);
  bool is_feature =
      asked[last] & KEPT || holds_readings(l, last, s->file_count > 1) || ends_a_series(l, last);
  if (named == last) return last;
  if (named != WORD_ABSENT) {
    is_feature |= is_constant(l, last);
    sheet_note(s, "the label is column '%.60s', not '%.60s'; --label names another",
               l->names[is_feature ? named : last], l->names[is_feature ? last : named]);
    return is_feature ? named : last;
  }
  if (s->file_count == 1) return last;
  is_feature |= is_third_axis(l, last);
  if (is_feature)
    sheet_note(s, "no label column, so each file is named after its class; --label names one");
  else
    sheet_note(
        s, "the label is column '%.60s'; with --keep '%.60s', each file is named after its class",
        l->names[last], l->names[last]);
  return is_feature ? WORD_ABSENT : last;
}
