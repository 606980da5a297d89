// Places the threshold below which a row is rejected.
#pragma once

#include <stddef.h>

// The total below which a share `rate` of new rows is expected, from the best totals of held-out
// rows, which it sorts. Minus infinity if the rate is 0 or the rows are too few to tell.
double threshold_place(float *totals, size_t count, double rate);
