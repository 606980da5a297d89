// The integer model that every device runs. Its makers fill it in and then call model_finish.
#pragma once

#include <math.h>
#include <stdatomic.h>

#include "dendra.h"
#include "model/learning.h"
#include "model/origin.h"
#include "runtime/dendrite.h"
#include "runtime/guard.h"
#include "runtime/tree.h"

enum {
  THRESHOLD_MAX = 1 << 28, // leaves room in 32 bits for the largest vote
  LEVELS_MAX = 16
};

// What the guard accepts of a column. Trainers build it into the codes, so no file keeps it.
typedef struct {
  dendra_span bounds; // from low up to, but without, high; an infinite side refuses nothing
  double typical;     // the value that stands in for a refused one
  bool takes_gaps;
} column_limits;

// A column is one value of a row, and a feature is a column cut into codes. A model's first
// features are its columns, in order. Any after those cut one of them again, in another way.
//
// A value's code is first_code plus the number of cuts at or below it; NaN gets missing_code.
typedef struct {
  char *name;
  uint32_t column;
  double *cuts; // finite and never falling; a repeated cut skips a code
  size_t cut_count;
  uint8_t first_code, missing_code;
  uint8_t lowest, highest; // the codes that the guard accepts
  int16_t stand_in;        // an accepted code, or NO_STAND_IN
  // All the codes seen in training, if they were this few. Only a hint to the CPU path.
  uint8_t levels[LEVELS_MAX], level_count;
  char **categories; // for a column of words: a word's value is its index here
  size_t category_count;
  double new_word;   // the value of any other word; infinity unless new words are ordinary
  dendra_span span;  // of a column's ordinary training values; empty, with high < low, if unknown
  bool whole;        // all those values are whole numbers
  double importance; // a column's share in the model's decisions; all 0 if no trainer measured it

  column_limits limits;

  // Set by model_finish.
  uint32_t *categories_by_name;
  uint8_t least_bound, greatest_bound; // of all its pairs; the least is the greater if none has any
} model_feature;

typedef struct {
  char *name;
  uint32_t first_dendrite, dendrite_count;
  uint32_t first_node, node_count; // in a tree model, which has no dendrites
  int32_t threshold;
  soma_kind soma;
  bool inhibitory, strict, hidden;
  uint8_t off_code, on_code; // what later neurons see of a hidden one
} model_neuron;

struct dendra_model {
  dendra_engine engine;
  char *method, *label;      // label may be NULL
  double fuzzy_unit;         // score steps in one alpha; 0 when only a score's sign has meaning
  double softmax_scale;      // turns scores into logits
  bool linear_probabilities; // scores count votes, and softmax_scale turns them into shares
  table_origin origin;
  model_learning learning;
  struct model_front *front; // NULL unless the columns are made from windows of samples

  // A model of a number has two voting somas, and estimates offset + unit * (first - second score).
  dendra_output output;
  double estimate_offset, estimate_unit;

  model_feature *features;
  model_neuron *neurons;
  model_dendrite *dendrites;
  model_pair *pairs;
  model_node *nodes;
  size_t column_count, feature_count, neuron_count, dendrite_count, pair_count, node_count;

  // The feature of each slot of the ring, when the dendrites, in order, were fitted to windows of
  // it. Only a hint to the scheduler: it never changes a result.
  uint16_t *sequence;
  size_t sequence_length;

  // Set by model_finish.
  uint16_t *class_neurons; // the neurons that are not hidden
  size_t class_count;
  size_t step_count, margin_count; // step votes, and the dendrites that are in none
  bool *input_used;                // by input: whether any pair or node reads it

  // Private to model.c.
  size_t feature_room, neuron_room, dendrite_room, pair_room, node_room;
  atomic_size_t owners;
};

static inline size_t model_input_count(const dendra_model *model) {
  return model->feature_count + model->neuron_count;
}

// False for the first dendrite of a step vote.
static inline bool dendrite_continues_step(const model_dendrite *dendrite) {
  return dendrite->weight && dendrite->join_max;
}

// The codes from `from` up to, but without, `until`.
typedef struct {
  int from, until;
} code_run;

// A step vote's dendrite fires when all its inputs lie in these runs. An inhibitory one fires
// when any does not; on a face both kinds fire.
static inline code_run step_run(const model_dendrite *dendrite, model_pair pair) {
  return (code_run){pair.lo + dendrite->inhibitory, pair.hi + !dendrite->inhibitory};
}

// The least value that has this code or a higher one; infinite past either end.
static inline double feature_code_start(const model_feature *feature, int code) {
  if (code <= feature->first_code) return -INFINITY;
  size_t cut = (size_t)(code - feature->first_code - 1);
  return cut < feature->cut_count ? feature->cuts[cut] : INFINITY;
}

static inline bool model_has_memberships(const dendra_model *model) {
  return model->fuzzy_unit > 0 || model->engine == DENDRA_ENGINE_TREE;
}

// A model of unnamed, unguarded features, one a column, and no neurons. It frees all that its
// fields point to.
dendra_status model_create(const char *method, size_t column_count, dendra_model **out,
                           dendra_error *err);
// Appends an unguarded feature that cuts a column again. It must come before the first neuron.
dendra_status model_add_feature(dendra_model *model, const char *name, size_t column,
                                dendra_error *err);
// Each appends to the last neuron or dendrite, and sets the first_* and *_count fields itself.
dendra_status model_add_neuron(dendra_model *model, const char *name, model_neuron neuron,
                               dendra_error *err);
dendra_status model_add_dendrite(dendra_model *model, model_dendrite dendrite, dendra_error *err);
dendra_status model_add_pair(dendra_model *model, model_pair pair, dendra_error *err);
dendra_status model_add_node(dendra_model *model, model_node node, dendra_error *err);
// A copy of all but the neurons; free *out even after a failure. Then each neuron that is wanted,
// as it is or changed, with what it has in the first model.
dendra_status model_copy_features(const dendra_model *from, dendra_model **out, dendra_error *err);
dendra_status model_copy_neuron(const dendra_model *from, model_neuron neuron, dendra_model *to,
                                dendra_error *err);
// Checks all that devices rely on, and derives the rest. It may be called again after a change.
dendra_status model_finish(dendra_model *model, dendra_error *err);
// Whether someone wrote its boxes by hand, so that it has no training data.
bool model_is_typed(const dendra_model *model);
// Shares the model; each owner calls dendra_model_free.
dendra_model *model_retain(const dendra_model *model);
// Checks that the rows have a known format, and one value a column or one code a feature.
dendra_status model_check_rows(const dendra_model *model, const dendra_rows *rows,
                               dendra_error *err);
