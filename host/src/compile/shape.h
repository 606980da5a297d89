// The parameters of dendra_core, and the values that each engine allows them.
#pragma once

#include <stdbool.h>

#include "dendra.h"

typedef struct {
  unsigned engine; // a dendra_engine
  unsigned cells;  // in a lane's ring; 1 for trees
  unsigned lanes;  // rows computed at once
  unsigned depth;  // slots of `cells` pairs, or tree nodes
  unsigned features, classes;
} engine_shape;

typedef struct {
  unsigned least, most;
  bool power_of_two;
} shape_range;

typedef struct {
  shape_range cells, lanes, depth, features, classes;
} shape_limits;

const shape_limits *shape_limits_of(dendra_engine engine);
bool shape_range_holds(shape_range range, unsigned value);
// Whether the Verilog can be built with this shape, whose engine must be a known one.
bool shape_is_legal(const engine_shape *shape);
