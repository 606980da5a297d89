// A training table, as the trainers see it.
#pragma once

#include "model/origin.h"

typedef struct {
  char *name;
  char **categories; // for a column of words, whose values are indices into it
  size_t category_count;
} table_column;

// Has at least one row and one column, and every class has a row. A table of targets has no
// classes and no labels.
struct dendra_table {
  dendra_rows rows; // doubles or floats, strides written out; NaN where a value is missing
  table_column *columns;
  uint32_t *labels;
  char **class_names;
  size_t class_count;
  double *targets; // one finite number a row, or NULL
  double *weights; // one a row, above 0; NULL when all rows count alike
  // One a row, counting from 0, or NULL if unknown. A group's rows are consecutive, as those of
  // one recording are, and are held out together.
  uint32_t *groups;
  bool named_recordings; // a column of the file said where each recording starts
  table_origin origin;
  char *label_name; // NULL when the labels came from no named column
  double *values;   // what rows points to, unless it is borrowed
};

// Releases *table after a failure, and passes the status on.
dendra_status table_unless_failed(dendra_status status, dendra_table **table);
// Copies borrowed values into table->values; false when memory has run out.
bool table_own_values(dendra_table *table);
// Puts the classes in the order of their names; those that are numbers come first, by value.
dendra_status table_order_classes(dendra_table *table, dendra_error *err);

// What a column without a name is called: column1, column2 and so on.
typedef struct {
  char text[32];
} table_name;
table_name table_default_name(size_t column);
// The place, from 1, that such a name tells; 0 for any other name.
size_t table_default_place(const char *name);
