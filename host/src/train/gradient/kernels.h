// The inner loops of gradient training. Both passes work on bytes, 32 rows to a vector; only the
// optimiser's state is in floats. Every processor gives the same bits.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/simd.h"

enum {
  BATCH = 256, // rows in one step
  VECTOR = 32,
  ROW_CHUNK = 16, // a row of codes is padded to a multiple of this
  PART_ROWS = 64, // of a batch, in one call of a loss kernel
  BLOCK_PAIRS = 8,
  BLOCK_FACES = 2 * BLOCK_PAIRS,
  RUN_DENDRITES = 128, // in one call, so that their votes fit 16 bits
  FACE_MAX = 216       // how far a face may move in from the end of the codes
};

// One byte for each row of a batch. A tile has a line for each feature.
typedef struct {
  _Alignas(64) uint8_t rows[BATCH];
} batch_line;

typedef struct {
  _Alignas(64) uint16_t rows[BATCH];
} batch_totals;

// Eight pairs of a dendrite: first their lower faces, then their upper ones. A face is the distance
// from code 0 up to lo - reach, or from code 255 down to hi + reach. Margins are therefore `reach`
// too large and never negative, and a row up to `reach` outside a box still pulls on it.
typedef struct {
  _Alignas(32) float face[BLOCK_FACES];
  float mean[BLOCK_FACES], square[BLOCK_FACES]; // Adam's moments
  uint32_t bound[BLOCK_FACES];                  // the rounded face as a code, in all four bytes
  uint32_t feature[BLOCK_PAIRS];
} pair_block;

// Some dendrites of one class.
typedef struct {
  pair_block *blocks;
  size_t dendrites, blocks_each;
  bool votes; // or else the soma takes the maximum
  uint8_t reach;
} dendrite_run;

typedef struct {
  float rate, mean_decay, square_decay;
  float pull;    // draws a face inwards when no row presses on it
  uint8_t blend; // faces this much farther than the nearest get none of the gradient
} step_sizes;

// The rows of a batch whose gradient for one class is not zero, packed and padded to whole vectors.
typedef struct {
  batch_line gradient; // signed; positive where the class's total should fall
  batch_line best;     // under a max soma, the class's total
  const batch_line *tile;
  size_t vectors;
} active_rows;

// What PART_ROWS rows should give.
typedef struct {
  int32_t label[PART_ROWS]; // negative for none of these
  float value[PART_ROWS];   // in place of a label, in deviations
  float weight[PART_ROWS];  // the gradient of a row that is wholly wrong
  float dither[PART_ROWS];  // from 0 to 1; rounds the gradients, most of them to nothing
  float error[PART_ROWS];   // the result: the probability given to wrong answers
} part_targets;

typedef struct {
  size_t classes;
  float scale;        // from totals to logits, in bits, or to deviations of a number
  float reject_total; // the total at which a class is as likely as none
} loss_shape;

// A row to show the network: two rows crossed feature by feature, moved and shaken.
typedef struct {
  const uint8_t *first, *second;
  const int8_t *coins, *odds;   // the second row gives the features whose coin is below its odds
  const uint8_t *toward, *away; // the move is gain / 32768 of the way from one to the other
  int16_t gain, most_move;      // the limit is in codes, for each feature
  const int8_t *noise;
} row_mix;

// The squared distances from a row to each of `count` others, with scales in 32768ths.
SIMD_DECLARE(void, kernel_distances, const uint8_t *row, const uint8_t *const *others, size_t count,
             size_t stride, const int16_t *scales, float *distances);
// Adds `factor` times the squared difference of two rows to the sum for each feature.
SIMD_DECLARE(void, kernel_add_squares, const uint8_t *row, const uint8_t *other, size_t stride,
             float factor, float *sums);
SIMD_DECLARE(void, kernel_mix, const row_mix *mixes, size_t count, size_t stride, uint8_t *rows);
// Writes `count` rows, a multiple of VECTOR, into a tile from position `first`.
SIMD_DECLARE(void, kernel_transpose, const uint8_t *const *rows, size_t count, size_t stride,
             batch_line *tile, size_t first);
// Each row's sum of votes, or greatest margin.
SIMD_DECLARE(void, kernel_forward, const dendrite_run *run, const batch_line *tile,
             batch_totals *totals);
// The gradient of the loss by each class's total. Both use up `totals`, which has PART_ROWS for
// each class, and write each class's line from `first`. For classes the loss is cross-entropy, with
// "none of these" as one more class; for a number it is Huber's.
SIMD_DECLARE(void, kernel_class_loss, const loss_shape *shape, float *totals, part_targets *targets,
             batch_line *gradients, size_t first);
SIMD_DECLARE(void, kernel_number_loss, const loss_shape *shape, const float *totals,
             const part_targets *targets, batch_line *gradients, size_t first);
// Lists the rows that are not zero, and returns their number.
SIMD_DECLARE(size_t, kernel_nonzero, const batch_line *line, uint16_t *rows);
// One step of Adam.
SIMD_DECLARE(void, kernel_learn, const dendrite_run *run, const active_rows *rows,
             const step_sizes *step);
