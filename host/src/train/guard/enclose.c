// Puts a column's limits round a feature's cuts.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "train/guard.h"

dendra_status guard_enclose(dendra_model *model, size_t f, dendra_error *err) {
  model_feature *feature = &model->features[f];
  column_limits limits = model->features[feature->column].limits;
  dendra_span bounds = limits.bounds;
  double *cuts = calloc(CODE_MAX, sizeof *cuts);
  if (!cuts) return fail_memory(err);
  int first = feature->first_code, last = first + (int)feature->cut_count;
  int gap = limits.takes_gaps ? feature->missing_code : first;
  int lowest = MIN(first, gap), highest = MAX(last, gap);

  // A repeated cut skips the codes between the guard's and the values', where a gap's may lie.
  size_t count = 0;
  for (int code = lowest; isfinite(bounds.low) && code <= first; code++) cuts[count++] = bounds.low;
  feature->first_code = (uint8_t)(first - (int)count);
  for (size_t i = 0; i < feature->cut_count; i++)
    cuts[count++] = fmin(fmax(feature->cuts[i], bounds.low), bounds.high);
  for (int code = last; isfinite(bounds.high) && code <= highest; code++)
    cuts[count++] = bounds.high;
  free(feature->cuts);
  feature->cuts = cuts;
  feature->cut_count = count;

  bool refuses = isfinite(bounds.low) || isfinite(bounds.high) || !limits.takes_gaps;
  if (!limits.takes_gaps) feature->missing_code = (uint8_t)(lowest - 1);
  feature->lowest = refuses ? (uint8_t)lowest : 0;
  feature->highest = refuses ? (uint8_t)highest : CODE_MAX;
  feature->stand_in = (int16_t)(refuses ? reference_code(feature, limits.typical) : NO_STAND_IN);
  return DENDRA_OK;
}
