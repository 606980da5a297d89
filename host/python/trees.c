// Another library's trees, as arrays of the importer's own structures.
#include "native.h"

#include <stdlib.h>

#include "train/import/import.h"

static PyObject *import_forest_with(const import_forest *forest, const dendra_table *ordinary) {
  watcher w;
  dendra_monitor monitor = watch(&w);
  dendra_model *model;
  dendra_error err;
  dendra_status status;
  WITHOUT_GIL(status = import_trees(forest, ordinary, &monitor, &model, &err));
  return from_model(status, model, &err);
}

FUNCTION(import_trees) {
  Py_buffer trees, nodes, values, bases;
  string_list columns, classes;
  import_forest forest = {0};
  int meaning, rounds_to_float;
  dendra_table *ordinary = NULL;
  if (!PyArg_ParseTuple(args, "y*y*y*y*dipO&O&|O&", &trees, &nodes, &values, &bases, &forest.scale,
                        &meaning, &rounds_to_float, to_strings, &columns, to_strings, &classes,
                        to_table, &ordinary))
    return NULL;
  forest.trees = trees.buf;
  forest.tree_count = (size_t)trees.len / sizeof *forest.trees;
  forest.nodes = nodes.buf;
  forest.node_count = (size_t)nodes.len / sizeof *forest.nodes;
  forest.values = values.buf;
  forest.value_count = (size_t)values.len / sizeof *forest.values;
  forest.bases = bases.buf;
  forest.meaning = (import_meaning)meaning;
  forest.rounds_to_float = rounds_to_float;
  forest.column_names = columns.items;
  forest.column_count = columns.count;
  forest.class_names = classes.items;
  forest.class_count = classes.count;
  PyObject *model = holds(&bases, classes.count ? classes.count : 1, sizeof *forest.bases)
                        ? import_forest_with(&forest, ordinary)
                        : NULL;
  Py_buffer *buffers[] = {&trees, &nodes, &values, &bases, NULL};
  for (Py_buffer **buffer = buffers; *buffer; buffer++) PyBuffer_Release(*buffer);
  free(columns.items);
  free(classes.items);
  return model;
}

PyMethodDef tree_functions[] = {ENTRY(import_trees), {0}};
