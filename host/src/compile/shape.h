// The parameters of dendra_core.
#pragma once

typedef struct {
  unsigned engine; // a dendra_engine
  unsigned cells;  // in a lane's ring; 1 for trees
  unsigned lanes;  // rows computed at once
  unsigned depth;  // slots of `cells` pairs, or tree nodes
  unsigned features, classes;
} engine_shape;
