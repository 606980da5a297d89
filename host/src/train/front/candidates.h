// The features that may be picked, measured on a sample of the windows.
#pragma once

#include "train/front/windows.h"

// Each candidate is scaled to a mean of 0 and a variance of 1.
typedef struct {
  front_feature *features; // the bank, and then relative copies of some of it
  size_t count, windows, class_count;
  uint32_t class_sizes[DENDRA_MAX_CLASSES];
  bool *varies;
  double *means;   // by candidate and class
  double *scatter; // by candidate and window: the difference from its class's mean
} candidates;

// Release them even after a failure.
dendra_status candidates_measure(const window_set *set, candidates *out, dendra_error *err);
void candidates_release(candidates *self);

double mean_product(const double *a, const double *b, size_t count);
