// What the encoder knows of each feature: the cuts that matter, as a search tree. A value's rank is
// the number of them that it reaches.
#pragma once

#include "model/encoder.h"

enum {
  DEPTH_MAX = 8,
  // AVX2, whose shuffles are short, and a lone value search the top levels, and then a group of
  // cuts.
  TOP_DEPTH = 5,
  GROUP_CUTS = 1 << (DEPTH_MAX - TOP_DEPTH),
  LISTED_CODES = 16, // that one byte shuffle picks from
  MOST_PIECES = 15,
  BAND = 4 // columns that are read together
};

#define GROUPS_AT(level) (VECTOR_BYTES_AT(level) == GROUP_CUTS * sizeof(float))

// The codes of the whole numbers around a column's training values, where those were all whole.
typedef struct {
  int32_t first;
  uint8_t piece_count;
  uint8_t pieces[MOST_PIECES][LISTED_CODES];
} whole_table;

// NaN pads every list, since no value reaches it. Level n of a tree starts at its entry 2^n.
typedef struct {
  double *cuts;
  float *rounded_cuts; // rounded up, so that comparing a float with them is exact
  float *float_tree;   // of those
  float *double_tree;  // of the cuts' nearest floats, with a last level of leaves
  whole_table *wholes; // or NULL
  uint32_t feature, column;
  uint8_t cut_count, depth;
  uint8_t top_step; // the cuts that each pivot of the top levels stands for
  bool grouped;     // the trees hold the last cut of each group
  bool crowded;     // two groups meet within one float

  // A rank's code is listed, or else it is first_code plus the rank, modulo 256.
  bool listed;
  uint8_t codes[LISTED_CODES], first_code;
  uint8_t missing_rank;

  bool only_guarded; // nothing else reads the feature
  uint8_t lowest, highest;
  int16_t stand_in;
  // The same guard on values: from low up to, but without, high. No value reaches a NaN.
  double low, high;
  bool takes_gaps;
} feature_search;

struct encoder {
  const dendra_model *model;
  simd_level level;
  float *gains, *offsets; // by column
  size_t search_count;
  feature_search searches[]; // in the order of their columns
};

// Sets the gains and offsets, once the searches stand.
bool encoder_find_usual(encoder *self);

typedef struct {
  const feature_search *first, *end;
} search_span;

// Where a kernel writes: at codes + row * row_step + feature * feature_step. With `refused` that is
// a tile, and the guard is applied.
typedef struct {
  uint8_t *codes, *refused;
  size_t row_step, feature_step;
} code_target;

SIMD_DECLARE(void, encode_rows, const encoder *coder, search_span searches, const dendra_rows *rows,
             code_target target);
SIMD_DECLARE(bool, encode_row, const encoder *coder, const dendra_rows *row, uint8_t *inputs);
// For rows that are codes already.
SIMD_DECLARE(void, copy_codes, const dendra_rows *rows, code_target target);
