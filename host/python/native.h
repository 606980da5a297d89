// What the files of the extension module dendra._native share. _native.pyi gives its signatures.
#pragma once

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "dendra.h"

// Each file lists its functions for the module.
#define FUNCTION(name)                                                                             \
  static PyObject *native_##name(PyObject *module __attribute__((unused)), PyObject *args)
#define KEYWORD_FUNCTION(name)                                                                     \
  static PyObject *native_##name(PyObject *module __attribute__((unused)), PyObject *args,         \
                                 PyObject *keywords)
#define ENTRY(name)                                                                                \
  { #name, native_##name, METH_VARARGS, NULL }
#define KEYWORD_ENTRY(name)                                                                        \
  { #name, (PyCFunction)(void (*)(void))native_##name, METH_VARARGS | METH_KEYWORDS, NULL }

extern PyMethodDef model_functions[], device_functions[], cell_functions[], train_functions[],
    tree_functions[], stream_functions[], learn_functions[];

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
// False, with the exception set, unless the buffer has room for just this many items.
bool holds(const Py_buffer *buffer, size_t count, size_t item_size);

// Converters for the O& of PyArg_ParseTuple.
int to_model(PyObject *capsule, void *model);
int to_table(PyObject *capsule, void *table);
// A view of a two-dimensional array of floats; release `buffer` afterwards.
typedef struct {
  Py_buffer buffer;
  dendra_rows rows;
} matrix;
int to_matrix(PyObject *array, void *out);
// The strings of a tuple, which they borrow from; free `items` afterwards.
typedef struct {
  const char **items;
  size_t count;
} string_list;
int to_strings(PyObject *tuple, void *out);

// Each takes over what the library gave, or raises.
PyObject *from_model(dendra_status status, dendra_model *model, const dendra_error *err);
PyObject *from_text(dendra_status status, char *text, const dendra_error *err);
