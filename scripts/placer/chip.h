// A placed design and its timing graph. Times are nanoseconds.
#pragma once

#include <stdbool.h>

enum {
  MAX_GRID = 128,
  TILE_LUTS = 8,
  TILE_CELLS = 2 * TILE_LUTS, // the LUTs, and then a place for a lone flip-flop beside each
  MAX_CELLS = 1 << 17,
  MAX_NODES = 1 << 19,
  MAX_EDGES = 1 << 20,
  NONE = -1,
  LOGIC = 1,
  KINDS = 3
};

typedef struct {
  int kind;              // only tiles of one kind trade places; 0 never does
  int pinned;            // by the floorplan; its loose cells may still move
  int joined;            // a carry chain goes on into the tile above
  int cells[TILE_CELLS]; // or NONE
} tile;

typedef struct {
  int x, y, z;
  int loose;                  // a logic cell outside any chain
  int inputs;                 // local tracks that it takes
  int control;                // what its flip-flop must share with the tile's; 0 without one
  int enable;                 // and with that of the neighbouring LUT
  int control_inputs;         // local tracks that the control takes
  int first_wire, wire_count; // in chip.wires
} cell;

// A cell's output, or a register's input.
typedef struct {
  int cell;
  float launch, deadline; // far below and far above any time, where there is none
  float arrival, required;
} node;

// In the order in which signals flow.
typedef struct {
  int from, to;
  int routed; // whether a wire between the two cells adds to the delay
  float delay;
  float pull;    // the cost of a nanosecond of that wire
  float tension; // the part of it that every wire has
  float history; // the part that grows while its path is late
  float budget;  // how slow the wire may become
} edge;

typedef struct {
  int other_cell, edge;
} wire;

typedef struct {
  tile tiles[MAX_GRID][MAX_GRID];
  cell cells[MAX_CELLS];
  node nodes[MAX_NODES];
  edge edges[MAX_EDGES];
  wire wires[2 * MAX_EDGES];
  int grid, cell_count, node_count, edge_count;
  float wire_delays[MAX_GRID][MAX_GRID]; // by distance
} chip;

// Reads what annealing.py writes. False if it is malformed.
bool chip_read(chip *self);
// What the cell's wires cost where they now lie.
float chip_cell_cost(const chip *self, int index);
// Analyses the timing, and pulls harder on late paths. Returns the worst slack.
float chip_retime(chip *self);
