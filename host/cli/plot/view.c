#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "scene.h"
#include "support/order.h"

// Shares of an axis's range. One-epoch boxes may pass the training range by an eighth.
static const double BORDER = 0.17, TIGHT_BORDER = 0.04;
// A point further than this many of the model's ranges outside it would crush the rest.
static const double OUTLYING_RANGES = 2;
// Keeps the arithmetic of drawing finite and the ticks apart.
static const double WIDEST = 1e300, NARROWEST = 1e-300, NARROWEST_SHARE = 1e-12;

static size_t feature_named(const scene *self, const char *option, const char *name, size_t size) {
  for (size_t f = 0; f < self->info.features; f++) {
    const char *known = dendra_model_feature_name(self->model, f);
    if (strlen(known) == size && memcmp(known, name, size) == 0) return f;
  }
  cli_usage_error("%s: the model has no feature '%.*s'", option, (int)size, name);
}

static size_t held_feature(const scene *self, const char *setting) {
  const char *equals = strrchr(setting, '=');
  if (!equals) cli_usage_error("--at takes NAME=VALUE, not '%s'", setting);
  return feature_named(self, "--at", setting, (size_t)(equals - setting));
}

static dendra_status choose_features(scene *self, const view_request *request, dendra_error *err) {
  size_t x = request->x ? feature_named(self, "--x", request->x, strlen(request->x)) : NO_FEATURE;
  size_t y = request->y ? feature_named(self, "--y", request->y, strlen(request->y)) : NO_FEATURE;
  self->is_curve = self->info.features == 1;
  if (request->y && (x == y || self->is_curve)) cli_usage_error("--y needs a feature of its own");
  bool held[DENDRA_MAX_FEATURES] = {0};
  for (const char *const *setting = request->at; setting && *setting; setting++)
    held[held_feature(self, *setting)] = true;
  if (!request->x) TRY(axes_best_feature(self, held, y, &x, err));
  if (!request->y) TRY(axes_best_feature(self, held, x, &y, err));
  bool swap = !request->x && !request->y && y < x;
  self->x.feature = swap ? y : x;
  self->y.feature = swap ? x : y;
  return DENDRA_OK;
}

static double border_of(dendra_span span, double share) {
  bool narrow = span.high - span.low <= fmax(NARROWEST, NARROWEST_SHARE * fabs(span.low));
  return narrow ? fmax(1, fabs(span.low) / 2) : (span.high - span.low) * share;
}

static void choose_range(const scene *self, view_axis *axis) {
  dendra_span span = dendra_model_feature_span(self->model, axis->feature);
  double low = span.low, high = span.high, reach = OUTLYING_RANGES * (high - low);
  for (size_t p = 0; p < self->points.count; p++) {
    double value = point_value(self, p, axis->feature);
    if (!isfinite(value) || (reach > 0 && (value < span.low - reach || value > span.high + reach)))
      continue;
    low = fmin(low, value);
    high = fmax(high, value);
  }
  low = fmin(fmax(low, -WIDEST), WIDEST);
  high = fmin(fmax(high, -WIDEST), WIDEST);
  bool trained_boxes = self->network && strcmp(self->info.method, "typed") != 0;
  double border = border_of((dendra_span){low, high}, trained_boxes ? BORDER : TIGHT_BORDER);
  if (dendra_model_category_name(self->model, axis->feature, 0)) border = 0.5;
  axis->low = low - border;
  axis->high = high + border;
}

view_axis axis_around(dendra_span span) {
  if (span.low > span.high) span = (dendra_span){0, 0};
  span = (dendra_span){fmax(span.low, -WIDEST), fmin(span.high, WIDEST)};
  return (view_axis){NO_FEATURE, span.low - border_of(span, TIGHT_BORDER),
                     span.high + border_of(span, TIGHT_BORDER)};
}

// NaN when no point has a value. With --class, only its points count.
static double median(const scene *self, size_t feature, double *room) {
  size_t count = 0;
  for (size_t p = 0; p < self->points.count; p++) {
    bool wanted =
        self->only_class == NO_CLASS || self->only_class == self->points.items[p].class_index;
    if (wanted && isfinite(point_value(self, p, feature)))
      room[count++] = point_value(self, p, feature);
  }
  qsort(room, count, sizeof *room, by_double);
  return count ? room[count / 2] : NAN;
}

static double middle(const scene *self, size_t feature, double lo, double hi) {
  dendra_span span = dendra_model_feature_span(self->model, feature);
  double value = fmax(lo, span.low) / 2 + fmin(hi, span.high) / 2;
  return dendra_model_category_name(self->model, feature, 0) ? round(value) : value;
}

// Through the points' medians, or without points through the first box, so that it meets something.
static dendra_status choose_slice(scene *self, dendra_error *err) {
  double *room = malloc((self->points.count + 1) * sizeof *room);
  self->slice = malloc(self->info.features * sizeof *self->slice);
  for (size_t f = 0; room && self->slice && f < self->info.features; f++)
    self->slice[f] = median(self, f, room);
  bool allocated = room && self->slice;
  free(room);
  if (!allocated) return fail_memory(err);

  const dendra_neuron *first = self->network ? self->network->neurons : NULL;
  for (size_t b = 0; first && first->dendrite_count && b < first->dendrites->bound_count; b++) {
    const dendra_bound *bound = &first->dendrites->bounds[b];
    if (bound->input < self->info.features && isnan(self->slice[bound->input]))
      self->slice[bound->input] = middle(self, bound->input, bound->lo, bound->hi);
  }
  for (size_t f = 0; f < self->info.features; f++)
    if (isnan(self->slice[f])) self->slice[f] = middle(self, f, -INFINITY, INFINITY);
  return DENDRA_OK;
}

static void hold_feature(scene *self, const char *setting) {
  size_t f = held_feature(self, setting);
  const char *value = strrchr(setting, '=') + 1;
  if (scene_shows(self, f)) cli_usage_error("--at %s: that feature is on an axis", setting);
  self->slice[f] = dendra_model_category_name(self->model, f, 0)
                       ? dendra_model_category_value(self->model, f, value)
                       : cli_real("--at", value, -DBL_MAX, DBL_MAX, 0);
  if (isinf(self->slice[f])) cli_usage_error("--at %s: the model knows no such word", setting);
}

dendra_status view_choose(scene *self, const view_request *request, dendra_error *err) {
  self->only_class = scene_class_named(self, request->class_name);
  if (request->class_name && self->only_class == NO_CLASS)
    cli_usage_error("--class: the model has no class '%s'", request->class_name);
  TRY(choose_features(self, request, err));
  choose_range(self, &self->x);
  if (!self->is_curve) choose_range(self, &self->y);
  TRY(choose_slice(self, err));
  for (const char *const *setting = request->at; setting && *setting; setting++)
    hold_feature(self, *setting);
  return DENDRA_OK;
}
