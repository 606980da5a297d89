// The hardware designs that the project builds. The table comes from constraints/designs.
#pragma once

#include "dendra.h"

// The parameters of dendra_core, as a device reports them.
typedef struct {
  unsigned engine; // a dendra_engine
  unsigned cells;  // in a lane's ring; 1 for trees
  unsigned lanes;  // rows computed at once
  unsigned depth;  // slots of `cells` pairs, or tree nodes
  unsigned features, classes;
} engine_shape;

typedef struct {
  const char *name;  // "hx8k", "icebreaker-tree"
  const char *board; // "hx8k", "icebreaker"; "sim" for the roomy simulator
  engine_shape shape;
  unsigned board_id; // the same for each engine on a board; 0 in simulation alone
  unsigned core_hz;
  unsigned baud; // 0 on the synchronous FIFO
} design;

// The designs in turn, then NULL.
const design *design_at(size_t index);
dendra_status design_find(const char *board, dendra_engine engine, const design **out,
                          dendra_error *err);
