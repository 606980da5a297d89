// The CPU path works on tiles: the codes of up to TILE_ROWS rows, input by input.
#pragma once

#include <stdint.h>

enum { TILE_ROWS = 256, TILE_ALIGNMENT = 64 };

// Both are aligned. Past a short tile's last row they hold arbitrary values.
typedef uint8_t tile_codes[TILE_ROWS];
typedef int32_t tile_totals[TILE_ROWS];
