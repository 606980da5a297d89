// Model files, and what a model says of itself.
#include "native.h"

#include "model/front.h"
#include "model/model.h"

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

// A model of recordings credits each channel with the columns that are computed from it.
static PyObject *describe_channel(const dendra_model *model, size_t channel) {
  double importance = 0;
  for (size_t column = 0; column < model->front->feature_count; column++) {
    const front_feature *feature = &model->front->features[column];
    size_t other = front_has_other(feature) ? feature->other : feature->channel;
    importance += dendra_model_importance(model, column) / 2 *
                  ((feature->channel == channel) + (other == channel));
  }
  return Py_BuildValue("sOd", dendra_model_channel_name(model, channel), Py_False, importance);
}

static PyObject *describe_feature(const dendra_model *model, size_t feature) {
  return Py_BuildValue("sOd", dendra_model_feature_name(model, feature),
                       dendra_model_category_name(model, feature, 0) ? Py_True : Py_False,
                       dendra_model_importance(model, feature));
}

static PyObject *describe_class(const dendra_model *model, size_t index) {
  return PyUnicode_FromString(dendra_model_class_name(model, index));
}

static PyObject *list_of(const dendra_model *model, size_t count,
                         PyObject *(*describe)(const dendra_model *, size_t)) {
  PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t i = 0; list && i < count; i++) {
    PyObject *item = describe(model, i);
    if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) Py_CLEAR(list);
  }
  return list;
}

FUNCTION(info) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  dendra_model_info info = dendra_model_get_info(model);
  return Py_BuildValue("{ss sO sN sN sn sn sn}", "method", info.method, "predicts_number",
                       info.output == DENDRA_OUTPUT_NUMBER ? Py_True : Py_False, "inputs",
                       info.channels ? list_of(model, info.channels, describe_channel)
                                     : list_of(model, info.features, describe_feature),
                       "classes", list_of(model, info.classes, describe_class), "columns",
                       (Py_ssize_t)info.features, "window", (Py_ssize_t)info.window, "hop",
                       (Py_ssize_t)info.hop);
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
  static char *names[] = {"",         "",        "",        "",      "",      "name",
                          "bits",     "stages",  "board",   "cells", "lanes", "depth",
                          "features", "classes", "encoder", "spare", NULL};
  dendra_model *model;
  const char *folder;
  int target, input, bus;
  Py_ssize_t spare = 0;
  watcher w;
  dendra_export_options o = {.monitor = watch(&w)};
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&yiii|$zIIzIIIIIIn:export", names, to_model,
                                   &model, &folder, &target, &input, &bus, &o.name, &o.bits,
                                   &o.stages, &o.board, &o.cells, &o.lanes, &o.depth, &o.features,
                                   &o.classes, &o.encoder, &spare))
    return NULL;
  o.as = (dendra_export_target)target;
  o.bus = (dendra_ports)bus;
  o.spare = (size_t)spare;
  o.input = (dendra_input)input;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = dendra_model_export(model, folder, &o, &err));
  return succeeded(status, &err) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef model_functions[] = {KEYWORD_ENTRY(export), ENTRY(load), ENTRY(save),    ENTRY(parse),
                                 ENTRY(text),           ENTRY(info), ENTRY(explain), {0}};
