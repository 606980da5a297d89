// The windows that a model is trained on. None spans two recordings or a missing sample.
#pragma once

#include "support/random.h"
#include "train/front/front.h"

typedef struct {
  size_t first, end; // rows of the table
} row_range;

// What a window holds where it passes an end of its recording.
typedef enum { BEYOND_HELD, BEYOND_MIRRORED, BEYOND_MEAN, BEYONDS } window_beyond;

typedef struct {
  row_range recording;
  ptrdiff_t start; // a row; a shifted window may pass an end of its recording
  size_t middle;   // the row that gives its label, target and weight
  uint32_t group;  // its stretch: the successive rows of one recording that have one label
  window_beyond beyond;
  bool event; // its stretch is about a window long or shorter, as a gesture is
} training_window;

typedef struct {
  const dendra_table *samples;
  const model_front *front;
  const dendra_train_options *options;
  training_window *windows;
  size_t count, room;
} window_set;

// Fills in the windows of a set whose other fields are set. Free them even after a failure.
dendra_status windows_cut(window_set *set, dendra_error *err);

// ---- samples.c ----

enum { SAMPLES_ROOM = 3 };

// Writes one channel of a window, as the front end's integers.
void samples_read(const window_set *set, const training_window *window, size_t channel, float *out);
// Changes them a little, as another recording would. A seed makes the same change of strength and
// tone in each channel. `samples` has room for SAMPLES_ROOM windows, the rest as scratch.
void samples_vary(const window_set *set, const training_window *window, size_t channel,
                  uint64_t seed, float *samples);
// Changes a count of a window's places by about one, as another phase would.
double samples_vary_count(double count, random_source *random);

// ---- totals.c ----

// Writes each feature's total, before its shift, in `count` windows that are spread evenly over the
// set: one feature after another. In a table of targets no window is varied, since the targets may
// be just such differences.
dendra_status windows_totals(const window_set *set, size_t count, const front_feature *features,
                             size_t feature_count, bool varied, double *out, dendra_error *err);

static inline const training_window *windows_spread(const window_set *set, size_t count, size_t i) {
  return &set->windows[i * set->count / count];
}

static inline int compare_doubles(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

// ---- pick.c ----

enum { FRONT_PICKS = 32 };

// Writes the features that together tell the classes, or the targets, apart best: at least one,
// and at most FRONT_PICKS and a base for each channel.
dendra_status pick_features(const window_set *set, front_feature *picked, size_t *count,
                            dendra_error *err);

// ---- health.c ----

// Features that no dendrite reads. Their guards reject a dead, frozen or saturated channel.
enum { HEALTH_FEATURES = 4 }; // a channel

void health_list(const model_front *front, front_feature *features);
// From malloc; NULL when memory runs out.
char *health_name(const model_front *front, size_t index);
// Guards the model's last columns, which are these features and were constant for its trainer.
// `totals` holds theirs in all the windows, one feature after another.
dendra_status health_guard(const window_set *set, const double *totals, dendra_model *model,
                           dendra_error *err);
