// How far a column of numbers may be expected to reach, judged from each of its two tails.
//
// A bound lies nearly one range beyond the ordinary values. A higher tolerance moves it further out
// where the tail is long, and takes fewer values for strays: faulty readings, which set no bound.
#pragma once

#include "train/column.h"

enum {
  TOLERANCES = 7,
  FEWEST_TO_JUDGE = 8 // rows, before they tell what is rare
};

typedef struct {
  dendra_span ordinary; // the finite values but for strays
  dendra_span bounds;   // infinite on a side where infinity is ordinary
  dendra_span foreseen; // training values outside this would be rejected, had they been held out
} column_tails;

// The column needs at least one finite value. class_rows counts each class's rows. With
// `recalls`, strays are judged by the highest tolerance throughout.
void tails_fit(const sorted_column *column, const size_t *class_rows, bool recalls,
               column_tails out[TOLERANCES]);

// The lower bound of a quantity that is never negative, or minus infinity for any other.
double tails_floor(const double *sorted, size_t count);
