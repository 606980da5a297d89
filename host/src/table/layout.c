#include "table/layout.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "table/table.h"

enum { SAMPLE_BYTES = 64 << 10, ENOUGH_ROWS = 32 };

// ---- The first rows ----

static bool has_enough(const layout *l, const cursor *text, name_list expected, bool eager) {
  const sample *s = &l->first_rows;
  size_t size = (size_t)(text->end - text->at);
  if (text->final || s->count == SAMPLE_ROWS || (s->count && size > MOST_ROW_BYTES / 2))
    return true;
  if (size >= SAMPLE_BYTES && (s->count >= ENOUGH_ROWS || s->fault)) return true;
  if (!eager || !s->count) return false;
  const sample_row *last = &s->rows[s->count - 1];
  bool has_row = s->count > l->top.row + l->top.exists;
  if (l->top.recognised) return has_row || *cursor_line_end(&last->after); // a row of gaps
  // Anything else may still be a title.
  return has_row && (last->filled >= MAX(expected.count, 2) || last->numbers >= expected.count);
}

static dendra_status look_at(layout *l, cursor text, name_list expected, dendra_error *err) {
  TRY(sample_take(&l->first_rows, text, err));
  return l->first_rows.count ? header_find(&l->first_rows, expected, &l->top, err) : DENDRA_OK;
}

// NumPy writes its header as the last comment above the rows.
static dendra_status try_comment(layout *l, cursor text, name_list expected, dendra_error *err) {
  const sample *s = &l->first_rows;
  const sample_row *first = &s->rows[l->top.row];
  cursor comment = {0};
  for (cursor line = first->start; line.at < first->text;
       cursor_pass_line(&line, cursor_line_end(&line)))
    if (is_comment(line.at)) comment = line;
  if (!comment.at) return DENDRA_OK;
  comment.at += strlen("# ");
  TRY(look_at(l, comment, expected, err));
  bool is_header = s->count && l->top.exists && !l->top.row && s->rows->count == s->usual_count;
  return is_header ? DENDRA_OK : look_at(l, text, expected, err);
}

static dendra_status read_sample(layout *l, source *input, name_list expected, bool eager,
                                 dendra_error *err) {
  cursor *text = &input->unread;
  do {
    TRY(source_read(input, MAX(SAMPLE_BYTES, (size_t)(text->end - text->at)), err));
    text->at = after_byte_order_mark(text->at);
    TRY(foreign_refuse(text, err));
    TRY(look_at(l, *text, expected, err));
  } while (!has_enough(l, text, expected, eager));
  if (!l->first_rows.count) return fail(err, DENDRA_EFORMAT, "the table is empty");
  return l->top.exists ? DENDRA_OK : try_comment(l, *text, expected, err);
}

// ---- The columns ----

static void measure_width(layout *l) {
  const sample *s = &l->first_rows;
  const sample_row *row = &s->rows[l->top.row];
  size_t cells = row->count + l->top.is_short;
  l->filled_width = MAX(row->extent + l->top.is_short, 1);
  for (size_t i = l->first_data; i < s->count; i++)
    if (s->rows[i].count == cells) l->filled_width = MAX(l->filled_width, s->rows[i].extent);
  l->width = l->top.exists ? l->filled_width : cells;
  l->most_cells = s->usual_extent < s->usual_count ? MAX(cells, s->usual_count) : cells;
}

// pandas repeats the name 0 above labels that it joins on, so that one counts as no name.
static const char *given_name(const layout *l, size_t column) {
  if (!l->top.exists || column < l->top.is_short) return "";
  const char *name = sample_cell(&l->first_rows, l->top.row, column - l->top.is_short);
  return column > l->has_index && !strcmp(name, "0") && !strcmp(l->names[l->has_index], "0") ? ""
                                                                                             : name;
}

static dendra_status name_columns(layout *l, dendra_error *err) {
  l->names = calloc(l->width, sizeof *l->names);
  if (!l->names) return fail_memory(err);
  l->has_index = l->top.exists && !*given_name(l, 0);
  word_buffer buffer = {0};
  for (size_t i = 0; i < l->width; i++) {
    const char *name = spelling_tidy(given_name(l, i), &buffer);
    l->names[i] = strdup(*name ? name : table_default_name(i).text);
    if (!l->names[i]) break;
    l->name_count++;
  }
  free(buffer.text);
  if (l->name_count < l->width) return fail_memory(err);
  static const char *const remarks[] = {"comment", "comments", "remark", "remarks", "notes", NULL};
  l->has_remarks = names_among(l->names[l->width - 1], remarks);
  return DENDRA_OK;
}

// A line of numbers alone may come again as a row.
static dendra_status keep_headings(layout *l, dendra_error *err) {
  for (const sample_row *row = l->first_rows.rows; row < l->first_rows.rows + l->first_data;
       row++) {
    if (row->count && row->numbers == row->filled) continue;
    char *line = strndup(row->text, strcspn(row->text, "\r\n"));
    size_t index;
    dendra_status status = line ? words_add(&l->headings, line, &index, NULL) : DENDRA_ENOMEM;
    free(line);
    if (status == DENDRA_ENOMEM) return fail_memory(err);
  }
  return DENDRA_OK;
}

static dendra_status lay_out(layout *l, source *input, dendra_error *err) {
  const sample_row *row = &l->first_rows.rows[l->top.row];
  l->top_line = row->line;
  l->first_data = l->top.row + l->top.exists;
  input->unread = l->top.exists ? row->after : l->top.row ? row->start : l->first_rows.start;
  measure_width(l);
  TRY(name_columns(l, err));
  return keep_headings(l, err);
}

dendra_status layout_settle(layout *l, source *input, name_list expected, bool eager,
                            dendra_error *err) {
  TRY(read_sample(l, input, expected, eager, err));
  const sample *s = &l->first_rows;
  if (!s->rows[l->top.row].count) return fail(err, s->fault, "%s", s->why.message);
  if (l->top.row) source_note(input, "skipped the title above line %zu", s->rows[l->top.row].line);
  return lay_out(l, input, err);
}

static void forget_header(layout *l) {
  while (l->name_count) free(l->names[--l->name_count]);
  free(l->names);
  words_free(&l->headings);
}

dendra_status layout_drop_header(layout *l, source *input, dendra_error *err) {
  forget_header(l);
  l->top = (header){.row = l->top.row};
  return lay_out(l, input, err);
}

void layout_free(layout *l) {
  sample_free(&l->first_rows);
  forget_header(l);
}

// ---- The rows ----

dendra_status layout_start_splitter(const layout *l, splitter *split, dendra_error *err) {
  splitter_init(split, l->first_rows.separator, l->first_rows.merges_gaps);
  split->headings = &l->headings;
  split->keeps_blank_lines = l->width == 1;
  split->number_marks = calloc(l->width, sizeof *split->number_marks);
  split->marked_columns = l->width;
  return split->number_marks ? DENDRA_OK : fail_memory(err);
}

// People double a tab to line a row up.
static bool fits_with_tabs_merged(const layout *l, splitter *split, cursor row_start) {
  if (l->first_rows.separator != '\t' || split->merges_gaps) return false;
  split->merges_gaps = true;
  dendra_status status = splitter_next(split, &row_start, NULL);
  split->merges_gaps = false;
  return status == DENDRA_OK && split->row.count == l->width;
}

static bool is_no_row(const layout *l, const record *row) {
  if (!row->count || row->count == l->width) return false;
  if (!row->has_content) return row->count < l->width;
  return *row->start == '#' && !cell_is_missing(record_cell(row, 0));
}

dendra_status layout_next(const layout *l, splitter *split, cursor *place, dendra_error *err) {
  const record *row = &split->row;
  for (;; split->skipped_lines += row->has_content) {
    TRY(splitter_next(split, place, err));
    if (l->has_remarks && row->count && row->count + 1 == l->width) return splitter_pad(split, err);
    if (!is_no_row(l, row)) break;
  }
  size_t count = row->count;
  if (count == l->width || !count || !row->has_content) return DENDRA_OK;
  if (count > l->width && count <= l->most_cells && record_extent(row) <= l->width)
    return DENDRA_OK;
  cursor start = {row->start, place->end, place->final, row->line};
  if (count > l->width && fits_with_tabs_merged(l, split, start)) return DENDRA_OK;
  *place = start;
  return fail(err, DENDRA_EFORMAT, "line %zu: the row has %zu cell%s, but line %zu has %zu",
              start.line, count, count == 1 ? "" : "s", l->top_line, l->width);
}
