// A dead or frozen channel moves too little and repeats its value. A saturated one repeats the
// value at which it is clipped, or lies far outside its range.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model/reference.h"
#include "support/error.h"
#include "train/front/windows.h"
#include "train/guard.h"

typedef enum { MOVEMENT, REPEATS, LOWEST, HIGHEST } health_role;

static const double STRAY_SHARE = 0.002; // of a class's windows, which set no limit
static const double FROZEN_SHARE = 0.05; // a class that is frozen more often than this may be
static const double MOVEMENT_FACTOR = 2;
static const double REPEATS_SHARE = 0.25; // of the steps that never repeated in training

void health_list(const model_front *front, front_feature *features) {
  static const front_pool pools[] = {FRONT_STRENGTH, FRONT_ZEROS, FRONT_LOWEST, FRONT_HIGHEST};
  for (size_t i = 0; i < HEALTH_FEATURES * front->channel_count; i++) {
    bool of_steps = i % HEALTH_FEATURES <= REPEATS;
    features[i] = (front_feature){.filter = of_steps ? FRONT_SLOPE : FRONT_LEVEL,
                                  .pool = (uint8_t)pools[i % HEALTH_FEATURES],
                                  .channel = (uint8_t)(i / HEALTH_FEATURES),
                                  .width = 1,
                                  .lag = of_steps,
                                  .to = (uint16_t)front->window};
  }
}

char *health_name(const model_front *front, size_t index) {
  static const char *const roles[] = {"movement", "repeated samples", "lowest sample",
                                      "highest sample"};
  char *name;
  int length = asprintf(&name, "%s of %s", roles[index % HEALTH_FEATURES],
                        front->channels[index / HEALTH_FEATURES].name);
  return length < 0 ? NULL : name;
}

typedef struct {
  uint32_t label;
  double total;
} labelled_total;

static int by_label_and_total(const void *a, const void *b) {
  const labelled_total *first = a, *second = b;
  if (first->label != second->label) return first->label > second->label ? 1 : -1;
  return compare_doubles(&first->total, &second->total);
}

static void sort_by_class(const window_set *set, const double *totals, labelled_total *sorted) {
  const uint32_t *labels = set->samples->labels;
  for (size_t i = 0; i < set->count; i++)
    sorted[i] = (labelled_total){labels ? labels[set->windows[i].middle] : 0, totals[i]};
  qsort(sorted, set->count, sizeof *sorted, by_label_and_total);
}

// What every class reaches, but for this share of its windows at either end.
static dendra_span ordinary_span(const labelled_total *sorted, size_t count, double share) {
  dendra_span span = {INFINITY, -INFINITY};
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && sorted[end].label == sorted[first].label) end++;
    size_t strays = (size_t)(share * (double)(end - first));
    span.low = fmin(span.low, sorted[first + strays].total);
    span.high = fmax(span.high, sorted[end - 1 - strays].total);
  }
  return span;
}

// A row is accepted from a bound's low up to, but not at, its high.
static void place_bounds(const dendra_span spans[HEALTH_FEATURES], double steps, bool may_freeze,
                         dendra_span bounds[HEALTH_FEATURES]) {
  double least = spans[LOWEST].low, most = spans[HIGHEST].high, repeats = spans[REPEATS].high;
  double too_many = fmin(ceil(repeats + REPEATS_SHARE * (steps - repeats)) + 1, steps);
  bounds[MOVEMENT] = (dendra_span){floor(spans[MOVEMENT].low / MOVEMENT_FACTOR),
                                   spans[MOVEMENT].high * MOVEMENT_FACTOR + 1};
  bounds[REPEATS] = (dendra_span){-INFINITY, may_freeze ? INFINITY : too_many};
  bounds[LOWEST] = (dendra_span){fmin(fmax(2 * least - most, INT16_MIN + 1), least), INFINITY};
  bounds[HIGHEST] = (dendra_span){-INFINITY, fmax(fmin(2 * most - least, INT16_MAX), most + 1)};
}

// The one accepted code is the one that the trainer saw.
static dendra_status guard_column(dendra_model *model, size_t column, dendra_span span,
                                  dendra_span bounds, dendra_error *err) {
  model_feature *feature = &model->features[column];
  feature->first_code = (uint8_t)MIN(MAX(reference_code(feature, 0), 1), CODE_MAX - 1);
  feature->cut_count = feature->level_count = 0;
  feature->span = span;
  feature->limits = (column_limits){.bounds = bounds, .typical = fmax(bounds.low, INT16_MIN)};
  return guard_enclose(model, column, err);
}

static dendra_status guard_channel(const window_set *set, const double *totals, size_t channel,
                                   labelled_total *sorted, dendra_model *model, dendra_error *err) {
  const model_front *front = set->front;
  size_t column = front->feature_count - HEALTH_FEATURES * (front->channel_count - channel);
  dendra_span spans[HEALTH_FEATURES], bounds[HEALTH_FEATURES];
  bool may_freeze = false;
  for (health_role role = MOVEMENT; role <= HIGHEST; role++) {
    sort_by_class(set, totals + (channel * HEALTH_FEATURES + role) * set->count, sorted);
    if (role == MOVEMENT) may_freeze = ordinary_span(sorted, set->count, FROZEN_SHARE).low == 0;
    dendra_span span = ordinary_span(sorted, set->count, STRAY_SHARE);
    int shift = front->features[column + role].shift;
    spans[role] = (dendra_span){floor(ldexp(span.low, -shift)), ceil(ldexp(span.high, -shift))};
  }
  if (may_freeze)
    monitor_note(&set->options->monitor,
                 "channel '%.60s' often stands still for a whole window, so that is taken for "
                 "ordinary, and not for a frozen sensor",
                 front->channels[channel].name);
  place_bounds(spans, (double)front->window - 1, may_freeze, bounds);
  for (health_role role = MOVEMENT; role <= HIGHEST; role++)
    TRY(guard_column(model, column + role, spans[role], bounds[role], err));
  return DENDRA_OK;
}

dendra_status health_guard(const window_set *set, const double *totals, dendra_model *model,
                           dendra_error *err) {
  labelled_total *sorted = calloc(set->count, sizeof *sorted);
  dendra_status status = sorted ? DENDRA_OK : fail_memory(err);
  for (size_t c = 0; !status && c < set->front->channel_count; c++)
    status = guard_channel(set, totals, c, sorted, model, err);
  free(sorted);
  return status;
}
