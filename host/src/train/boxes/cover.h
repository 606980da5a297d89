// Covers the foreign rows in a class's enclosing box with holes.
#pragma once

#include "model/model.h"
#include "train/boxes/hole.h"

// Holes as inhibitory dendrites; first_pair counts from the start of `pairs`.
typedef struct {
  model_dendrite *dendrites;
  model_pair *pairs;
  size_t dendrite_count, pair_count, dendrite_room, pair_room;
  int margin; // the least of the holes'
} hole_list;

void hole_list_free(hole_list *holes);

typedef struct {
  hole_tools *tools;
  uint64_t seed;
  // Called after each hole with the share of the rows that are cut out. Its failure ends the work.
  dendra_status (*report)(void *context, double done);
  void *context;
} cover_plan;

// Reorders both lists of rows. It fails for want of memory or by `report`, and writes no message.
dendra_status cover_rows(const cover_plan *plan, row_list own, row_list foreign, hole_list *out);
