// The windows of recordings.
#include "native.h"

#include "support/error.h"
#include "support/rows.h"

typedef struct {
  double *next, *end;
} room;

static dendra_status push_all(dendra_stream *stream, dendra_rows samples, room *out,
                              dendra_error *err) {
  dendra_stream_restart(stream);
  for (size_t taken; samples.count; samples = rows_slice(&samples, taken, samples.count - taken)) {
    dendra_rows windows;
    TRY(dendra_stream_push(stream, &samples, &taken, &windows, err));
    if (windows.count * windows.columns > (size_t)(out->end - out->next))
      return fail(err, DENDRA_EINVAL, "there is no room for the windows");
    windows = rows_slice(&windows, 0, windows.count);
    for (size_t row = 0; row < windows.count; row++)
      for (size_t column = 0; column < windows.columns; column++)
        *out->next++ = rows_value(&windows, row, column);
  }
  return DENDRA_OK;
}

static dendra_status push_recordings(const dendra_model *model, const dendra_rows *samples,
                                     const Py_buffer *lengths, room out, dendra_error *err) {
  dendra_stream *stream;
  TRY(dendra_stream_open(model, &stream, err));
  dendra_status status = DENDRA_OK;
  const size_t *length = lengths->buf, *end = length + (size_t)lengths->len / sizeof *length;
  for (size_t first = 0; !status && length < end; first += *length++)
    status = *length <= samples->count - first
                 ? push_all(stream, rows_slice(samples, first, *length), &out, err)
                 : fail(err, DENDRA_EINVAL, "the recordings are longer than their samples");
  dendra_stream_close(stream);
  return status;
}

// Fills packed doubles with the model's row for each window of each recording.
FUNCTION(windows) {
  dendra_model *model;
  matrix samples;
  Py_buffer lengths, rows;
  if (!PyArg_ParseTuple(args, "O&O&y*w*", to_model, &model, to_matrix, &samples, &lengths, &rows))
    return NULL;
  room out = {rows.buf, (double *)rows.buf + (size_t)rows.len / sizeof(double)};
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = push_recordings(model, &samples.rows, &lengths, out, &err));
  PyBuffer_Release(&samples.buffer);
  PyBuffer_Release(&lengths);
  PyBuffer_Release(&rows);
  return succeeded(status, &err) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef stream_functions[] = {ENTRY(windows), {0}};
