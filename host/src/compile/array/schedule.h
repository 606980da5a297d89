// The array's scheduler. A model is cut into jobs, and each pass takes the next of them:
//   jobs.c     cuts the model
//   draft.c    admits jobs to a pass while the shape's limits allow
//   windows.c  places them on the ring by the model's fitted sequence, or else
//   packer.c   chooses a sequence for them
//   weights.c  writes the slots, and modes.c the modes
#pragma once

#include "compile/engine.h"
#include "dendra_array_defs.h"

enum { ARRAY_CELLS_MAX = 8, ARRAY_WINDOW = 8, ARRAY_TOTAL_MAX = UINT16_MAX, ARRAY_FOLD_BIAS = 128 };

// A box for the ring: a dendrite, or a slice of one that is too wide.
typedef struct {
  const model_pair *pairs;
  uint32_t pair_count;
  bool negate;
} array_box;

// Jobs of one run may swap boxes without changing a result.
typedef struct {
  array_box box;
  engine_piece piece; // if it begins one
  uint32_t run;
  bool votes, join_max;
} array_job;

typedef struct {
  array_job *items;
  size_t count;
} array_jobs;

dendra_status array_cut_jobs(const dendra_model *model, const engine_shape *shape, array_jobs *out,
                             dendra_error *err);

// A job's place in a pass. Its pairs lie in the slots from start up to end, where the soma takes
// it.
typedef struct {
  uint32_t start, end; // end is 0 until it is known
  uint32_t piece;
  uint32_t stage; // the soma takes stages in order, and a stage's jobs in any order
} array_place;

// One pass in the making.
typedef struct {
  const dendra_model *model;
  const engine_shape *shape;
  array_job *jobs; // all that are left; the first `count` are in the pass
  size_t jobs_left, count;
  array_place *places;
  uint16_t *sequence; // the input of each slot

  uint16_t *inputs; // that the jobs read
  size_t input_count;
  bool *listed;        // by input: whether it is among those
  uint32_t vote_bound; // of the last piece
  bool begins_fold;    // the last piece has its neuron's first dendrite
} array_draft;

dendra_status array_draft_create(const dendra_model *model, const engine_shape *shape,
                                 array_jobs jobs, array_draft *out, dendra_error *err);
void array_draft_release(array_draft *draft);
// Adds the next job, and sets its piece and stage. False if the pass cannot take it.
bool array_draft_admit(array_draft *draft);
// Keeps the leading jobs that end in time, and sorts their inputs.
void array_draft_trim(array_draft *draft);
// Where an input stands among the sorted ones; 0 if it is not there.
size_t array_draft_input_index(const array_draft *draft, uint16_t input);
// The slot in which the piece of job *next ends. Moves *next past the piece.
uint32_t array_draft_piece_end(const array_draft *draft, size_t *next);
// Empties the pass. Its jobs are done.
void array_draft_advance(array_draft *draft);

static inline bool array_is_lean(const engine_shape *shape) {
  return shape->cells <= ARRAY_LEAN_CELLS;
}

// The slots from one piece's end to the next piece's end; in a lean ring, to its first job's.
static inline uint32_t array_piece_gap(const engine_shape *shape) {
  return array_is_lean(shape) ? 3 : 2;
}

// Whether job k reads only window k of the model's sequence, laid out for this ring.
bool array_has_windows(const array_draft *draft);
void array_place_windows(array_draft *draft);

// Places up to `most` jobs. One job alone always fits.
dendra_status array_pack(array_draft *draft, size_t most, dendra_error *err);

// Fills in the pass's weights, from its inputs.
dendra_status array_write_weights(const array_draft *draft, engine_pass *pass, dendra_error *err);
// Fills in the pass's modes, from its pieces.
void array_write_modes(const array_draft *draft, bool only_pass, engine_pass *pass);

// The address of a row's first byte. Its last byte has address `features`, which wraps to 0.
static inline size_t array_row_start(const engine_shape *shape, const engine_pass *pass) {
  return shape->features + 1 - pass->row_size;
}
