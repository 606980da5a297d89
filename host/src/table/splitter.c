#include "table/splitter.h"

#include <math.h>

#include "support/decimal.h"
#include "support/error.h"
#include "support/grow.h"

size_t record_extent(const record *row) {
  size_t extent = row->count;
  while (extent && isnan(row->entries[extent - 1].number) && !*record_cell(row, extent - 1))
    extent--;
  return extent;
}

static void start_parser(splitter *s, char separator) {
  csv_init(&s->parser,
           CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
  csv_set_delim(&s->parser, (unsigned char)separator);
  csv_set_blk_size(&s->parser, DENDRA_MAX_CELL_BYTES);
}

// Forgets a row that was not finished.
static void restart_parser(splitter *s) {
  char separator = (char)csv_get_delim(&s->parser);
  csv_free(&s->parser);
  start_parser(s, separator);
}

void splitter_init(splitter *s, char separator, bool merges_gaps) {
  *s = (splitter){.merges_gaps = merges_gaps};
  start_parser(s, separator);
}

void splitter_free(splitter *s) {
  csv_free(&s->parser);
  free(s->number_marks);
  free(s->row.text);
  free(s->row.entries);
}

static bool has_room(splitter *s, size_t size) {
  if (size > DENDRA_MAX_CELL_BYTES) s->trouble = SPLIT_LONG_CELL;
  else if (s->row.count == MOST_COLUMNS) s->trouble = SPLIT_WIDE_ROW;
  else if (!GROW(s->row.text, s->text_room, s->row.size + size + 1) ||
           !GROW(s->row.entries, s->entry_room, s->row.count + 1))
    s->trouble = SPLIT_NO_MEMORY;
  return s->trouble == SPLIT_FINE;
}

// Not inlined, so that on_cell has few registers to save.
__attribute__((noinline)) static void keep_text(splitter *s, const char *text, size_t size) {
  if (text) s->row.has_content = true;
  else if (s->merges_gaps) return;
  else size = 0;
  while (size && text[size - 1] == ' ') size--;
  for (; size && *text == ' '; size--) text++;
  if (!has_room(s, size)) return;
  char *copy = s->row.text + s->row.size;
  s->row.entries[s->row.count++] = (record_entry){NAN, s->row.size};
  s->row.size += size + 1;
  if (size) memcpy(copy, text, size);
  copy[size] = '\0';
}

// libcsv gives NULL for an empty cell without quotes.
static void on_cell(void *text, size_t size, void *context) {
  splitter *s = context;
  size_t column = s->row.count;
  bool marked = column < s->marked_columns && column < s->entry_room && s->number_marks[column];
  if (text && marked &&
      decimal_read(text, s->number_marks[column], &s->row.entries[column].number)) {
    s->row.count++;
    s->row.has_content = true;
  } else {
    keep_text(s, text, size);
  }
}

static void on_row(int terminator, void *context) {
  (void)terminator;
  ((splitter *)context)->row_ended = true;
}

static dendra_status check_row(splitter *s, size_t line, dendra_error *err) {
  if (csv_get_buffer_size(&s->parser) > 2 * (size_t)DENDRA_MAX_CELL_BYTES)
    s->trouble = SPLIT_LONG_CELL;
  if (s->trouble == SPLIT_LONG_CELL)
    return fail(err, DENDRA_ELIMIT,
                "line %zu: a cell is longer than the limit of %d bytes, or a quote is not closed",
                line, DENDRA_MAX_CELL_BYTES);
  if (s->trouble == SPLIT_WIDE_ROW)
    return fail(err, DENDRA_ELIMIT, "line %zu: more columns than the limit of %d", line,
                MOST_COLUMNS);
  if (csv_error(&s->parser) == CSV_EPARSE)
    return fail(err, DENDRA_EFORMAT,
                "line %zu: a quote is out of place or not closed; write 5\" as \"5\"\"\"", line);
  return s->trouble || csv_error(&s->parser) ? fail_memory(err) : DENDRA_OK;
}

// A CR at the end of what has arrived may be half of a CRLF.
static bool is_whole(const cursor *place, const char *line_end) {
  return place->final || line_end + (*line_end == '\r') < place->end;
}

// Feeds libcsv a line at a time, so that each row's place is known, until a row or the text ends.
static dendra_status split_row(splitter *s, cursor *place, dendra_error *err) {
  s->row.count = s->row.size = 0;
  s->row.start = place->at;
  s->row.line = place->line;
  s->row_ended = s->row.has_content = false;
  s->trouble = SPLIT_FINE;
  while (!s->row_ended && (place->at < place->end || place->final)) {
    const char *stop = cursor_line_end(place);
    bool last = stop == place->end;
    if (!*stop && !last)
      return fail(err, DENDRA_EFORMAT,
                  "line %zu: a NUL byte, so this is not UTF-8 text; save the table as CSV in UTF-8",
                  place->line);
    if (!is_whole(place, stop)) break;
    csv_parse(&s->parser, place->at, (size_t)(stop - place->at) + !last, on_cell, on_row, s);
    if (last && !csv_error(&s->parser)) csv_fini(&s->parser, on_cell, on_row, s);
    TRY(check_row(s, s->row.line, err));
    s->row_ended |= last;
    if (!s->row_ended && stop[0] == '\r' && stop[1] == '\n') // inside quotes
      csv_parse(&s->parser, stop + 1, 1, on_cell, on_row, s);
    cursor_pass_line(place, stop);
  }
  return DENDRA_OK;
}

// Files that were joined, and loggers that restart, repeat their title and header.
static bool is_heading(const splitter *s, const char *line) {
  line = after_byte_order_mark(line);
  for (size_t i = 0; s->headings && i < s->headings->count; i++) {
    const char *heading = s->headings->words[i], *next = line;
    while (*heading && *heading == *next) heading++, next++;
    if (!*heading && strchr("\r\n", *next)) return true;
  }
  return false;
}

static bool skip_line(splitter *s, cursor *place) {
  if (!is_comment(place->at) && !is_heading(s, place->at)) return false;
  const char *stop = cursor_line_end(place);
  if (!is_whole(place, stop) || (!*stop && stop < place->end)) return false;
  cursor_pass_line(place, stop);
  s->skipped_lines++;
  return true;
}

dendra_status splitter_pad(splitter *s, dendra_error *err) {
  keep_text(s, "", 0);
  return check_row(s, s->row.line, err);
}

dendra_status splitter_next(splitter *s, cursor *place, dendra_error *err) {
  dendra_status status = DENDRA_OK;
  while (place->at < place->end) {
    if (skip_line(s, place)) continue;
    cursor after = *place;
    status = split_row(s, &after, err);
    if (status != DENDRA_OK || !s->row_ended) {
      restart_parser(s);
      break;
    }
    *place = after;
    if (s->row.has_content || s->row.count > 1) return DENDRA_OK;
    if (s->keeps_blank_lines) return s->row.count ? DENDRA_OK : splitter_pad(s, err);
  }
  s->row.count = 0;
  return status;
}
