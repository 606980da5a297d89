// Streams a table's rows for one model. Each round cuts the text that has arrived into pieces at
// line ends and parses them at once. A cut inside a quoted cell leaves its piece unfinished; the
// later pieces are then thrown away, and the next round starts from the unfinished row. So are the
// pieces after one that learns the file's decimal mark.
#include <stdlib.h>
#include <sys/param.h>

#include "model/model.h"
#include "support/error.h"
#include "support/parallel.h"
#include "table/piece.h"
#include "table/window_reader.h"

enum { LEAST_PIECE_BYTES = 32 << 10, MOST_PIECES = 8 };
// A piece should have rows enough for a device to share among its threads.
enum { PIECE_ROWS = 1 << 14, LEAST_ROUND_BYTES = 1 << 20, MOST_ROUND_BYTES = 6 << 20 };

struct dendra_reader {
  source input;
  binding bound;
  convention marks;
  unsigned threads;
  size_t round_bytes;
  piece pieces[MOST_PIECES];
  size_t next_piece, piece_count; // those of this round that are still to be given
  oddities odd;
  window_reader *windows; // for a model of recordings
  bool gives_windows;
};

static bool parse_piece(void *context, unsigned worker, size_t index) {
  (void)worker;
  dendra_reader *reader = context;
  reader->pieces[index].marks = reader->marks;
  piece_parse(&reader->pieces[index], &reader->bound);
  return true;
}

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
    reader->odd.new_words += p->odd.new_words;
    reader->odd.skipped_lines += p->odd.skipped_lines;
    whole = p->text.at == p->text.end && !memcmp(&p->marks, &reader->marks, sizeof p->marks);
    reader->marks = p->marks;
  }
  return DENDRA_OK;
}

static void note_oddities(dendra_reader *reader) {
  source *input = &reader->input;
  if (reader->odd.missing) source_note(input, "missing values: %zu", reader->odd.missing);
  if (reader->odd.new_words)
    source_note(input, "words that the model does not know: %zu", reader->odd.new_words);
  layout_note_skipped(input, reader->odd.skipped_lines);
  reader->odd = (oddities){0};
}

static bool has_rows(dendra_reader *reader) {
  while (reader->next_piece < reader->piece_count && !reader->pieces[reader->next_piece].rows)
    reader->next_piece++;
  return reader->next_piece < reader->piece_count;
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

static void give_piece(dendra_reader *reader, dendra_batch *batch) {
  const piece *p = &reader->pieces[reader->next_piece++];
  batch->rows.data = p->values;
  batch->rows.count = p->rows;
  batch->labels = p->labels;
  batch->targets = p->targets;
  batch->recordings = p->recordings;
}

static dendra_status next_rows(dendra_reader *reader, dendra_batch *batch, dendra_error *err) {
  *batch =
      (dendra_batch){.rows = {.format = DENDRA_DOUBLES, .columns = reader->bound.feature_count}};
  TRY(source_blame(&reader->input, find_rows(reader, err), err));
  if (has_rows(reader)) give_piece(reader, batch);
  else note_oddities(reader);
  return DENDRA_OK;
}

static dendra_status next_windows(dendra_reader *reader, dendra_batch *batch, dendra_error *err) {
  for (;;) {
    TRY(source_blame(&reader->input, window_reader_next(reader->windows, batch, err), err));
    if (batch->rows.count) return DENDRA_OK;
    dendra_batch samples;
    TRY(next_rows(reader, &samples, err));
    window_reader_feed(reader->windows, &samples);
    if (!samples.rows.count) break;
  }
  size_t short_ones = window_reader_finish(reader->windows);
  if (short_ones)
    source_note(&reader->input, "recordings that are shorter than a window: %zu", short_ones);
  return DENDRA_OK;
}

dendra_status dendra_reader_next(dendra_reader *reader, dendra_batch *batch, dendra_error *err) {
  return reader->gives_windows ? next_windows(reader, batch, err) : next_rows(reader, batch, err);
}

static size_t choose_round_bytes(const dendra_reader *reader) {
  const sample *first = &reader->bound.shape.first_rows;
  const sample_row *row = &first->rows[first->count - 1];
  size_t wanted = (size_t)(row->after.at - row->start.at) * PIECE_ROWS * reader->threads;
  return MIN(MAX(wanted, LEAST_ROUND_BYTES), MOST_ROUND_BYTES);
}

static dendra_status start_reading(dendra_reader *reader, const char *path,
                                   const dendra_model *model, dendra_table_options *options,
                                   dendra_error *err) {
  if (model->front) {
    TRY(window_reader_open(model, &reader->windows, err));
    model = window_reader_channels(reader->windows);
    reader->gives_windows = !options->samples;
    options->samples = true;
  }
  TRY(source_open(&reader->input, path, options->monitor, err));
  TRY(binding_settle(&reader->bound, &reader->input, model, options, err));
  reader->marks =
      convention_start(model->origin.decimal_mark, reader->bound.shape.first_rows.separator);
  reader->threads = MIN(parallel_threads(options->threads), MOST_PIECES);
  reader->round_bytes = choose_round_bytes(reader);
  for (unsigned i = 0; i < reader->threads; i++)
    TRY(layout_start_splitter(&reader->bound.shape, &reader->pieces[i].split, err));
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
  for (unsigned i = 0; i < reader->threads; i++) piece_free(&reader->pieces[i]);
  binding_free(&reader->bound);
  window_reader_close(reader->windows);
  source_close(&reader->input);
  free(reader);
}
