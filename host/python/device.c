// Devices, and what their answers and scores mean.
#include "native.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const char device_capsule[] = "dendra.device";

typedef struct {
  dendra_device *device;
  size_t classes;
  watcher watching;
  pid_t opener;
} loaded_device;

static void close_device(loaded_device *loaded) {
  dendra_device_close(loaded->device);
  free(loaded);
}

// A forked child leaves its parent's device alone: it may be a board, or in the middle of a call.
static void release_device(PyObject *capsule) {
  loaded_device *loaded = PyCapsule_GetPointer(capsule, device_capsule);
  if (loaded->opener == getpid()) close_device(loaded);
}

static dendra_status load_device(loaded_device *loaded, const char *name, unsigned threads,
                                 const dendra_model *model, dendra_error *err) {
  dendra_device_options options = {.threads = threads, .monitor = watch(&loaded->watching)};
  loaded->opener = getpid();
  loaded->classes = dendra_model_get_info(model).classes;
  dendra_status status = dendra_device_open(name, &options, &loaded->device, err);
  return status == DENDRA_OK ? dendra_device_load(loaded->device, model, err) : status;
}

FUNCTION(open_device) {
  const char *name;
  unsigned threads;
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "sIO&", &name, &threads, to_model, &model)) return NULL;
  loaded_device *loaded = calloc(1, sizeof *loaded);
  if (!loaded) return PyErr_NoMemory();
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = load_device(loaded, name, threads, model, &err));
  PyObject *capsule =
      succeeded(status, &err) ? PyCapsule_New(loaded, device_capsule, release_device) : NULL;
  if (!capsule) close_device(loaded);
  return capsule;
}

static bool classify(loaded_device *loaded, const dendra_rows *rows, const Py_buffer *answers,
                     const Py_buffer *scores) {
  if (!holds(answers, rows->count, sizeof(dendra_answer))) return false;
  if (scores->buf && !holds(scores, rows->count * loaded->classes, sizeof(int32_t))) return false;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_classify(loaded->device, rows, answers->buf, scores->buf, &err));
  return succeeded(status, &err);
}

FUNCTION(classify) {
  PyObject *capsule;
  matrix values;
  Py_buffer answers, scores = {0};
  if (!PyArg_ParseTuple(args, "OO&w*|w*", &capsule, to_matrix, &values, &answers, &scores))
    return NULL;
  loaded_device *loaded = PyCapsule_GetPointer(capsule, device_capsule);
  bool done = loaded && classify(loaded, &values.rows, &answers, &scores);
  PyBuffer_Release(&values.buffer);
  PyBuffer_Release(&answers);
  PyBuffer_Release(&scores);
  return done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *convert_scores(PyObject *args, bool to_memberships) {
  dendra_model *model;
  Py_buffer answers, scores, out;
  if (!PyArg_ParseTuple(args, "O&y*y*w*", to_model, &model, &answers, &scores, &out)) return NULL;
  size_t rows = (size_t)answers.len / sizeof(dendra_answer);
  size_t count = rows * dendra_model_get_info(model).classes;
  dendra_error err;
  dendra_status status = DENDRA_OK;
  bool sized = holds(&scores, count, sizeof(int32_t)) && holds(&out, count, sizeof(double));
  if (sized && to_memberships)
    WITHOUT_GIL(status = dendra_memberships(model, answers.buf, scores.buf, rows, out.buf, &err));
  else if (sized) WITHOUT_GIL(dendra_probabilities(model, scores.buf, rows, out.buf));
  PyBuffer_Release(&answers);
  PyBuffer_Release(&scores);
  PyBuffer_Release(&out);
  return succeeded(status, &err) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(memberships) { return convert_scores(args, true); }
FUNCTION(probabilities) { return convert_scores(args, false); }

typedef void answer_reader(const dendra_model *, const dendra_answer *, size_t, double *);

static PyObject *convert_answers(PyObject *args, answer_reader *read) {
  dendra_model *model;
  Py_buffer answers, out;
  if (!PyArg_ParseTuple(args, "O&y*w*", to_model, &model, &answers, &out)) return NULL;
  size_t rows = (size_t)answers.len / sizeof(dendra_answer);
  bool sized = holds(&out, rows, sizeof(double));
  if (sized) read(model, answers.buf, rows, out.buf);
  PyBuffer_Release(&answers);
  PyBuffer_Release(&out);
  return sized ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(estimates) { return convert_answers(args, dendra_estimates); }
FUNCTION(familiarities) { return convert_answers(args, dendra_familiarities); }

static inline void copy_labels(const Py_buffer *labels, size_t size, bool last_is_unknown,
                               const dendra_answer *answers, size_t rows, char *restrict out) {
  const char *first = labels->buf;
  size_t last = (size_t)labels->len / size - 1;
  for (size_t row = 0; row < rows; row++) {
    size_t index =
        last_is_unknown && !answers[row].accepted ? last : MIN(answers[row].nearest, last);
    memcpy(out + row * size, first + index * size, size);
  }
}

FUNCTION(pick_labels) {
  Py_buffer labels, answers, out;
  int unknown;
  if (!PyArg_ParseTuple(args, "y*py*w*", &labels, &unknown, &answers, &out)) return NULL;
  size_t rows = (size_t)answers.len / sizeof(dendra_answer), size = (size_t)labels.itemsize;
  bool sized = holds(&out, rows, size);
  if (sized && labels.len) { // the common sizes get loops of their own
    if (size == 8 && !unknown) copy_labels(&labels, 8, false, answers.buf, rows, out.buf);
    else if (size == 4 && !unknown) copy_labels(&labels, 4, false, answers.buf, rows, out.buf);
    else copy_labels(&labels, size, unknown, answers.buf, rows, out.buf);
  }
  PyBuffer_Release(&labels);
  PyBuffer_Release(&answers);
  PyBuffer_Release(&out);
  return sized ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef device_functions[] = {
    ENTRY(open_device), ENTRY(classify),      ENTRY(memberships), ENTRY(probabilities),
    ENTRY(estimates),   ENTRY(familiarities), ENTRY(pick_labels), {0}};
