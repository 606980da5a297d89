// Answers a tile of rows, for any model.
#pragma once

#include "device/cpu/margins.h"
#include "device/cpu/steps.h"

typedef struct {
  const dendra_model *model;
  margin_program margins;
  step_program steps;
} tile_program;

// All aligned. Past the last row the lines hold arbitrary values.
typedef struct {
  size_t rows;
  uint8_t *lines; // one for each input, then one for each levelled feature
  const uint8_t *refused;
  void *planes;
  const bool *encoded; // by feature: the others have their planes already. NULL means all
} tile;

// Rows off their levels, too few to slow their tile down for. The caller answers them one by one.
enum { MOST_STRAYS = 12 };
typedef struct {
  size_t count, rows[MOST_STRAYS];
} tile_strays;

// Changes the tile. scores may be NULL.
SIMD_DECLARE(void, classify_tile, const tile_program *program, const tile *in,
             dendra_answer *answers, int32_t *scores, tile_strays *strays);
