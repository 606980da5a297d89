// A stretch of the pool, and the rules' softmax on each of its rows.
#pragma once

#include "support/random.h"
#include "support/thread_pool.h"
#include "train/rules/pool.h"
#include "train/rules/sample.h"

enum { BLOCK_ROWS = LESSON_ROWS };

typedef struct {
  const pool *source;
  const rule_class *classes;
  thread_pool *threads;
  float scale; // logits in a step of a score
  float none;  // the score of "none of these", which competes if the pool has strangers
  size_t first, count;

  int8_t *scores;            // by class, then by row
  float odds[UINT8_MAX + 1]; // of a score, by its bits
  float *tilts;              // by class: the share of its odds that its handicap leaves
  float *totals;             // of each row's odds
  size_t at_hand;            // the class that is being sampled
  float *doubts;             // how much each row can teach it
  float *block_doubts;
  uint32_t *picked;
} window;

// After a failure, release the window all the same.
bool window_create(const pool *source, const rule_class *classes, size_t most_rows,
                   thread_pool *threads, window *out);
void window_release(window *self);
// Moves to a random stretch of whole blocks, and scores it.
void window_move(window *self, size_t rows, random_source *random);
// Draws at most `rows` rows for a class. Until window_restore, the class is out of the totals.
void window_sample(window *self, size_t class_index, size_t rows, random_source *random,
                   sample *out);
void window_restore(window *self);
// Takes a step towards the best scale, and the best score of "none". Returns the usual score of a
// row's likeliest class.
double window_calibrate(window *self);

// Ties go to the first class, so each is handicapped by a part of a step.
static inline float window_handicap(const window *self, size_t class_index) {
  return (float)class_index / (float)self->source->classes;
}

static inline int8_t *window_scores(const window *self, size_t class_index) {
  return self->scores + class_index * self->count;
}

static inline const uint8_t *window_targets(const window *self, size_t class_index) {
  return self->source->targets + class_index * self->source->count + self->first;
}

// These two work on one block. The first scores a class and adds its odds to the totals. The second
// takes the class at hand out of them, and sets the doubts.
SIMD_DECLARE(void, window_add, const window *self, size_t class_index, size_t block);
SIMD_DECLARE(void, window_doubt, const window *self, size_t block);
