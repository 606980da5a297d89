// Gradient descent on the coefficients: Adam on the softmax cross-entropy of the roots' logits.
#pragma once

#include "support/thread_pool.h"
#include "train/bell/floats.h"
#include "train/bell/forest.h"
#include "train/bell/lesson.h"

enum { BATCH_VECTORS = LESSON_BATCH / FLOATS };

// A slot's value for each row of a batch. On the way back it holds the gradient at the logit.
typedef struct {
  floats vectors[BATCH_VECTORS];
} polish_slot;

typedef struct {
  floats k, gradient, square; // the coefficients, and Adam's two moving averages
  uint32_t x, y;              // slots, numbered through the whole forest
} polish_node;

typedef struct {
  float keep, rate, epsilon; // with the bias of Adam's averages taken out
} polish_step;

typedef struct {
  forest *trees;        // borrowed
  thread_pool *workers; // each takes whole trees
  polish_step step;
  polish_node *nodes;
  polish_slot *slots;
  float decay;
  double gradient_bias, square_bias; // the share of each average that is still its start
} polish;

// Starts from the forest's coefficients. Release it even after a failure.
dendra_status polish_start(polish *self, forest *trees, double decay, unsigned threads,
                           dendra_error *err);
void polish_release(polish *self);
// Writes the present coefficients into the forest.
void polish_store(const polish *self);

SIMD_DECLARE(void, polish_teach, polish *self, const lesson *rows);
