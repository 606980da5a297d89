// The hardware designs that the project builds. The table comes from constraints/designs.
#pragma once

#include "compile/shape.h"
#include "dendra.h"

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
// The name of the board that reports this id; NULL for a simulator, or a board of the user's own.
const char *design_board(unsigned board_id);
dendra_status design_find(const char *board, dendra_engine engine, const design **out,
                          dendra_error *err);
