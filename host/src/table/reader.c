// Streams a table's rows for one model. Each round cuts the text that has arrived into pieces at
// line ends and parses them at once. A cut inside a quoted cell leaves its piece unfinished; the
// later pieces are then thrown away, and the next round starts from the unfinished row.
//
// A row of bare separators has every value missing, but spreadsheets also leave such rows below a
// table. So they are held back until a row with content follows.
#include <math.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/grow.h"
#include "support/parallel.h"
#include "table/binding.h"

enum { LEAST_PIECE_BYTES = 32 << 10, MOST_PIECES = 8 };
// A piece should have rows enough for a device to share among its threads.
enum { PIECE_ROWS = 1 << 14, LEAST_ROUND_BYTES = 1 << 20, MOST_ROUND_BYTES = 6 << 20 };

typedef struct {
  size_t missing, unknown_words;
} oddities;

typedef struct {
  cursor text; // only the first piece knows its line; the others count from 0
  splitter split;
  word_buffer word;
  double *values;
  const char **labels;
  word_set unknown_labels;
  size_t rows, value_room, label_room;
  size_t bare_rows; // those that end the piece
  oddities odd;
  dendra_status status;
  dendra_error why;
} piece;

struct dendra_reader {
  source input;
  binding bound;
  unsigned threads;
  size_t round_bytes;
  piece pieces[MOST_PIECES];
  size_t next_piece, piece_count; // those of this round that are still to be given
  size_t held_rows;
  double *bare_row;
  oddities odd;
};

// ---- One piece ----

static double word_value(const binding *b, piece *p, size_t feature, const char *cell) {
  double value = dendra_model_category_value(b->model, feature, cell);
  if (!isinf(value)) return value;
  if (cell_is_missing(cell)) return NAN;
  const char *truth = cell_truth(cell);
  value =
      dendra_model_category_value(b->model, feature, truth ? truth : spelling_tidy(cell, &p->word));
  p->odd.unknown_words += isinf(value) != 0;
  return value;
}

static dendra_status take_text(const binding *b, piece *p, size_t feature, double *value) {
  size_t column = b->columns[feature];
  const char *cell = record_cell(&p->split.row, column);
  if (b->holds_words[feature]) {
    *value = word_value(b, p, feature, cell);
  } else {
    cell_kind kind = cell_read(cell, b->shape.marks[column], value);
    if (kind == CELL_NUMBER) return DENDRA_OK;
    const char *truth = cell_truth(cell); // a model from Python has learnt it as 0 or 1
    if (truth) *value = *truth == 'T';
    else if (kind != CELL_MISSING)
      return cell_refuse(cell, p->split.row.line, b->names[feature], &p->why);
  }
  p->odd.missing += isnan(*value) != 0;
  return DENDRA_OK;
}

static dendra_status take_label(const binding *b, piece *p, const char *cell) {
  if (!GROW(p->labels, p->label_room, p->rows + 1)) return fail_memory(&p->why);
  const char *word = spelling_tidy(cell, &p->word), **label = &p->labels[p->rows];
  *label = binding_class(b, word);
  if (*label || cell_is_missing(word)) return DENDRA_OK;
  size_t index;
  TRY(words_add(&p->unknown_labels, word, &index, &p->why));
  *label = p->unknown_labels.words[index];
  return DENDRA_OK;
}

static dendra_status take_row(const binding *b, piece *p) {
  size_t features = b->feature_count, label = b->columns[features];
  if (!GROW(p->values, p->value_room, (p->rows + 1) * features)) return fail_memory(&p->why);
  double *values = p->values + p->rows * features;
  for (size_t i = 0; i < features; i++) {
    values[i] = p->split.row.entries[b->columns[i]].number;
    if (isnan(values[i])) TRY(take_text(b, p, i, &values[i]));
  }
  if (label != WORD_ABSENT) TRY(take_label(b, p, record_cell(&p->split.row, label)));
  p->rows++;
  p->bare_rows = p->split.row.has_content ? 0 : p->bare_rows + 1;
  return DENDRA_OK;
}

// Leaves the piece's cursor at the first row that it did not take.
static dendra_status take_rows(const binding *b, piece *p) {
  for (cursor next = p->text;; p->text = next) {
    TRY(layout_next(&b->shape, &p->split, &next, &p->why));
    if (!p->split.row.count) {
      p->text = next;
      return DENDRA_OK;
    }
    TRY(take_row(b, p));
  }
}

static bool parse_piece(void *context, unsigned worker, size_t index) {
  (void)worker;
  dendra_reader *reader = context;
  piece *p = &reader->pieces[index];
  p->rows = p->bare_rows = 0;
  p->odd = (oddities){0};
  words_free(&p->unknown_labels);
  p->status = take_rows(&reader->bound, p);
  return true;
}

// ---- One round ----

static size_t cut_pieces(dendra_reader *reader, unsigned most) {
  cursor rest = reader->input.unread;
  size_t share = MAX((size_t)(rest.end - rest.at) / most, LEAST_PIECE_BYTES), count = 0;
  while (count + 1 < most && (size_t)(rest.end - rest.at) > share) {
    const char *line_end = memchr(rest.at + share, '\n', (size_t)(rest.end - rest.at) - share);
    if (!line_end) break;
    reader->pieces[count++].text = (cursor){.at = rest.at, .end = line_end + 1, .line = rest.line};
    rest.at = line_end + 1;
    rest.line = 0;
  }
  reader->pieces[count++].text = rest;
  return count;
}

// A fault is reported only when it opens a round, so every row before it is given first.
static dendra_status parse_round(dendra_reader *reader, unsigned most, dendra_error *err) {
  size_t count = cut_pieces(reader, most);
  parallel_for(reader->threads, count, parse_piece, reader);
  const piece *p = reader->pieces;
  if (p->status != DENDRA_OK && !p->rows) return fail(err, p->status, "%s", p->why.message);
  cursor *unread = &reader->input.unread;
  unread->line = 0;
  reader->next_piece = reader->piece_count = 0;
  for (bool whole = true; whole && reader->piece_count < count; reader->piece_count++, p++) {
    unread->at = p->text.at;
    unread->line += p->text.line;
    reader->odd.missing += p->odd.missing;
    reader->odd.unknown_words += p->odd.unknown_words;
    whole = p->text.at == p->text.end;
  }
  return DENDRA_OK;
}

static void note_oddities(dendra_reader *reader) {
  source *input = &reader->input;
  reader->odd.missing -= reader->held_rows * reader->bound.feature_count;
  if (reader->odd.missing) source_note(input, "missing values: %zu", reader->odd.missing);
  if (reader->odd.unknown_words)
    source_note(input, "words that the model does not know: %zu", reader->odd.unknown_words);
  if (reader->held_rows)
    source_note(input, "last rows skipped for having only separators: %zu", reader->held_rows);
  reader->odd = (oddities){0};
  reader->held_rows = 0;
}

static bool has_rows(dendra_reader *reader) {
  for (; reader->next_piece < reader->piece_count; reader->next_piece++) {
    const piece *p = &reader->pieces[reader->next_piece];
    if (p->rows > p->bare_rows) return true;
    reader->held_rows += p->bare_rows;
  }
  return false;
}

static dendra_status find_rows(dendra_reader *reader, dendra_error *err) {
  const cursor *unread = &reader->input.unread;
  while (!has_rows(reader) && (unread->at < unread->end || !unread->final)) {
    const char *start = unread->at;
    TRY(parse_round(reader, reader->threads, err));
    // One row may be longer than the first piece.
    if (unread->at == start && start < unread->end) TRY(parse_round(reader, 1, err));
    if (unread->at == start && !unread->final)
      TRY(source_read(&reader->input, reader->round_bytes, err));
  }
  return DENDRA_OK;
}

static void give_held_row(dendra_reader *reader, dendra_batch *batch) {
  static const char *const no_label = NULL;
  batch->rows.data = reader->bare_row;
  batch->rows.count = 1;
  batch->labels = reader->pieces[reader->next_piece].labels ? &no_label : NULL;
  reader->held_rows--;
}

static void give_piece(dendra_reader *reader, dendra_batch *batch) {
  const piece *p = &reader->pieces[reader->next_piece++];
  batch->rows.data = p->values;
  batch->rows.count = p->rows - p->bare_rows;
  batch->labels = p->labels;
  reader->held_rows = p->bare_rows;
}

dendra_status dendra_reader_next(dendra_reader *reader, dendra_batch *batch, dendra_error *err) {
  *batch =
      (dendra_batch){.rows = {.format = DENDRA_DOUBLES, .columns = reader->bound.feature_count}};
  TRY(source_blame(&reader->input, find_rows(reader, err), err));
  if (!has_rows(reader)) note_oddities(reader);
  else if (reader->held_rows) give_held_row(reader, batch);
  else give_piece(reader, batch);
  return DENDRA_OK;
}

static size_t choose_round_bytes(const dendra_reader *reader) {
  const sample *first = &reader->bound.shape.first_rows;
  const sample_row *row = &first->rows[first->count - 1];
  size_t wanted = (size_t)(row->after.at - row->start.at) * PIECE_ROWS * reader->threads;
  return MIN(MAX(wanted, LEAST_ROUND_BYTES), MOST_ROUND_BYTES);
}

static dendra_status start_reading(dendra_reader *reader, const char *path,
                                   const dendra_model *model, const dendra_table_options *options,
                                   dendra_error *err) {
  TRY(source_open(&reader->input, path, options->monitor, err));
  TRY(binding_settle(&reader->bound, &reader->input, model, options, err));
  reader->bare_row = calloc(reader->bound.feature_count, sizeof *reader->bare_row);
  if (!reader->bare_row) return fail_memory(err);
  for (size_t i = 0; i < reader->bound.feature_count; i++) reader->bare_row[i] = NAN;
  reader->threads = MIN(parallel_threads(options->threads), MOST_PIECES);
  reader->round_bytes = choose_round_bytes(reader);
  for (unsigned i = 0; i < reader->threads; i++)
    layout_start_splitter(&reader->bound.shape, &reader->pieces[i].split);
  return DENDRA_OK;
}

dendra_status dendra_reader_open(const char *path, const dendra_model *model,
                                 const dendra_table_options *options, dendra_reader **out,
                                 dendra_error *err) {
  dendra_table_options chosen = options ? *options : (dendra_table_options){0};
  *out = NULL;
  if (!model) return fail(err, DENDRA_EINVAL, "a reader needs a model");
  dendra_reader *reader = calloc(1, sizeof *reader);
  if (!reader) return fail_memory(err);
  dendra_status status =
      source_blame(&reader->input, start_reading(reader, path, model, &chosen, err), err);
  if (status == DENDRA_OK) *out = reader;
  else dendra_reader_close(reader);
  return status;
}

void dendra_reader_close(dendra_reader *reader) {
  if (!reader) return;
  for (piece *p = reader->pieces; p < reader->pieces + reader->threads; p++) {
    splitter_free(&p->split);
    words_free(&p->unknown_labels);
    free(p->word.text);
    free(p->values);
    free(p->labels);
  }
  free(reader->bare_row);
  binding_free(&reader->bound);
  source_close(&reader->input);
  free(reader);
}
