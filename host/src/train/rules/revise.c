#include "train/rules/revise.h"

#include <sys/param.h>

enum {
  OLD_MOVES = 2, // of a box, in one visit
  SEED_TESTS = 4,
  TRIAL_PARTS = 4, // a new box first proves itself on one part of the rows
  TRIAL_MOVES = 3,
  NEW_MOVES = 4
};

static const float TRIAL_SHARE = 0.5F; // of its cost, which a new box must earn in its trial

// Removes a box unless it is worth a share of its cost. One without tests replaces the others.
static bool judge(desk *self, int b, float worth, float share) {
  rule_term *term = &self->term;
  rule_box *box = &term->boxes[b];
  float cost = ledger_box(&self->costs, box, -1);
  if (term->count == 1 && box->count) cost += VOTE_LUTS;
  if (worth <= share * cost) {
    *box = term->boxes[--term->count];
    return false;
  }
  ledger_box(&self->costs, box, 1);
  if (box->count) return true;
  ledger_term(&self->costs, term, -1);
  term->boxes[0].count = 0;
  term->count = 1;
  return true;
}

static void find_cover(desk *self, int except) {
  SIMD_PICK(sheet_cover)(&self->rows->rows, &self->term, except, self->after);
}

static void reweigh(desk *self) {
  int weight = self->term.weight, other = term_sign(&self->term) * (HEAVY + 1) - weight;
  float gain = 0;
  for (size_t word = 0; word < self->rows->rows.words; word++)
    FOR_EACH_ROW(row, word, self->after[word])
  gain += desk_gain(self, row, other) - desk_gain(self, row, weight);
  if (gain > 0) self->term.weight = other;
}

static size_t any_row(desk *self) {
  return random_below(&self->random, self->rows->rows.words * WORD_ROWS);
}

// An uncovered row, with a chance in proportion to its gain.
static size_t draw_seed(desk *self) {
  enum { TRIES = 256 };
  size_t seed = 0;
  float total = 0;
  for (int i = 0; i < TRIES; i++) {
    size_t row = any_row(self);
    float gain = set_has(self->after, row) ? 0 : desk_gain(self, row, self->term.weight);
    if (gain <= 0) continue;
    total += gain;
    if (random_unit(&self->random) * total < gain) seed = row;
  }
  return seed;
}

// A few random tests that hold for a row that wants the vote.
static void sow(desk *self, rule_box *box) {
  enum { TRIES = 64 };
  const sheet *rows = &self->rows->rows;
  const uint8_t *levels = rows->levels + draw_seed(self) * rows->stride;
  box->count = 0;
  for (int tries = 0; tries < TRIES && box->count < SEED_TESTS; tries++) {
    size_t f = random_below(&self->random, rows->features);
    uint8_t level = rows->levels[any_row(self) * rows->stride + f];
    bool full = self->costs.cut_counts[f] >= MOST_CUTS;
    if (!level || (full && !ledger_uses(&self->costs, f, level))) continue;
    box->tests[box->count] = (rule_test){(uint16_t)f, level, levels[f] < level};
    ledger_test(&self->costs, box->tests[box->count++], 1);
  }
}

static void sprout(desk *self) {
  size_t words = self->rows->rows.words;
  find_cover(self, -1);
  int b = self->term.count++;
  rule_box *box = &self->term.boxes[b];
  sow(self, box);
  float worth =
      SIMD_PICK(climb_box)(self, box, TRIAL_MOVES, roundup(words / TRIAL_PARTS, STRIP_WORDS));
  if (judge(self, b, worth, TRIAL_SHARE) && !term_is_constant(&self->term))
    judge(self, b, SIMD_PICK(climb_box)(self, box, NEW_MOVES, words), 1);
}

void revise_term(desk *self, int births) {
  rule_term *term = &self->term;
  self->old_weight = term->weight;
  SIMD_PICK(sheet_cover)(&self->rows->rows, term, -1, self->before);
  for (int b = term->count - 1; b >= 0 && !term_is_constant(term); b--) {
    find_cover(self, b);
    judge(self, b, SIMD_PICK(climb_box)(self, &term->boxes[b], OLD_MOVES, self->rows->rows.words),
          1);
  }
  for (; births > 0 && term->count < TERM_BOXES && !term_is_constant(term); births--) sprout(self);
  find_cover(self, -1);
  reweigh(self);
}
