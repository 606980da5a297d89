// Most lines only need cutting at their separators, which is several times quicker than parsing
// them. libcsv parses a row whose quotes do more than stand around a whole cell.
#include "table/splitter.h"

#include <endian.h>
#include <math.h>
#include <sys/param.h>

#include "support/decimal.h"
#include "support/error.h"
#include "support/grow.h"

// So short a line can pass no limit.
enum { MOST_PLAIN_BYTES = MIN(+MOST_COLUMNS, +DENDRA_MAX_CELL_BYTES) };

size_t record_extent(const record *row) {
  size_t extent = row->count;
  while (extent && !row->entries[extent - 1].size) extent--;
  return extent;
}

static void start_parser(splitter *s) {
  csv_init(&s->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL | CSV_REPALL_NL);
  csv_set_delim(&s->parser, (unsigned char)s->separator);
  csv_set_blk_size(&s->parser, DENDRA_MAX_CELL_BYTES);
}

// Forgets a row that was not finished.
static void restart_parser(splitter *s) {
  csv_free(&s->parser);
  start_parser(s);
}

void splitter_init(splitter *s, char separator, bool merges_gaps) {
  *s = (splitter){.separator = separator, .merges_gaps = merges_gaps};
  start_parser(s);
}

void splitter_free(splitter *s) {
  csv_free(&s->parser);
  free(s->number_marks);
  free(s->row.text);
  free(s->row.entries);
}

static bool has_room(splitter *s, size_t cells, size_t bytes) {
  if (cells > MOST_COLUMNS) s->trouble = SPLIT_WIDE_ROW;
  else if (!GROW(s->row.text, s->text_room, bytes + WORD_KEY_BYTES) ||
           !GROW(s->row.entries, s->entry_room, cells))
    s->trouble = SPLIT_NO_MEMORY;
  return s->trouble == SPLIT_FINE;
}

static bool is_blank(char character) { return character == ' ' || character == '\t'; }

// Trims and ends a cell that lies in the row's text, and reads it if it is a plain number.
__attribute__((always_inline)) static inline void
finish_cell(char *text, uint32_t start, uint32_t end, char mark, record_entry *entry) {
  text[end] = '\0';
  while (is_blank(text[start])) start++;
  while (start < end && is_blank(text[end - 1])) text[--end] = '\0';
  *entry = (record_entry){NAN, start, end - start};
  if (mark) decimal_read(text + start, mark, &entry->number);
}

static char number_mark(const splitter *s, size_t column) {
  return column < s->marked_columns ? s->number_marks[column] : '\0';
}

// libcsv gives NULL for an empty cell without quotes.
static void on_cell(void *text, size_t size, void *context) {
  splitter *s = context;
  record *row = &s->row;
  if (text) row->has_content = true;
  else if (s->merges_gaps) return;
  else size = 0;
  if (size > DENDRA_MAX_CELL_BYTES) s->trouble = SPLIT_LONG_CELL;
  if (!has_room(s, row->count + 1, row->size + size + 1)) return;
  if (size) memcpy(row->text + row->size, text, size);
  finish_cell(row->text, row->size, row->size + size, number_mark(s, row->count),
              &row->entries[row->count]);
  row->count++;
  row->size += size + 1;
}

static const uint64_t each_byte = 0x0101010101010101;

// Of eight bytes, 1 for each that is the wanted one and 0 for the others.
static uint64_t find_bytes(const char *text, char wanted) {
  uint64_t bytes, low_bits = 0x7f * each_byte;
  memcpy(&bytes, text, sizeof bytes);
  bytes = le64toh(bytes) ^ (uint8_t)wanted * each_byte;
  return ~(((bytes & low_bits) + low_bits) | bytes | low_bits) >> 7;
}

// A bit for the end of each cell in the next 64 bytes. Testing each byte in turn would be
// mispredicted once a cell.
static uint64_t find_ends(const char *text, uint32_t size, char separator, size_t *quotes) {
  const uint64_t gather = 0x0102040810204080;
  uint64_t ends = size < 64 ? (uint64_t)1 << size : 0, quotes_by_byte = 0;
  for (uint32_t i = 0; i < MIN(size, 64); i += 8) {
    ends |= find_bytes(text + i, separator) * gather >> 56 << i;
    quotes_by_byte += find_bytes(text + i, '"');
  }
  *quotes += quotes_by_byte * each_byte >> 56;
  return ends;
}

// False if the line has any other quotes than those around a cell.
static bool cut_line(splitter *s, const char *line, uint32_t size) {
  if (!has_room(s, size + 1, size + sizeof(uint64_t))) return false;
  const splitter known = *s; // which the text cannot alias
  char *text = memcpy(known.row.text, line, size);
  memset(text + size, 0, sizeof(uint64_t));
  size_t quotes = 0, cells = 0, content = 0;
  for (uint32_t block = 0, start = 0; block <= size; block += 64) {
    uint64_t ends = find_ends(text + block, size - block, known.separator, &quotes);
    for (; ends; ends &= ends - 1, cells++) {
      uint32_t end = block + (uint32_t)__builtin_ctzll(ends), inset = 0;
      if (quotes && text[start] == '"' && end > start + 1 && text[end - 1] == '"') {
        inset = 1;
        quotes -= 2;
      }
      finish_cell(text, start + inset, end - inset, number_mark(&known, cells),
                  &known.row.entries[cells]);
      content |= known.row.entries[cells].size | inset;
      start = end + 1;
    }
  }
  s->row.count = cells;
  s->row.size = size + 1;
  s->row.has_content = content;
  return !quotes;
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
static dendra_status parse_row(splitter *s, cursor *place, dendra_error *err) {
  s->row.count = s->row.size = 0;
  s->row_ended = s->row.has_content = false;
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

static dendra_status split_row(splitter *s, cursor *place, dendra_error *err) {
  s->row.start = place->at;
  s->row.line = place->line;
  s->trouble = SPLIT_FINE;
  const char *stop = cursor_line_end(place);
  size_t size = (size_t)(stop - place->at);
  bool may_cut = *stop && !s->merges_gaps && size < MOST_PLAIN_BYTES && is_whole(place, stop);
  if (!may_cut || !cut_line(s, place->at, (uint32_t)size)) return parse_row(s, place, err);
  cursor_pass_line(place, stop);
  s->row_ended = true;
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
  on_cell("", 0, s);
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
