// Model files, and what a model says of itself.
#include "native.h"

FUNCTION(load) {
  const char *path;
  if (!PyArg_ParseTuple(args, "y", &path)) return NULL;
  dendra_model *model;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_model_load(path, &model, &err));
  return from_model(status, model, &err);
}

FUNCTION(save) {
  dendra_model *model;
  const char *path;
  if (!PyArg_ParseTuple(args, "O&y", to_model, &model, &path)) return NULL;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_model_save(model, path, &err));
  return succeeded(status, &err) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(parse) {
  const char *text;
  Py_ssize_t size;
  if (!PyArg_ParseTuple(args, "s#", &text, &size)) return NULL;
  dendra_model *model;
  dendra_error err;
  dendra_status status = dendra_model_parse(text, (size_t)size, &model, &err);
  return from_model(status, model, &err);
}

FUNCTION(text) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  char *text = NULL;
  dendra_error err;
  dendra_status status = dendra_model_print(model, &text, &err);
  return from_text(status, text, &err);
}

// Each feature as (name, whether it holds words, importance).
FUNCTION(features) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  size_t count = dendra_model_get_info(model).features;
  PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t f = 0; list && f < count; f++) {
    PyObject *feature = Py_BuildValue("sOd", dendra_model_feature_name(model, f),
                                      dendra_model_category_name(model, f, 0) ? Py_True : Py_False,
                                      dendra_model_importance(model, f));
    if (!feature || PyList_SetItem(list, (Py_ssize_t)f, feature) != 0) Py_CLEAR(list);
  }
  return list;
}

FUNCTION(classes) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  size_t count = dendra_model_get_info(model).classes;
  PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t c = 0; list && c < count; c++) {
    PyObject *name = PyUnicode_FromString(dendra_model_class_name(model, c));
    if (!name || PyList_SetItem(list, (Py_ssize_t)c, name) != 0) Py_CLEAR(list);
  }
  return list;
}

// The model's method, and whether it predicts a number.
FUNCTION(kind) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  dendra_model_info info = dendra_model_get_info(model);
  return Py_BuildValue("sO", info.method, info.output == DENDRA_OUTPUT_NUMBER ? Py_True : Py_False);
}

FUNCTION(explain) {
  dendra_model *model;
  matrix values;
  Py_ssize_t row;
  if (!PyArg_ParseTuple(args, "O&O&n", to_model, &model, to_matrix, &values, &row)) return NULL;
  char *text = NULL;
  dendra_error err;
  dendra_status status = dendra_explain(model, &values.rows, (size_t)row, &text, &err);
  PyBuffer_Release(&values.buffer);
  return from_text(status, text, &err);
}

KEYWORD_FUNCTION(export) {
  static char *names[] = {"",      "",      "",      "",         "name",    "bits", "stages",
                          "board", "cells", "lanes", "depth", "features", "classes", NULL};
  dendra_model *model;
  const char *folder;
  int target, input;
  watcher w;
  dendra_export_options o = {.monitor = watch(&w)};
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&yii|$zIIzIIIII:export", names, to_model, &model,
                                   &folder, &target, &input, &o.name, &o.bits, &o.stages, &o.board,
                                   &o.cells, &o.lanes, &o.depth, &o.features, &o.classes))
    return NULL;
  o.as = (dendra_export_target)target;
  o.input = (dendra_input)input;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_model_export(model, folder, &o, &err));
  return succeeded(status, &err) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef model_functions[] = {KEYWORD_ENTRY(export), ENTRY(load), ENTRY(save),     ENTRY(parse),
                                 ENTRY(text), ENTRY(features), ENTRY(classes),
                                 ENTRY(kind), ENTRY(explain),  {0}};
