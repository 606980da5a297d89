// The array's scheduler. A model is cut into jobs, and each pass takes the next of them:
//   winner.c   works out what it would take for the chip to pick the winner itself
//   jobs.c     cuts the model, and votes.c says what each job of a voting soma adds
//   draft.c    admits jobs to a pass while the shape's limits allow
//   packer.c   places them on the ring, and chooses the feature of each slot
//   weights.c  writes the slots, and modes.c the modes
#pragma once

#include "compile/engine.h"
#include "compile/inputs.h"
#include "dendra_array_defs.h"

enum { ARRAY_FOLD_BIAS = 128 };

// A box for the ring: a dendrite, or a slice of one that is too wide.
//
// A lane's total only grows. So a vote that would lower it adds `bias` more than it is worth, and
// the sum of the biases is taken off afterwards.
typedef struct {
  const model_pair *pairs;
  uint32_t pair_count;
  const uint16_t *window; // in the model's sequence, if it was fitted to one
  bool negate;
  int8_t growth;  // added to its margin, before that is negated
  uint8_t weight; // that its step vote casts
  uint8_t bias;
} array_box;

// Jobs of one run may swap boxes without changing a result. A union is a run of its own.
typedef struct {
  array_box box;
  engine_piece piece; // if it begins one
  uint32_t run;
  uint32_t union_size; // the jobs of its step vote, if that has several; or 0
  bool join_max;       // in a fold or a union
} array_job;

typedef struct {
  array_job *items;
  size_t count;
} array_jobs;

// What the chip needs in order to pick the winner. The lanes compare totals, so each class's total
// is lifted by a constant, until one offset turns any of them into its score. A number is the sum
// of its two totals, of which the second counts its votes against.
typedef struct {
  uint32_t lifts[ARRAY_MAX_CLASSES];
  int32_t offset;
} array_contest;

// Whether a large enough array could pick the model's winner.
bool array_allows_contest(const dendra_model *model);
// False if this shape cannot, however well the jobs are placed.
bool array_plan_contest(const dendra_model *model, const engine_shape *shape, array_contest *out);

// Without a contest the totals are only for the host.
dendra_status array_cut_jobs(const dendra_model *model, const engine_shape *shape,
                             const array_contest *contest, array_jobs *out, dendra_error *err);
// Turns a box whose value is its dendrite's into that dendrite's vote, or the negative of it.
void array_cast_vote(array_box *box, int weight, bool against);
// The most that the box's vote can add to a total.
uint32_t array_largest_vote(array_box box);
// Leaves the union that begins with this job to the host, which can join it over several passes.
void array_spill_union(array_job *first);
// Whether each margin dendrite reads only its window of the sequence, laid out for this ring.
bool array_has_windows(const dendra_model *model, unsigned cells);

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
  const array_contest *contest; // or NULL
  array_job *jobs;              // all that are left; the first `count` are in the pass
  size_t jobs_left, count;
  array_place *places;
  uint16_t *sequence; // the input of each slot

  input_set inputs;    // that the jobs read
  uint32_t vote_bound; // of the last piece; in the contest for a number, of both
  bool begins_fold;    // the last piece has its neuron's first dendrite
} array_draft;

// Fills in the rest of a draft that has its model, shape, contest and jobs.
dendra_status array_draft_allocate(array_draft *draft, dendra_error *err);
void array_draft_release(array_draft *draft);
// Adds the next job, and sets its piece and stage. False if the pass cannot take it.
bool array_draft_admit(array_draft *draft);
// Keeps the leading votes that end in time, and sorts their inputs.
void array_draft_trim(array_draft *draft);
// The slot in which the piece of job *next ends. Moves *next past the piece.
uint32_t array_draft_piece_end(const array_draft *draft, size_t *next);
// Empties the pass. Its jobs are done.
void array_draft_advance(array_draft *draft);

// Places up to `most` jobs. One job alone always fits.
dendra_status array_pack(array_draft *draft, size_t most, dendra_error *err);

// Fills in the pass's weights, from its inputs.
dendra_status array_write_weights(const array_draft *draft, engine_pass *pass, dendra_error *err);
// Fills in the pass's modes, from its pieces.
void array_write_modes(const array_draft *draft, engine_pass *pass);

static inline bool array_is_lean(const engine_shape *shape) {
  return shape->cells <= ARRAY_LEAN_CELLS;
}

// The slots from one piece's end to the next piece's end; in a lean ring, to its first job's.
static inline uint32_t array_piece_gap(const engine_shape *shape) {
  return array_is_lean(shape) ? 3 : 2;
}

static inline unsigned array_total_bits(const engine_shape *shape) {
  return shape->cells * shape->depth > ARRAY_NARROW_PAIRS ? ARRAY_WIDE_BITS : ARRAY_NARROW_BITS;
}

static inline uint32_t array_total_max(const engine_shape *shape) {
  return (1U << array_total_bits(shape)) - 1;
}

static inline bool array_subtracts(const dendra_model *model, const array_contest *contest) {
  return contest && model->output == DENDRA_OUTPUT_NUMBER;
}

// Whether the job is a vote's second or later. It must not be the model's first job.
static inline bool array_continues_union(const array_job *job) {
  return job->union_size && job->run == job[-1].run;
}

// The address of a row's first byte. Its last byte has address `features`, which wraps to 0.
static inline size_t array_row_start(const engine_shape *shape, const engine_pass *pass) {
  return shape->features + 1 - pass->row_size;
}
