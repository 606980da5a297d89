// How a model's training table was read, so that later files are read in the same way.
#pragma once

#include "dendra.h"

// What a column of the training file was to the model.
enum { PLACE_FEATURE = 'f', PLACE_LABEL = 'l', PLACE_RECORDING = 'r', PLACE_UNUSED = '-' };

// All zero for a model that was not trained on a file.
typedef struct {
  char decimal_mark; // 0 when no cell showed one
  char *places;      // a letter for each column, such as "-fffl"
  char *recording;   // the column that separated recordings, or NULL
} table_origin;

// Release *copy even after a failure.
dendra_status origin_copy(const table_origin *origin, table_origin *copy, dendra_error *err);
void origin_release(table_origin *origin);
