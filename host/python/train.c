// Tables, and training on them.
#include "native.h"

#include <stdlib.h>

static const char table_capsule[] = "dendra.table";

int to_table(PyObject *capsule, void *table) {
  return (*(dendra_table **)table = PyCapsule_GetPointer(capsule, table_capsule)) != NULL;
}

static void release_table(PyObject *capsule) {
  dendra_table_free(PyCapsule_GetPointer(capsule, table_capsule));
  Py_XDECREF(PyCapsule_GetContext(capsule));
}

// The capsule keeps the array whose values the table borrows.
static PyObject *from_table(dendra_table *table, PyObject *array) {
  PyObject *capsule = table ? PyCapsule_New(table, table_capsule, release_table) : NULL;
  if (capsule) PyCapsule_SetContext(capsule, Py_NewRef(array));
  else dendra_table_free(table);
  return capsule;
}

// Without classes, the outputs are numbers to predict.
static dendra_table *wrap(const dendra_rows *rows, string_list features, const Py_buffer *outputs,
                          string_list classes) {
  if (!holds(outputs, rows->count, classes.count ? sizeof(uint32_t) : sizeof(double))) return NULL;
  const char *const *names = features.count == rows->columns ? features.items : NULL;
  dendra_table *table;
  dendra_error err;
  dendra_status status =
      classes.count
          ? dendra_table_wrap(rows, names, outputs->buf, classes.items, classes.count, &table, &err)
          : dendra_table_wrap_targets(rows, names, outputs->buf, &table, &err);
  return succeeded(status, &err) ? table : NULL;
}

FUNCTION(wrap) {
  matrix values;
  string_list features, classes;
  Py_buffer outputs;
  if (!PyArg_ParseTuple(args, "O&O&y*O&", to_matrix, &values, to_strings, &features, &outputs,
                        to_strings, &classes))
    return NULL;
  PyObject *capsule =
      from_table(wrap(&values.rows, features, &outputs, classes), values.buffer.obj);
  PyBuffer_Release(&values.buffer);
  PyBuffer_Release(&outputs);
  free(features.items);
  free(classes.items);
  return capsule;
}

typedef enum { BY_ROW_WEIGHTS, BY_ROW_RECORDINGS } by_row;

static PyObject *set_by_row(PyObject *args, by_row what) {
  dendra_table *table;
  Py_buffer items;
  if (!PyArg_ParseTuple(args, "O&y*", to_table, &table, &items)) return NULL;
  dendra_error err;
  bool weights = what == BY_ROW_WEIGHTS;
  bool done =
      holds(&items, dendra_table_rows(table).count, weights ? sizeof(double) : sizeof(uint32_t)) &&
      succeeded(weights ? dendra_table_set_weights(table, items.buf, &err)
                        : dendra_table_set_recordings(table, items.buf, &err),
                &err);
  PyBuffer_Release(&items);
  return done ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(set_weights) { return set_by_row(args, BY_ROW_WEIGHTS); }
FUNCTION(set_recordings) { return set_by_row(args, BY_ROW_RECORDINGS); }

FUNCTION(set_categories) {
  dendra_table *table;
  PyObject *by_column, *column, *tuple;
  if (!PyArg_ParseTuple(args, "O&O!", to_table, &table, &PyDict_Type, &by_column)) return NULL;
  dendra_error err;
  for (Py_ssize_t at = 0; PyDict_Next(by_column, &at, &column, &tuple);) {
    string_list words;
    if (!to_strings(tuple, &words)) return NULL;
    dendra_status status =
        dendra_table_set_categories(table, PyLong_AsSize_t(column), words.items, words.count, &err);
    free(words.items);
    if (!succeeded(status, &err)) return NULL;
  }
  return succeeded(dendra_table_order_categories(table, &err), &err) ? Py_NewRef(Py_None) : NULL;
}

KEYWORD_FUNCTION(train) {
  static char *names[] = {"",       "method",  "pairs",  "board", "reject", "epsilon",
                          "leaves", "shape",   "epochs", "decay", "seed",   "threads",
                          "luts",   "balance", "window", "hop",   "spare",  NULL};
  dendra_table *table;
  dendra_train_options o = dendra_train_defaults();
  Py_ssize_t pairs = (Py_ssize_t)o.pairs, luts = 0, window = 0, hop = 0, spare = 0;
  unsigned long long seed = o.seed;
  int balance = o.balance;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&|$snzdiIzIdKInpnnn", names, to_table, &table,
                                   &o.method, &pairs, &o.board, &o.reject, &o.epsilon, &o.leaves,
                                   &o.shape, &o.epochs, &o.decay, &seed, &o.threads, &luts,
                                   &balance, &window, &hop, &spare))
    return NULL;
  watcher w;
  o.pairs = (size_t)pairs;
  o.luts = (size_t)luts;
  o.window = (size_t)window;
  o.hop = (size_t)hop;
  o.spare = (size_t)spare;
  o.seed = seed;
  o.balance = balance;
  o.monitor = watch(&w);
  dendra_model *model;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_train(table, &o, &model, &err));
  return from_model(status, model, &err);
}

PyMethodDef train_functions[] = {ENTRY(wrap),           ENTRY(set_weights),   ENTRY(set_recordings),
                                 ENTRY(set_categories), KEYWORD_ENTRY(train), {0}};
