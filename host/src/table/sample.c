#include "table/sample.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "table/cell.h"
#include "table/splitter.h"

void sample_free(sample *s) {
  while (s->count) free(s->rows[--s->count].cells);
}

// One allocation holds the pointers and then the text.
static dendra_status copy_row(sample_row *row, const record *split, dendra_error *err) {
  row->cells = malloc(split->count * sizeof *row->cells + split->size);
  if (!row->cells) return fail_memory(err);
  const char *text = memcpy(row->cells + split->count, split->text, split->size);
  row->count = split->count;
  row->extent = record_extent(split);
  for (size_t i = 0; i < split->count; i++) {
    row->cells[i] = text + split->entries[i].start;
    row->filled += *row->cells[i] != '\0';
    row->numbers += cell_is_number(row->cells[i]);
  }
  return DENDRA_OK;
}

// A line that cannot be split may be a title, so the sample goes on after it.
static bool pass_line(cursor *text) {
  const char *stop = cursor_line_end(text);
  if (*stop) cursor_pass_line(text, stop);
  return *stop;
}

static dendra_status split_rows(sample *s, splitter *split, cursor text, dendra_error *err) {
  for (bool more = true; more && s->count < SAMPLE_ROWS;) {
    cursor start = text;
    dendra_status status = splitter_next(split, &text, s->fault ? NULL : &s->why);
    if (status == DENDRA_ENOMEM) return fail_memory(err);
    if (status == DENDRA_OK && !split->row.count) break;
    if (status == DENDRA_OK && !split->row.has_content) continue;
    sample_row *row = &s->rows[s->count++];
    *row = (sample_row){.start = start, .text = split->row.start};
    if (status == DENDRA_OK) TRY(copy_row(row, &split->row, err));
    else more = status == DENDRA_EFORMAT && pass_line(&text);
    if (!s->fault) s->fault = status;
    row->line = split->row.line;
    row->after = text;
  }
  return DENDRA_OK;
}

// Among equals, the later row decides, since titles come first.
static void find_usual_shape(sample *s) {
  for (size_t i = 0; i < s->count; i++) {
    size_t alike = 0, extent = 0, count = s->rows[i].count;
    for (size_t j = 0; j < s->count; j++) {
      if (s->rows[j].count != count) continue;
      alike++;
      extent = MAX(extent, s->rows[j].extent);
    }
    bool may_be_title = count < 2 && i + 1 < s->count;
    if (alike < s->usual_rows || may_be_title) continue;
    s->usual_count = count;
    s->usual_rows = alike;
    s->usual_extent = extent;
  }
}

typedef struct {
  char separator;
  bool merges_gaps;
} dialect;

static dendra_status split_at(sample *s, dialect form, cursor text, dendra_error *err) {
  *s = (sample){.separator = form.separator, .merges_gaps = form.merges_gaps, .start = text};
  splitter split;
  splitter_init(&split, form.separator, form.merges_gaps);
  dendra_status status = split_rows(s, &split, text, err);
  splitter_free(&split);
  find_usual_shape(s);
  return status;
}

static size_t count_numbers(const sample *s) {
  size_t numbers = 0;
  for (size_t i = 0; i < s->count; i++) numbers += s->rows[i].numbers;
  return numbers;
}

// The true separator gives the most rows of one width, and then the most numbers. Spaces stand in
// many a label, so they separate only where nothing else does.
static bool is_better(const sample *other, const sample *best) {
  if (other->usual_count < 2) return false;
  if (other->separator == ' ' && best->usual_count >= 2 && 2 * best->usual_rows > best->count)
    return false;
  if (other->separator == best->separator) // but merged
    return other->usual_rows == other->count && best->usual_rows < best->count;
  if (best->usual_count < 2) return true;
  if (other->usual_rows != best->usual_rows) return other->usual_rows > best->usual_rows;
  return count_numbers(other) >= count_numbers(best);
}

dendra_status sample_take(sample *s, cursor text, dendra_error *err) {
  static const dialect others[] = {{'|', false}, {';', false}, {'\t', false},
                                   {'\t', true}, {' ', true},  {0}};
  sample_free(s);
  TRY(split_at(s, (dialect){',', false}, text, err));
  for (const dialect *form = others; form->separator; form++) {
    if (!memchr(text.at, form->separator, (size_t)(text.end - text.at))) continue;
    sample other;
    dendra_status status = split_at(&other, *form, text, err);
    bool better = status == DENDRA_OK && is_better(&other, s);
    sample_free(better ? s : &other);
    if (better) *s = other;
    TRY(status);
  }
  return DENDRA_OK;
}
