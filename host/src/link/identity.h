// What a device reports of itself in the handshake.
#pragma once

// The parameters of dendra_core.
typedef struct {
  unsigned engine; // a dendra_engine
  unsigned cells;  // in a lane's ring; 1 for trees
  unsigned lanes;  // rows computed at once
  unsigned depth;  // slots of `cells` pairs, or tree nodes
  unsigned features, classes;
} engine_shape;

typedef struct {
  engine_shape shape;
  unsigned board_id;
} link_identity;
