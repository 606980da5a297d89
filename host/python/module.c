// The extension module dendra._native.
#include "native.h"

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "dendra._native"};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void) {
  PyMethodDef *lists[] = {model_functions, device_functions, cell_functions,  train_functions,
                          tree_functions,  stream_functions, learn_functions, NULL};
  PyObject *module = PyModule_Create(&definition);
  for (PyMethodDef **list = lists; module && *list; list++)
    if (PyModule_AddFunctions(module, *list) != 0) Py_CLEAR(module);
  if (module && PyModule_AddStringConstant(module, "VERSION", dendra_version()) != 0)
    Py_CLEAR(module);
  return module;
}
