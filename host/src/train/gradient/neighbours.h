// How closely the rows of a table lie, which decides how much noise they can bear.
#pragma once

#include "train/gradient/examples.h"

enum { NEIGHBOURS = 6 };

// The nearest rows of the same class. A row stands in for those that it lacks.
typedef struct {
  uint32_t rows[NEIGHBOURS];
} neighbourhood;

typedef struct {
  double spacing;   // the usual distance from a row to the nearest other, in codes for each feature
  double overlap;   // how often it is of another class, leaving out rows of the same stretch
  double clearance; // how much farther the nearest of another class usually is, in codes in all
} table_geometry;

table_geometry neighbours_geometry(const examples *set, uint64_t seed);
// Writes a neighbourhood for each example, from rows within a few spacings of it.
void neighbours_find(const examples *set, double spacing, unsigned threads, neighbourhood *out);
