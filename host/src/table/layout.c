#include "table/layout.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "table/table.h"

enum { SAMPLE_BYTES = 64 << 10, ENOUGH_ROWS = 32 };

static void pass_byte_order_mark(cursor *text) {
  static const char mark[] = "\xef\xbb\xbf";
  if (!strncmp(text->at, mark, strlen(mark))) text->at += strlen(mark);
}

static bool has_enough(const layout *l, const header *top, const cursor *text, name_list expected,
                       bool eager) {
  const sample *s = &l->first_rows;
  size_t size = (size_t)(text->end - text->at);
  if (text->final || s->count == SAMPLE_ROWS || (s->count && size > MOST_ROW_BYTES / 2))
    return true;
  if (size >= SAMPLE_BYTES && (s->count >= ENOUGH_ROWS || s->fault)) return true;
  if (!eager || s->count <= top->row + top->exists) return false;
  // Anything else may still be a title.
  return top->recognised || s->rows[s->count - 1].filled >= MAX(expected.count, 2) ||
         s->rows[s->count - 1].numbers >= expected.count;
}

static dendra_status read_sample(layout *l, source *input, name_list expected, bool eager,
                                 header *top, dendra_error *err) {
  *top = (header){0};
  do {
    cursor *text = &input->unread;
    TRY(source_read(input, MAX(SAMPLE_BYTES, (size_t)(text->end - text->at)), err));
    pass_byte_order_mark(text);
    TRY(sample_take(&l->first_rows, *text, err));
    if (l->first_rows.count) TRY(header_find(&l->first_rows, expected, top, err));
  } while (!has_enough(l, top, &input->unread, expected, eager));
  return l->first_rows.count ? DENDRA_OK : fail(err, DENDRA_EFORMAT, "the table is empty");
}

static void measure_width(layout *l, const header *top) {
  const sample *s = &l->first_rows;
  const sample_row *row = &s->rows[top->row];
  size_t cells = row->count + top->is_short;
  l->filled_width = MAX(row->extent + top->is_short, 1);
  for (size_t i = l->first_data; i < s->count; i++)
    if (s->rows[i].count == cells) l->filled_width = MAX(l->filled_width, s->rows[i].extent);
  l->width = top->exists ? l->filled_width : cells;
  l->most_cells = s->usual_extent < s->usual_count ? MAX(cells, s->usual_count) : cells;
}

static dendra_status name_columns(layout *l, const header *top, dendra_error *err) {
  const char *const *cells = l->first_rows.rows[top->row].cells;
  l->names = calloc(l->width, sizeof *l->names);
  if (!l->names) return fail_memory(err);
  l->has_index = top->exists && (top->is_short || !*cells[0]);
  word_buffer buffer = {0};
  for (size_t i = 0; i < l->width; i++) {
    const char *name = top->exists && i >= top->is_short ? cells[i - top->is_short] : "";
    l->names[i] = strdup(*name ? spelling_tidy(name, &buffer) : table_default_name(i).text);
    if (!l->names[i]) break;
    l->name_count++;
  }
  free(buffer.text);
  return l->name_count == l->width ? DENDRA_OK : fail_memory(err);
}

// A column follows its own numbers, or else the other columns, or else the separator's custom.
static dendra_status settle_marks(layout *l, dendra_error *err) {
  const sample *s = &l->first_rows;
  l->marks = calloc(l->width, sizeof *l->marks);
  l->number_marks = calloc(l->width, sizeof *l->number_marks);
  if (!l->marks || !l->number_marks) return fail_memory(err);
  decimal_mark overall = MARK_UNSEEN;
  for (size_t i = l->first_data; i < s->count; i++) {
    for (size_t column = 0; column < MIN(l->width, s->rows[i].count); column++) {
      const char *cell = s->rows[i].cells[column];
      if (l->marks[column] == MARK_POINT && !strchr(cell, ',')) continue;
      overall |= l->marks[column] |= cell_mark(cell);
    }
  }
  if (s->separator == ',' && overall == MARK_BOTH) overall = MARK_UNSEEN;
  if (s->separator == ',' && overall == MARK_COMMA) overall = MARK_EITHER;
  if (s->separator == ';' && overall == MARK_UNSEEN) overall = MARK_EITHER;
  for (size_t column = 0; column < l->width; column++)
    if (l->marks[column] == MARK_UNSEEN) l->marks[column] = overall;
  return DENDRA_OK;
}

dendra_status layout_settle(layout *l, source *input, name_list expected, bool eager,
                            dendra_error *err) {
  header top;
  TRY(read_sample(l, input, expected, eager, &top, err));
  const sample *s = &l->first_rows;
  const sample_row *row = &s->rows[top.row];
  if (!row->count) return fail(err, s->fault, "%s", s->why.message);
  l->has_header = top.exists;
  l->top_line = row->line;
  l->first_data = top.row + top.exists;
  measure_width(l, &top);
  TRY(name_columns(l, &top, err));
  TRY(settle_marks(l, err));
  if (top.row) source_note(input, "skipped the title above line %zu", row->line);
  input->unread = top.exists ? row->after : row->start;
  return DENDRA_OK;
}

void layout_expect_numbers(layout *l, size_t column) {
  l->number_marks[column] = cell_plain_mark(l->marks[column]);
}

void layout_start_splitter(const layout *l, splitter *split) {
  splitter_init(split, l->first_rows.separator);
  split->number_marks = l->number_marks;
  split->marked_columns = l->width;
}

dendra_status layout_next(const layout *l, splitter *split, cursor *place, dendra_error *err) {
  const record *row = &split->row;
  cursor before;
  do {
    before = *place;
    TRY(splitter_next(split, place, err));
  } while (row->count && row->count < l->width && !row->has_content);
  if (row->count == l->width || !row->count || !row->has_content) return DENDRA_OK;
  if (row->count > l->width && row->count <= l->most_cells && record_extent(row) <= l->width)
    return DENDRA_OK;
  *place = before;
  return fail(err, DENDRA_EFORMAT, "line %zu: the row has %zu cell%s, but line %zu has %zu",
              row->line, row->count, row->count == 1 ? "" : "s", l->top_line, l->width);
}

void layout_free(layout *l) {
  sample_free(&l->first_rows);
  for (size_t i = 0; i < l->name_count; i++) free(l->names[i]);
  free(l->names);
  free(l->marks);
  free(l->number_marks);
}
