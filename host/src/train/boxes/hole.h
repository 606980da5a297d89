// Grows one hole: a box, open on most sides, with many foreign rows in it and no row of the class.
#pragma once

#include "support/random.h"
#include "train/boxes/box.h"

enum { SAMPLE_ROWS = 1024 }; // longer lists are sampled, and must not grow at random

typedef struct {
  uint32_t *rows;
  size_t count;
} row_list;

// One side of a box. Its place is its index among the box's bounds.
typedef struct {
  size_t place;
  uint8_t code;
} box_face;

// One thread's room to work in.
typedef struct {
  const box_set *rows;
  random_source *random; // if set, holes grow from random rows and by chance take lesser faces
  uint32_t *by_distance; // room to sort the rows
  uint8_t *held;         // encloses the foreign rows in the last hole
  int margin;            // the distance from that to the nearest row of the class
} hole_tools;

// False for want of memory. Free the tools either way.
bool hole_tools_create(const box_set *rows, hole_tools *out);
void hole_tools_free(hole_tools *tools);

// Moves the rows inside the face to the front of the list, and gives them.
row_list rows_inside_face(const box_set *rows, row_list list, box_face side);

// The face that best cuts the rows in half, and whether it does so well enough.
bool halving_face(const box_set *rows, row_list own, row_list foreign, box_face *out);

// Writes a hole in the region that the rows lie in. The first `uncut` foreign rows are those that
// no hole holds yet: it reorders them so that the ones in this hole come last, and returns how many
// they are, at least 1.
size_t hole_grow(hole_tools *tools, const uint8_t *region, row_list own, row_list foreign,
                 size_t uncut, uint8_t *hole);
