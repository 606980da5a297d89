// What the files of the extension module dendra._native share.
#pragma once

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "dendra.h"

// Lets a long call, made without the GIL, see Ctrl-C and send its notes to Python's logging.
typedef struct {
  double last_check;
} watcher;

dendra_monitor watch(watcher *w);

// Runs a library call with the GIL released.
#define WITHOUT_GIL(statement)                                                                     \
  do {                                                                                             \
    PyThreadState *saved = PyEval_SaveThread();                                                    \
    statement;                                                                                     \
    PyEval_RestoreThread(saved);                                                                   \
  } while (0)

// False, with the exception set, when the call failed or Ctrl-C came during it.
bool succeeded(dendra_status status, const dendra_error *err);

// Converters for the O& of PyArg_ParseTuple.
int to_model(PyObject *capsule, void *model);
// A view of a two-dimensional array; release `buffer` afterwards.
typedef struct {
  Py_buffer buffer;
  dendra_rows rows;
} matrix;
int to_matrix(PyObject *array, void *out);

// Each takes over what the library gave, or raises.
PyObject *from_model(dendra_status status, dendra_model *model, const dendra_error *err);
PyObject *from_text(dendra_status status, char *text, const dendra_error *err);

PyObject *native_train(PyObject *module, PyObject *args, PyObject *keywords);
