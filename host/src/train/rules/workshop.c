#include "train/rules/workshop.h"

#include <stdlib.h>
#include <sys/param.h>

#include "support/grow.h"

enum { DESK_SETS = 4 };

static const double NEW_BOXES = 0.5;   // to try in each term, on average
static const double NEW_TERMS = 2;     // to try in each class,
static const double MORE_TERMS = 0.25; // and for each term that it has
static const float ROUNDING_LUTS = 0.01F;

workshop *workshop_create(const grid *table, size_t most_rows, thread_pool *threads,
                          uint64_t seed) {
  workshop *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  self->threads = threads;
  self->random.state = seed;
  ledger_start(&self->costs, table);
  bool allocated = sample_create(table->feature_count, most_rows, &self->rows);
  size_t words = self->rows.rows.words;
  for (desk *at = self->desks; allocated && at < self->desks + DESKS; at++) {
    at->rows = &self->rows;
    at->before = calloc(DESK_SETS * words, sizeof *at->before);
    allocated = at->before;
    if (!allocated) break;
    at->after = at->before + words;
    at->closed = at->after + words;
    at->failed = at->closed + words;
  }
  if (allocated) return self;
  workshop_free(self);
  return NULL;
}

void workshop_free(workshop *self) {
  if (!self) return;
  for (size_t d = 0; d < DESKS; d++) free(self->desks[d].before);
  sample_release(&self->rows);
  free(self);
}

// Takes a proposal whose change of cost is known, if it is worth that to the rows as they now are.
static bool take_if_worth(workshop *self, const desk *at, float cost) {
  sample *rows = &self->rows;
  uint64_t *lost = at->closed;
  for (size_t word = 0; word < rows->rows.words; word++)
    lost[word] = at->before[word] & ~at->after[word];
  int weight = at->term.weight, old = at->old_weight;
  float gain = sample_worth(rows, at->before, at->after, -old) +
               sample_worth(rows, at->after, at->before, weight) +
               sample_worth(rows, at->before, lost, weight - old);
  if (gain <= self->price * cost) return false;
  sample_shift(rows, at->before, at->after, -old);
  sample_shift(rows, at->after, at->before, weight);
  sample_shift(rows, at->before, lost, weight - old);
  return true;
}

// Other terms may have changed since the proposal was made, so it is costed and valued again.
static void adopt(workshop *self, const desk *at, rule_term *term) {
  float cost = -ledger_term(&self->costs, term, -1);
  cost += ledger_term(&self->costs, &at->term, 1);
  if (cost <= MAX(self->spare_luts, ROUNDING_LUTS) && ledger_allows(&self->costs, &at->term) &&
      take_if_worth(self, at, cost)) {
    self->spare_luts -= cost;
    *term = at->term;
  } else {
    ledger_term(&self->costs, &at->term, -1);
    ledger_term(&self->costs, term, 1);
  }
}

static size_t round_at_random(double count, random_source *random) {
  return (size_t)(count + random_unit(random));
}

static void revise_at(void *context, unsigned worker, size_t index) {
  (void)worker;
  workshop *self = context;
  desk *at = &self->desks[index];
  ledger_copy(&self->costs, &at->costs);
  at->price = self->price;
  int births = at->term.count ? (int)round_at_random(NEW_BOXES, &at->random) : 1;
  revise_term(at, self->growing && self->spare_luts > 0 ? births : 0);
}

static void revise_terms(workshop *self, rule_term *terms, size_t count) {
  for (size_t d = 0; d < count; d++) {
    self->desks[d].term = terms[d];
    self->desks[d].random.state = random_bits(&self->random);
  }
  thread_pool_run(self->threads, count, revise_at, self);
  for (size_t d = 0; d < count; d++) adopt(self, &self->desks[d], &terms[d]);
}

static bool add_empty_terms(workshop *self, rule_class *rules) {
  static const int weights[] = {-HEAVY, -1, 1, HEAVY};
  size_t count = round_at_random(NEW_TERMS + MORE_TERMS * (double)rules->count, &self->random);
  if (!GROW(rules->terms, rules->room, rules->count + count)) return false;
  for (; count; count--)
    rules->terms[rules->count++] = (rule_term){
        .weight = weights[random_below(&self->random, sizeof weights / sizeof *weights)]};
  return true;
}

static void shuffle_terms(workshop *self, rule_class *rules) {
  for (size_t count = rules->count; count > 1; count--) {
    rule_term *other = &rules->terms[random_below(&self->random, count)];
    rule_term last = rules->terms[count - 1];
    rules->terms[count - 1] = *other;
    *other = last;
  }
}

static void drop_idle_terms(rule_class *rules) {
  for (size_t t = rules->count; t--;) {
    rule_term *term = &rules->terms[t];
    if (term_is_constant(term)) rules->bias += term->weight;
    else if (term->count) continue;
    *term = rules->terms[--rules->count];
  }
}

static void move_bias(const sample *rows, rule_class *rules) {
  float up = 0, down = 0;
  for (size_t row = 0; row < rows->rows.words * WORD_ROWS; row++) {
    up += sample_gain(rows, row, 0, 1);
    down += sample_gain(rows, row, 0, -1);
  }
  rules->bias += (up > 0) - (down > 0);
}

bool workshop_visit(workshop *self, rule_class *rules) {
  if (rules->count) workshop_regroup(self, rules);
  drop_idle_terms(rules);
  if (self->growing && !add_empty_terms(self, rules)) return false;
  shuffle_terms(self, rules);
  for (size_t first = 0; first < rules->count; first += DESKS)
    revise_terms(self, rules->terms + first, MIN(DESKS, rules->count - first));
  drop_idle_terms(rules);
  move_bias(&self->rows, rules);
  return true;
}
