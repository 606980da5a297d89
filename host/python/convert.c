// Between Python's objects and the library's.
#include "native.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char model_capsule[] = "dendra.model";
static const double check_seconds = 0.05; // taking the GIL more often would slow other threads

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int on_progress(void *user, double done) {
  (void)done;
  watcher *w = user;
  double time = now();
  if (time - w->last_check < check_seconds) return 0;
  PyGILState_STATE state = PyGILState_Ensure();
  bool interrupted = PyErr_Occurred() || PyErr_CheckSignals() != 0;
  PyGILState_Release(state);
  if (!interrupted) w->last_check = time;
  return interrupted;
}

// Every fit reports its held-out score, which would drown the warnings of a grid search.
static const char *level_of(const char *note) {
  static const char routine[] = "held-out";
  return strncmp(note, routine, strlen(routine)) ? "warning" : "info";
}

static void log_note(const char *text) {
  PyObject *logging = PyImport_ImportModule("logging");
  PyObject *logger = logging ? PyObject_CallMethod(logging, "getLogger", "s", "dendra") : NULL;
  Py_XDECREF(logger ? PyObject_CallMethod(logger, level_of(text), "s", text) : NULL);
  Py_XDECREF(logger);
  Py_XDECREF(logging);
}

static void on_note(void *user, const char *text) {
  (void)user;
  PyGILState_STATE state = PyGILState_Ensure();
  if (!PyErr_Occurred()) log_note(text);
  PyGILState_Release(state);
}

dendra_monitor watch(watcher *w) {
  w->last_check = now();
  return (dendra_monitor){on_progress, on_note, w};
}

static PyObject *exception_for(dendra_status status) {
  switch (status) {
  case DENDRA_ENOMEM: return PyExc_MemoryError;
  case DENDRA_ETIMEOUT: return PyExc_TimeoutError;
  case DENDRA_EIO:
  case DENDRA_EDEVICE: return PyExc_OSError;
  default: return PyExc_ValueError;
  }
}

bool succeeded(dendra_status status, const dendra_error *err) {
  if (status != DENDRA_OK && !PyErr_Occurred())
    PyErr_SetString(exception_for(status), err->message);
  return !PyErr_Occurred();
}

bool holds(const Py_buffer *buffer, size_t count, size_t item_size) {
  if ((size_t)buffer->len == count * item_size) return true;
  PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
  return false;
}

int to_model(PyObject *capsule, void *model) {
  return (*(dendra_model **)model = PyCapsule_GetPointer(capsule, model_capsule)) != NULL;
}

static void release_model(PyObject *capsule) {
  dendra_model_free(PyCapsule_GetPointer(capsule, model_capsule));
}

PyObject *from_model(dendra_status status, dendra_model *model, const dendra_error *err) {
  PyObject *capsule =
      succeeded(status, err) ? PyCapsule_New(model, model_capsule, release_model) : NULL;
  if (!capsule) dendra_model_free(model);
  return capsule;
}

PyObject *from_text(dendra_status status, char *text, const dendra_error *err) {
  PyObject *string = succeeded(status, err) ? PyUnicode_FromString(text) : NULL;
  dendra_text_free(text);
  return string;
}

static int drop_strings(string_list *list) {
  free(list->items);
  return 0;
}

// A format may spell out the machine's own byte order.
static bool holds_floats(const Py_buffer *buffer) {
  const char *type = buffer->format + strspn(buffer->format, PY_LITTLE_ENDIAN ? "@=<" : "@=>");
  return !strcmp(type, "d") || !strcmp(type, "f");
}

// Python calls these two again, with no object, when a later argument is wrong.
int to_matrix(PyObject *array, void *out) {
  matrix *m = out;
  if (array && PyObject_GetBuffer(array, &m->buffer, PyBUF_RECORDS_RO) != 0) return 0;
  const Py_buffer *b = &m->buffer;
  if (!array || b->ndim != 2 || !holds_floats(b)) {
    if (array) PyErr_SetString(PyExc_TypeError, "expected a matrix of float32 or float64");
    PyBuffer_Release(&m->buffer);
    return 0;
  }
  m->rows = (dendra_rows){.data = b->buf,
                          .format = b->itemsize == sizeof(double) ? DENDRA_DOUBLES : DENDRA_FLOATS,
                          .count = (size_t)b->shape[0],
                          .columns = (size_t)b->shape[1],
                          .row_stride = b->strides[0],
                          .column_stride = b->strides[1]};
  return Py_CLEANUP_SUPPORTED;
}

int to_strings(PyObject *tuple, void *out) {
  string_list *list = out;
  if (!tuple) return drop_strings(list);
  Py_ssize_t size = PyTuple_Size(tuple);
  if (size < 0) return 0;
  *list = (string_list){calloc((size_t)size + 1, sizeof *list->items), (size_t)size};
  if (!list->items) return PyErr_NoMemory() != NULL;
  for (Py_ssize_t i = 0; i < size; i++)
    if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &list->items[i])) return drop_strings(list);
  return Py_CLEANUP_SUPPORTED;
}
