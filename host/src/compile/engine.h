// What an engine's host code provides: a model, compiled for one shape into passes.
//
// An engine answers a row in one of two forms. Numbers are little-endian.
//   ENGINE_WINNER  The word of runtime/answer.h, before the guard.
//   ENGINE_TOTALS  One unsigned number for each of the pass's pieces, all of one size, 4 at most.
#pragma once

#include "compile/design.h"
#include "model/model.h"
#include "runtime/answer.h"

typedef enum { ENGINE_WINNER, ENGINE_TOTALS, ENGINE_FORMS } engine_form;

enum {
  ENGINE_MODE_ROOM = 32,
  ENGINE_OPEN_MARGINS = 32 // neighbouring dendrites whose PIECE_MARGIN pieces may come in any order
};

typedef struct {
  uint8_t bytes[ENGINE_MODE_ROOM]; // follow the weights, and choose this form
  size_t size;
  size_t answer_size; // 0 when the pass cannot answer in this form
} engine_mode;

typedef enum {
  PIECE_SUM,        // a share of the total: a tree's logit, or some whole votes
  PIECE_FOLD,       // the value of a run of dendrites in a fold, or in one step vote
  PIECE_MARGIN,     // the margin of some of one dendrite's pairs; more of them follow
  PIECE_LAST_MARGIN // the margin of the rest of its pairs
} engine_piece_kind;

// A share of a neuron's work. A plan's pieces cover the neurons in order, and likewise the
// dendrites of a fold or of one step vote.
typedef struct {
  engine_piece_kind kind;
  uint32_t neuron;
  uint32_t dendrite; // its first, counted within the neuron; 0 in a tree
  bool ends_neuron;
  bool negated; // its value is -(number - bias), not number - bias
  uint32_t bias;
} engine_piece;

// The arrays come from malloc, and belong to the plan.
typedef struct {
  uint8_t *weights;
  size_t weight_size;
  // An array's only. At slot * cells + cell: 1 + the index of the model's pair that lies there, or
  // 0.
  uint32_t *cell_pairs;
  uint16_t *inputs; // the model's input for each byte of a row
  size_t row_size;  // at least 1
  engine_piece *pieces;
  size_t piece_count;
  engine_mode modes[ENGINE_FORMS]; // ENGINE_WINNER only in a plan of one pass
  bool needs_room;                 // it has no winner, but a deeper engine might
} engine_pass;

// A pass reads only those hidden neurons that earlier passes ended.
typedef struct {
  engine_pass *passes;
  size_t pass_count, pass_room;
} engine_plan;

// Appends passes to an empty plan, which the caller releases even after a failure. DENDRA_ELIMIT
// names the limit of the shape that the model passes.
typedef dendra_status engine_compiler(const dendra_model *model, const engine_shape *shape,
                                      engine_plan *plan, dendra_error *err);
engine_compiler array_compile, tree_compile;

// Appends a zeroed pass, valid until the next is added. NULL when memory runs out.
engine_pass *engine_add_pass(engine_plan *plan);

// Compiles with the shape's engine, which must be the model's. After a failure *plan is empty.
dendra_status engine_compile(const dendra_model *model, const engine_shape *shape,
                             engine_plan *plan, dendra_error *err);
void engine_plan_release(engine_plan *plan);

// The answer before the guard.
dendra_answer engine_read_winner(const uint8_t *answer);
int32_t engine_read_piece(const engine_pass *pass, const uint8_t *answer, size_t piece);
