// What a picture shows: a model, a sample of rows, and a slice through the features.
#pragma once

#include <math.h>

#include "../tally.h"

#define NO_CLASS SIZE_MAX
#define NO_FEATURE SIZE_MAX

typedef struct {
  size_t class_index; // NO_CLASS where the label is absent or unknown
  double target;      // NaN where there is none
  dendra_answer answer;
  double estimate;
} point;

typedef struct {
  double *values; // a row for each point
  point *items;
  size_t count, rows_read;
  dendra_span targets;
  tally counts; // of all the rows read, for a report
} point_set;

typedef struct {
  size_t feature; // or NO_FEATURE, for plain numbers
  double low, high;
} view_axis;

// As the command line gives them; any may be NULL.
typedef struct {
  const char *x, *y, *class_name;
  const char *const *at; // NAME=VALUE, and then NULL
} view_request;

typedef struct {
  const dendra_model *model;
  dendra_model_info info;
  dendra_network *network; // NULL for trees
  dendra_device *device;   // holds the model
  point_set points;

  view_axis x, y;
  bool is_curve;     // there is no y feature
  double *slice;     // by feature: where it is held, if it is on no axis
  size_t only_class; // whose region and boxes are drawn, or NO_CLASS for all
  const char *title;
  bool with_boxes, shaded, is_report;
} scene;

// points.c: keeps a fair sample of a table of any length.
dendra_status points_read(scene *self, const char *path, const char *label, dendra_error *err);
dendra_table_options points_options(const scene *self, const char *label);
void points_free(point_set *points);
size_t scene_class_named(const scene *self, const char *name);

// axes.c: the best feature to set beside the one taken, which may be NO_FEATURE.
dendra_status axes_best_feature(const scene *self, const bool *held, size_t taken, size_t *best,
                                dendra_error *err);

// view.c: picks the axes, their ranges and the slice. Bad names end the program as bad usage.
dendra_status view_choose(scene *self, const view_request *request, dendra_error *err);
// An axis of plain numbers, a little wider than the span.
view_axis axis_around(dendra_span span);

// boxes.c: a dendrite's box where the slice meets it.
typedef struct {
  dendra_span x, y;
  size_t class_index; // NO_CLASS for a hidden neuron
  bool inhibitory;
} scene_box;

typedef struct {
  size_t neuron, dendrite, class_index;
} box_cursor;

// Gives each in turn, from a cursor of zeros.
bool scene_next_box(const scene *self, box_cursor *cursor, scene_box *box);
size_t scene_count_boxes(const scene *self);

static inline bool scene_shows(const scene *self, size_t feature) {
  return feature == self->x.feature || (!self->is_curve && feature == self->y.feature);
}

static inline bool scene_estimates(const scene *self) {
  return self->info.output == DENDRA_OUTPUT_NUMBER;
}

static inline double point_value(const scene *self, size_t index, size_t feature) {
  return self->points.values[index * self->info.features + feature];
}

#define EMPTY_SPAN ((dendra_span){INFINITY, -INFINITY})

static inline void span_include(dendra_span *span, double value) {
  if (isfinite(value)) *span = (dendra_span){fmin(span->low, value), fmax(span->high, value)};
}

// Where a value lies, from 0 to 1.
static inline double span_share(dendra_span span, double value) {
  return span.low < span.high ? fmin(fmax((value - span.low) / (span.high - span.low), 0), 1) : 0.5;
}
