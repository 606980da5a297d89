// Finds each column's usual range, in which its values need no look at the guard.
#include <math.h>
#include <stdlib.h>

#include "model/encoder_search.h"

static const double UNBOUNDED = 1024;    // times the furthest cut, for a side that has no guard
static const float SPARE = 1 + 0x1p-19F; // for rounding

// Whether the key is unusual, and on this side. A processor may fuse the two steps or not.
static bool lies_beyond(float key, float gain, float offset, float side) {
  return side * (key * gain + offset) >= 2 && side * fmaf(key, gain, offset) >= 2;
}

// A key strictly between the two is of a value between them. If rounding spoils that, no key is
// usual.
static void set_range(encoder *self, size_t column, float low, float high) {
  float gain = 4 / (high - low) * SPARE, offset = -(low + high) / 2 * gain;
  bool holds =
      low < high && lies_beyond(low, gain, offset, -1) && lies_beyond(high, gain, offset, 1);
  self->gains[column] = holds ? gain : NAN;
  self->offsets[column] = offset;
}

static double furthest_cut(const model_feature *feature) {
  if (!feature->cut_count) return 1;
  return fmax(1, fmax(-feature->cuts[0], feature->cuts[feature->cut_count - 1]));
}

usual_test encoder_usual_test(const encoder *self) {
  return (usual_test){self->gains, self->offsets};
}

bool encoder_find_usual(encoder *self) {
  const dendra_model *model = self->model;
  size_t room = model->column_count + BAND;
  if (!(self->gains = calloc(2 * room, sizeof *self->gains))) return false;
  self->offsets = self->gains + room;
  const feature_search *search = self->searches, *end = search + self->search_count;
  while (search < end) {
    size_t column = search->column;
    double high = UNBOUNDED * furthest_cut(&model->features[column]), low = -high;
    for (; search < end && search->column == column; search++) {
      low = isnan(search->low) ? INFINITY : fmax(low, search->low);
      high = fmin(high, search->high);
    }
    set_range(self, column, (float)low, (float)high);
  }
  return true;
}
