// A training table as codes, and sets of its rows.
#pragma once

#include "support/random.h"
#include "train/train.h"

// A table of targets has two classes, one for each soma: the rows above the mean, and the rest.
enum { SOMA_UP, SOMA_DOWN, NUMBER_SOMAS };

// What each row should give, and how much it counts.
typedef struct {
  uint32_t *labels;
  float *targets; // in deviations from the mean; NULL for a table of classes
  float *weights; // the greatest is 1
  double target_mean, target_deviation;
  const uint32_t *groups; // the table's, or NULL
} row_goals;

// Only the columns whose codes vary are kept; the trainer's features are numbered among those.
typedef struct {
  uint8_t *codes;
  size_t rows, features, classes;
  size_t stride;      // whole chunks, padded with zeros
  uint16_t *columns;  // the model's feature for each
  float *variances;   // of each feature's codes
  int16_t *relevance; // of each feature, padded as a row is; the greatest is INT16_MAX
  row_goals goals;
  bool owns_goals;
} coded_table;

// Class c has rows[starts[c]] up to rows[starts[c + 1]].
typedef struct {
  const coded_table *table;
  uint32_t *rows;
  size_t *starts, count;
} examples;

static inline const uint8_t *coded_row(const coded_table *table, size_t row) {
  return table->codes + row * table->stride;
}

static inline uint32_t label_of(const coded_table *table, size_t row) {
  return table->goals.labels[row];
}

static inline float relevance_of(const coded_table *table, size_t feature) {
  return (float)table->relevance[feature] / INT16_MAX;
}

// Of a feature in squared distances.
static inline float weight_of(const coded_table *table, size_t feature) {
  return relevance_of(table, feature) * relevance_of(table, feature);
}

static inline size_t examples_in_class(const examples *set, size_t class_index) {
  return set->starts[class_index + 1] - set->starts[class_index];
}

// Any example of a class, which must have one.
static inline size_t examples_pick(const examples *set, size_t class_index, random_source *random) {
  return set->starts[class_index] + random_below(random, examples_in_class(set, class_index));
}

static inline const uint8_t *examples_pick_row(const examples *set, size_t class_index,
                                               random_source *random) {
  return coded_row(set->table, set->rows[examples_pick(set, class_index, random)]);
}

// After a failure, release the table or the sets all the same.
dendra_status coded_table_create(const dendra_table *table, const dendra_model *model,
                                 coded_table *out, dendra_error *err);
// The copy borrows the goals.
dendra_status coded_table_copy(const coded_table *table, coded_table *out, dendra_error *err);
// Drops all but the `most` features of greatest relevance.
void coded_table_narrow(coded_table *self, size_t most);
void coded_table_release(coded_table *self);

// Divides each class's rows into `parts` parts, and holds one of them out; part `parts` is empty.
// Every class keeps a row.
dendra_status examples_split(const coded_table *table, size_t parts, size_t held_part,
                             examples *kept, examples *held, dendra_error *err);
void examples_release(examples *self);
// The mean weight of a set's rows.
double examples_mean_weight(const examples *set);
