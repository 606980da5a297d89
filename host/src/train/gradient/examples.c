#include "train/gradient/examples.h"

#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "support/rows.h"
#include "train/gradient/kernels.h"

static bool column_varies(const dendra_table *table, const dendra_model *model, size_t column) {
  const model_feature *feature = &model->features[column];
  uint8_t first = reference_code(feature, rows_value(&table->rows, 0, column));
  for (size_t row = 1; row < table->rows.count; row++)
    if (reference_code(feature, rows_value(&table->rows, row, column)) != first) return true;
  return false;
}

static dendra_status measure_variances(coded_table *table, dendra_error *err) {
  enum { MOST_ROWS = 4096 };
  if (!(table->variances = calloc(table->features, sizeof(float)))) return fail_memory(err);
  for (size_t f = 0; f < table->features; f++) {
    double count = 0, sum = 0, squares = 0;
    for (size_t row = 0; row < table->rows; row += howmany(table->rows, MOST_ROWS)) {
      double code = coded_row(table, row)[f];
      count++;
      sum += code;
      squares += code * code;
    }
    table->variances[f] = (float)((squares - sum * sum / count) / count);
  }
  return DENDRA_OK;
}

dendra_status coded_table_create(const dendra_table *table, const dendra_model *model,
                                 coded_table *out, dendra_error *err) {
  *out = (coded_table){.rows = table->rows.count,
                       .classes = table->class_count,
                       .labels = table->labels,
                       .columns = calloc(model->feature_count, sizeof *out->columns)};
  if (!out->columns) return fail_memory(err);
  for (size_t column = 0; column < model->feature_count; column++)
    if (column_varies(table, model, column)) out->columns[out->features++] = (uint16_t)column;
  // If none varies, the first column serves to learn which class is commonest.
  out->features = MAX(out->features, 1);

  out->stride = roundup(out->features, ROW_CHUNK);
  out->codes = calloc(out->rows, out->stride);
  out->relevance = calloc(out->stride, sizeof *out->relevance);
  if (!out->codes || !out->relevance) return fail_memory(err);
  for (size_t f = 0; f < out->features; f++) out->relevance[f] = INT16_MAX;
  for (size_t row = 0; row < out->rows; row++)
    for (size_t f = 0; f < out->features; f++)
      out->codes[row * out->stride + f] = reference_code(
          &model->features[out->columns[f]], rows_value(&table->rows, row, out->columns[f]));
  return measure_variances(out, err);
}

void coded_table_release(coded_table *self) {
  free(self->codes);
  free(self->columns);
  free(self->variances);
  free(self->relevance);
}

static dendra_status examples_create(const coded_table *table, examples *out, dendra_error *err) {
  *out = (examples){.table = table,
                    .rows = calloc(table->rows, sizeof *out->rows),
                    .starts = calloc(table->classes + 2, sizeof *out->starts)};
  return out->rows && out->starts ? DENDRA_OK : fail_memory(err);
}

dendra_status examples_all(const coded_table *table, examples *out, dendra_error *err) {
  TRY(examples_create(table, out, err));
  size_t *ends = out->starts + 1;
  for (size_t row = 0; row < table->rows; row++) ends[table->labels[row] + 1]++;
  for (size_t c = 0; c < table->classes; c++) ends[c + 1] += ends[c];
  for (size_t row = 0; row < table->rows; row++)
    out->rows[ends[table->labels[row]]++] = (uint32_t)row;
  out->count = table->rows;
  return DENDRA_OK;
}

// Neighbouring rows often come from one speaker or one day, so they are held out in long runs:
// they then differ from the training rows as much as new rows will.
dendra_status examples_split(const examples *all, size_t parts, size_t held_part, examples *kept,
                             examples *held, dendra_error *err) {
  enum { RUNS = 2 };
  TRY(examples_create(all->table, kept, err));
  TRY(examples_create(all->table, held, err));
  for (size_t c = 0; c < all->table->classes; c++) {
    size_t count = examples_in_class(all, c), run = MAX(count / parts / RUNS, 1);
    for (size_t i = 0; i < count; i++) {
      examples *to = count > 1 && i / run % parts == held_part ? held : kept;
      to->rows[to->count++] = all->rows[all->starts[c] + i];
    }
    kept->starts[c + 1] = kept->count;
    held->starts[c + 1] = held->count;
  }
  return DENDRA_OK;
}

void examples_release(examples *self) {
  free(self->rows);
  free(self->starts);
}
