// One feature can hold splits that send gaps right and, above them all, splits that send gaps left:
// the gap's code lies between the two kinds. A column whose kinds are mixed needs a feature for
// each.
#include "train/import/splits.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/error.h"
#include "train/guard.h"

enum { FIRST_CODE = 1, MOST_SPLITS = CODE_MAX - 2 };

// Libraries part the gaps from all values by a threshold of infinity, or of this much.
static const double BEYOND_VALUES = 1e300;
// They part zero from other values by a threshold nearer to it than this.
static const double AS_ZERO = 1e-30;

typedef struct {
  double cut; // the least value that goes right
  walk_node *node;
  bool gap_left;
} split;

// The least double that rounds to a float of at least `least`.
static double least_rounding_to(double least) {
  float above = (float)least;
  if (above < least) above = nextafterf(above, INFINITY);
  double middle = ((double)above + nextafterf(above, -INFINITY)) / 2;
  return (float)middle == above ? middle : nextafter(middle, INFINITY);
}

static double cut_of(const import_node *node, bool rounds_to_float) {
  if (node->threshold >= BEYOND_VALUES) return INFINITY;
  double least = node->equal_left ? nextafter(node->threshold, INFINITY) : node->threshold;
  return fmax(rounds_to_float ? least_rounding_to(least) : least, -DBL_MAX);
}

static uint32_t column_of(const split *s) { return s->node->source->column; }

static int by_place(const void *a, const void *b) {
  const split *first = a, *second = b;
  if (column_of(first) != column_of(second)) return column_of(first) < column_of(second) ? -1 : 1;
  if (first->gap_left != second->gap_left) return first->gap_left - second->gap_left;
  return (first->cut > second->cut) - (first->cut < second->cut);
}

// The code of a gap that is refused lies below or above all others, so the kinds cannot be mixed.
static bool may_follow(const split *s, bool refuses_gaps) {
  return s->gap_left == s[-1].gap_left || (!refuses_gaps && s->cut >= s[-1].cut);
}

// Takes as many of a column's sorted splits as fit into the feature, and counts them.
static size_t fill_feature(model_feature *feature, size_t index, const split *splits, size_t count,
                           bool refuses_gaps) {
  feature->first_code = feature->missing_code = FIRST_CODE;
  size_t taken = 0, distinct = 0;
  for (const split *next = splits; taken < count; next++, taken++) {
    if (!taken || by_place(next - 1, next)) {
      if (distinct == MOST_SPLITS || (taken && !may_follow(next, refuses_gaps))) break;
      distinct++;
      if (isfinite(next->cut)) feature->cuts[feature->cut_count++] = next->cut;
      feature->missing_code += !next->gap_left;
    }
    next->node->feature = (uint16_t)index;
    next->node->boundary = (uint16_t)(FIRST_CODE + distinct);
  }
  return taken;
}

static dendra_status add_feature(dendra_model *model, size_t column, size_t number,
                                 dendra_error *err) {
  char *name;
  if (asprintf(&name, "%s (cut %zu)", model->features[column].name, number) < 0)
    return fail_memory(err);
  dendra_status status = model_add_feature(model, name, column, err);
  free(name);
  return status;
}

// Without training rows, a column's values matter between its outer cuts, or around a lone one.
static dendra_span guess_span(const split *splits, size_t count) {
  dendra_span span = {INFINITY, -INFINITY};
  for (const split *s = splits; s < splits + count; s++) {
    double cut = fabs(s->cut) < AS_ZERO ? 0 : s->cut;
    if (fabs(cut) < DBL_MAX) span = (dendra_span){fmin(span.low, cut), fmax(span.high, cut)};
  }
  if (span.low < span.high) return span;
  double centre = span.low == span.high ? span.low : 0, reach = centre == 0 ? 1 : fabs(centre);
  return (dendra_span){centre - reach, centre + reach};
}

// A rejected row needs no stand-in: it keeps the answer that the trees give it.
static dendra_status guard_column(dendra_model *model, size_t column, dendra_error *err) {
  model_feature *feature = &model->features[column];
  bool gaps_go_right = feature->missing_code > FIRST_CODE;
  TRY(guard_enclose(model, column, err));
  feature->stand_in = NO_STAND_IN;
  if (!feature->limits.takes_gaps && gaps_go_right)
    feature->missing_code = (uint8_t)(feature->highest + 1);
  return DENDRA_OK;
}

static dendra_status place_column(dendra_model *model, size_t column, const split *splits,
                                  size_t count, bool guarded, dendra_error *err) {
  if (!guarded) model->features[column].span = guess_span(splits, count);
  for (size_t placed = 0, number = 1; number == 1 || placed < count; number++) {
    if (number > 1) TRY(add_feature(model, column, number, err));
    size_t index = number > 1 ? model->feature_count - 1 : column;
    model_feature *feature = &model->features[index];
    if (!(feature->cuts = calloc(MOST_SPLITS, sizeof *feature->cuts))) return fail_memory(err);
    bool refuses_gaps = guarded && number == 1 && !feature->limits.takes_gaps;
    placed += fill_feature(feature, index, splits + placed, count - placed, refuses_gaps);
  }
  return guarded ? guard_column(model, column, err) : DENDRA_OK;
}

static size_t list_splits(walk *trees, split *splits) {
  size_t count = 0;
  for (size_t i = 0; i < trees->starts[trees->forest->tree_count]; i++) {
    walk_node *node = &trees->nodes[i];
    if (walk_is_leaf(node)) continue;
    splits[count++] =
        (split){cut_of(node->source, trees->forest->rounds_to_float), node, node->source->gap_left};
  }
  qsort(splits, count, sizeof *splits, by_place);
  return count;
}

dendra_status splits_place(walk *trees, bool guarded, dendra_model *model, dendra_error *err) {
  split *splits = calloc(trees->forest->node_count + 1, sizeof *splits);
  if (!splits) return fail_memory(err);
  size_t count = list_splits(trees, splits);
  dendra_status status = DENDRA_OK;
  for (size_t column = 0, first = 0, end = 0; !status && column < model->column_count; column++) {
    for (first = end; end < count && column_of(&splits[end]) == column;) end++;
    status = place_column(model, column, splits + first, end - first, guarded, err);
  }
  free(splits);
  return status;
}
