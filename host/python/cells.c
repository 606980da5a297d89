// Python's objects as the cells of a table, by the rules with which the program reads a file.
#include "native.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"
#include "table/cell.h"
#include "table/census.h"
#include "table/spelling.h"

static const char words_remedy[] = "for words, give the column the type 'category'";

// ---- Spelling ----

static PyObject *respell(PyObject *args, const char *(*spell)(const char *, word_buffer *)) {
  const char *text;
  if (!PyArg_ParseTuple(args, "s", &text)) return NULL;
  word_buffer buffer = {0};
  PyObject *spelling = PyUnicode_FromString(spell(text, &buffer));
  free(buffer.text);
  return spelling;
}

static const char *word_or_gap(const char *text, word_buffer *buffer) {
  const char *key = spelling_key(text, buffer);
  return cell_is_missing(key) ? "" : key;
}

FUNCTION(tidy) { return respell(args, spelling_tidy); }
FUNCTION(key) { return respell(args, spelling_key); }
FUNCTION(word) { return respell(args, word_or_gap); }

// ---- Numbers or words ----

static dendra_status judge(const census *c, const char *column, bool *words, dendra_error *err) {
  *words = false;
  switch (census_judge(c)) {
  case COLUMN_NUMBERS:
  case COLUMN_STRAY_WORD: return DENDRA_OK; // which reading the numbers will refuse
  case COLUMN_WORDS: break;
  case COLUMN_DRESSED_NUMBERS:
    return fail(err, DENDRA_EFORMAT,
                "column '%.60s' holds numbers with something attached, such as '%.60s'; remove "
                "that or, %s",
                column, c->first_dressed, words_remedy);
  }
  *words = !cell_is_moment(c->first_word);
  if (*words) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT,
              "column '%.60s' holds dates or times, such as '%.60s'; drop it, turn it into numbers "
              "or, %s",
              column, c->first_word, words_remedy);
}

// Takes a column's name, its distinct texts, and the rows that hold each.
FUNCTION(holds_words) {
  const char *column;
  string_list texts;
  Py_buffer rows;
  if (!PyArg_ParseTuple(args, "sO&y*", &column, to_strings, &texts, &rows)) return NULL;
  census c = {0};
  dendra_error err;
  bool words, sized = holds(&rows, texts.count, sizeof(size_t));
  for (size_t i = 0; sized && i < texts.count; i++)
    census_add_text(&c, texts.items[i], ((const size_t *)rows.buf)[i]);
  bool judged = sized && succeeded(judge(&c, column, &words, &err), &err);
  free(texts.items);
  PyBuffer_Release(&rows);
  return judged ? PyBool_FromLong(words) : NULL;
}

// ---- Values ----

typedef struct {
  const dendra_model *model; // NULL in a column of numbers
  size_t feature;
  const char *name;
  word_buffer buffer;
} column_reader;

// A frame does not say which decimal mark its text has, so only the point is trusted.
static dendra_status read_number(column_reader *reader, const char *text, double *value,
                                 dendra_error *err) {
  text = spelling_tidy(text, &reader->buffer);
  const char *truth = cell_truth(text);
  if (truth) {
    *value = !strcmp(truth, "True");
    return DENDRA_OK;
  }
  cell_kind kind = cell_read(text, MARK_UNSEEN, value);
  if (kind == CELL_WORD)
    return fail(err, DENDRA_EFORMAT, "'%.60s' in column '%.60s' is not a number; %s before fit",
                text, reader->name, words_remedy);
  if (!strchr(text, ',') || readings_proof(cell_readings(text)) == MARK_POINT) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT,
              "'%.60s' in column '%.60s' has a comma; read the table with its decimal and "
              "thousands marks or, %s",
              text, reader->name, words_remedy);
}

static bool read_text(column_reader *reader, PyObject *string, double *value) {
  Py_ssize_t size;
  const char *text = PyUnicode_AsUTF8AndSize(string, &size);
  if (!text) return false;
  dendra_error err;
  if (strlen(text) != (size_t)size)
    return succeeded(fail(&err, DENDRA_EFORMAT, "column '%.60s' holds a NUL", reader->name), &err);
  if (!reader->model) return succeeded(read_number(reader, text, value, &err), &err);
  bool is_new;
  *value = spelling_value(reader->model, reader->feature, text, &reader->buffer, &is_new);
  return true;
}

static bool read_cell(column_reader *reader, PyObject *cell, double *value) {
  *value = NAN;
  if (!cell || cell == Py_None) return true;
  if (PyUnicode_CheckExact(cell)) return read_text(reader, cell, value);
  if (!reader->model && !PyUnicode_Check(cell)) {
    *value = PyFloat_AsDouble(cell);
    if (*value != -1 || !PyErr_Occurred()) return true;
    PyErr_Clear();
  }
  PyObject *string = PyObject_Str(cell);
  bool read = string && read_text(reader, string, value);
  Py_XDECREF(string);
  return read;
}

static bool read_column(column_reader *reader, const Py_buffer *cells, Py_ssize_t column,
                        double *values) {
  const char *next = (const char *)cells->buf + column * cells->strides[1];
  bool read = true;
  for (Py_ssize_t row = 0; read && row < cells->shape[0]; row++, next += cells->strides[0])
    read = read_cell(reader, *(PyObject *const *)next, &values[row * cells->shape[1] + column]);
  free(reader->buffer.text);
  return read;
}

static bool read_columns(const dendra_model *model, Py_ssize_t first, PyObject *names,
                         const Py_buffer *cells, const Py_buffer *values) {
  if (cells->ndim != 2 || !strchr(cells->format, 'O')) {
    PyErr_SetString(PyExc_TypeError, "expected a matrix of objects");
    return false;
  }
  if (!holds(values, (size_t)(cells->shape[0] * cells->shape[1]), sizeof(double))) return false;
  for (Py_ssize_t column = 0; column < cells->shape[1]; column++) {
    column_reader reader = {.feature = (size_t)(first + column)};
    if (model && dendra_model_category_name(model, reader.feature, 0)) reader.model = model;
    PyObject *name = PyTuple_GetItem(names, first + column);
    if (!name || !(reader.name = PyUnicode_AsUTF8AndSize(name, NULL))) return false;
    if (!read_column(&reader, cells, column, values->buf)) return false;
  }
  return true;
}

// Fills packed doubles from objects, whose columns are the features from `first` on. Without a
// model they all hold numbers.
FUNCTION(read_cells) {
  PyObject *array, *names;
  Py_buffer cells = {0}, values;
  Py_ssize_t first;
  dendra_model *model = NULL;
  if (!PyArg_ParseTuple(args, "Ow*O!n|O&", &array, &values, &PyTuple_Type, &names, &first, to_model,
                        &model))
    return NULL;
  bool read = PyObject_GetBuffer(array, &cells, PyBUF_RECORDS_RO) == 0 &&
              read_columns(model, first, names, &cells, &values);
  PyBuffer_Release(&cells);
  PyBuffer_Release(&values);
  return read ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef cell_functions[] = {ENTRY(tidy),        ENTRY(key),        ENTRY(word),
                                ENTRY(holds_words), ENTRY(read_cells), {0}};
