// dendra._native.train
#include "native.h"

#include <stdlib.h>

// The strings of a tuple, which they borrow from. Free the array.
static const char **to_names(PyObject *tuple, size_t *count) {
  Py_ssize_t size = PyTuple_Size(tuple);
  if (size < 0) return NULL;
  const char **names = calloc((size_t)size + 1, sizeof *names);
  if (!names) PyErr_NoMemory();
  for (Py_ssize_t i = 0; names && i < size; i++) {
    if (PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &names[i])) continue;
    free(names);
    return NULL;
  }
  *count = (size_t)size;
  return names;
}

static bool set_categories(dendra_table *table, PyObject *by_column) {
  PyObject *column, *tuple;
  dendra_error err;
  for (Py_ssize_t at = 0; PyDict_Next(by_column, &at, &column, &tuple);) {
    size_t count;
    const char **words = to_names(tuple, &count);
    if (!words) return false;
    dendra_status status =
        dendra_table_set_categories(table, PyLong_AsSize_t(column), words, count, &err);
    free(words);
    if (!succeeded(status, &err)) return false;
  }
  return !PyDict_Size(by_column) || succeeded(dendra_table_order_categories(table, &err), &err);
}

static dendra_table *wrap(const dendra_rows *rows, PyObject *feature_tuple, const Py_buffer *labels,
                          PyObject *class_tuple) {
  size_t feature_count = 0, class_count = 0;
  const char **features = to_names(feature_tuple, &feature_count);
  const char **classes = features ? to_names(class_tuple, &class_count) : NULL;
  dendra_table *table = NULL;
  dendra_error err;
  bool consistent = (size_t)labels->len == rows->count * sizeof(uint32_t) &&
                    (!feature_count || feature_count == rows->columns);
  if (classes && !consistent) PyErr_SetString(PyExc_ValueError, "the sizes do not agree");
  else if (classes)
    succeeded(dendra_table_wrap(rows, feature_count ? features : NULL, labels->buf, classes,
                                class_count, &table, &err),
              &err);
  free(features);
  free(classes);
  return table;
}

static PyObject *train_table(const dendra_table *table, dendra_train_options options) {
  watcher w;
  options.monitor = watch(&w);
  dendra_model *model;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_train(table, &options, &model, &err));
  return from_model(status, model, &err);
}

PyObject *native_train(PyObject *module, PyObject *args, PyObject *keywords) {
  (void)module;
  static char *names[] = {"",       "",      "",       "",        "",       "method",
                          "pairs",  "board", "reject", "epsilon", "leaves", "shape",
                          "epochs", "decay", "seed",   "threads", NULL};
  matrix values;
  Py_buffer labels;
  PyObject *features, *categories, *classes;
  dendra_train_options o = dendra_train_defaults();
  Py_ssize_t pairs = (Py_ssize_t)o.pairs;
  unsigned long long seed = o.seed;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&OO!y*O|$snzdiIzIdKI", names, to_matrix,
                                   &values, &features, &PyDict_Type, &categories, &labels, &classes,
                                   &o.method, &pairs, &o.board, &o.reject, &o.epsilon, &o.leaves,
                                   &o.shape, &o.epochs, &o.decay, &seed, &o.threads))
    return NULL;
  o.pairs = (size_t)pairs;
  o.seed = seed;
  dendra_table *table = wrap(&values.rows, features, &labels, classes);
  PyObject *model = table && set_categories(table, categories) ? train_table(table, o) : NULL;
  dendra_table_free(table);
  PyBuffer_Release(&values.buffer);
  PyBuffer_Release(&labels);
  return model;
}
