// A faulty reading among the numbers to learn would outweigh all the others in the loss.
#include <math.h>

#include "support/error.h"
#include "train/guard.h"
#include "train/guard/tails.h"

static dendra_status check_column(sorted_column *column, const char *name, dendra_error *err) {
  column_tails tails[TOLERANCES];
  column_load(column, 0, (dendra_span){-INFINITY, INFINITY});
  tails_fit(column, NULL, true, tails);
  dendra_span ordinary = tails[0].ordinary;
  double least = column->values[0], most = column->values[column->count - 1];
  if (least >= ordinary.low && most <= ordinary.high) return DENDRA_OK;
  return fail(err, DENDRA_EINVAL,
              "the target \"%s\" holds %g, though its ordinary values run from %g to %g; leave out "
              "such rows if they are faulty, or else train on its logarithm",
              name, least < ordinary.low ? least : most, ordinary.low, ordinary.high);
}

dendra_status guard_check_targets(const dendra_table *table, dendra_error *err) {
  if (!table->targets) return DENDRA_OK;
  dendra_table targets = {.rows = {.data = table->targets,
                                   .count = table->rows.count,
                                   .columns = 1,
                                   .row_stride = sizeof(double)}};
  sorted_column column;
  dendra_status status = column_create(&targets, &column, err);
  if (status == DENDRA_OK)
    status = check_column(&column, table->label_name ? table->label_name : "y", err);
  column_release(&column);
  return status;
}
