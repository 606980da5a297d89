// Improves one class's terms on its sample.
#pragma once

#include "support/thread_pool.h"
#include "train/rules/revise.h"

enum { DESKS = 8 }; // terms revised at once, whatever the number of threads

typedef struct {
  sample rows;
  ledger costs;
  desk desks[DESKS];
  thread_pool *threads;
  random_source random;
  float price;      // of a LUT, in cross-entropy on the whole window
  float spare_luts; // no change may spend more
  bool growing;     // whether to try new boxes
} workshop;

// For samples of up to most_rows. NULL when memory has run out.
workshop *workshop_create(const grid *table, size_t most_rows, thread_pool *threads, uint64_t seed);
void workshop_free(workshop *self);
// False when memory has run out.
bool workshop_visit(workshop *self, rule_class *rules);

// Moves one box of each term to the term, among a few of its sign, where it is worth most. That
// may leave a term empty.
void workshop_regroup(workshop *self, rule_class *rules);
