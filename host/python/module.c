// The extension module dendra._native: dendra.h, call for call. _native.pyi gives the signatures.
#include "native.h"

#include <stdlib.h>

#define FUNCTION(name)                                                                             \
  static PyObject *native_##name(PyObject *module __attribute__((unused)), PyObject *args)

// ---- Models ----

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

FUNCTION(method) {
  dendra_model *model;
  if (!PyArg_ParseTuple(args, "O&", to_model, &model)) return NULL;
  return PyUnicode_FromString(dendra_model_get_info(model).method);
}

static PyObject *name_at(PyObject *args, const char *(*name)(const dendra_model *, size_t)) {
  dendra_model *model;
  Py_ssize_t index;
  if (!PyArg_ParseTuple(args, "O&n", to_model, &model, &index)) return NULL;
  return Py_BuildValue("z", name(model, (size_t)index));
}

static const char *first_category(const dendra_model *model, size_t feature) {
  return dendra_model_category_name(model, feature, 0);
}

FUNCTION(feature_name) { return name_at(args, dendra_model_feature_name); }
FUNCTION(class_name) { return name_at(args, dendra_model_class_name); }
FUNCTION(first_category) { return name_at(args, first_category); }

FUNCTION(category_value) {
  dendra_model *model;
  Py_ssize_t feature;
  const char *word;
  if (!PyArg_ParseTuple(args, "O&ns", to_model, &model, &feature, &word)) return NULL;
  return PyFloat_FromDouble(dendra_model_category_value(model, (size_t)feature, word));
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

// ---- Devices ----

static const char device_capsule[] = "dendra.device";

typedef struct {
  dendra_device *device;
  size_t classes;
  watcher watching;
} loaded_device;

static void close_device(loaded_device *loaded) {
  dendra_device_close(loaded->device);
  free(loaded);
}

static void release_device(PyObject *capsule) {
  close_device(PyCapsule_GetPointer(capsule, device_capsule));
}

static dendra_status load_device(loaded_device *loaded, const char *name, unsigned threads,
                                 const dendra_model *model, dendra_error *err) {
  dendra_device_options options = {.threads = threads, .monitor = watch(&loaded->watching)};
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

static bool holds(const Py_buffer *buffer, size_t count, size_t item_size) {
  if ((size_t)buffer->len == count * item_size) return true;
  PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
  return false;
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

// ---- The module ----

#define ENTRY(name)                                                                                \
  { #name, native_##name, METH_VARARGS, NULL }

static PyMethodDef functions[] = {
    {"train", (PyCFunction)(void (*)(void))native_train, METH_VARARGS | METH_KEYWORDS, NULL},
    ENTRY(load),
    ENTRY(save),
    ENTRY(parse),
    ENTRY(text),
    ENTRY(method),
    ENTRY(feature_name),
    ENTRY(class_name),
    ENTRY(first_category),
    ENTRY(category_value),
    ENTRY(explain),
    ENTRY(open_device),
    ENTRY(classify),
    ENTRY(memberships),
    ENTRY(probabilities),
    {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "dendra._native",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
  PyObject *module = PyModule_Create(&definition);
  if (module && PyModule_AddStringConstant(module, "VERSION", dendra_version()) != 0)
    Py_CLEAR(module);
  return module;
}
