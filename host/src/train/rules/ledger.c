#include "train/rules/ledger.h"

#include <string.h>

void ledger_start(ledger *self, const grid *table) {
  *self = (ledger){.stride = table->stride};
  for (size_t f = 0; f < table->feature_count; f++)
    self->level_counts[f] = table->features[f].level_count;
}

void ledger_copy(const ledger *from, ledger *to) {
  memcpy(to, from, offsetof(ledger, uses) + LEVELS * from->stride * sizeof *from->uses);
}

float ledger_test(ledger *self, rule_test test, int sign) {
  int32_t *uses = &self->uses[test.level * self->stride + test.feature];
  bool alone = *uses == (sign < 0);
  *uses += sign;
  self->cut_counts[test.feature] += alone * sign;
  return TEST_LUTS + (alone ? CUT_LUTS : 0);
}

float ledger_box(ledger *self, const rule_box *box, int sign) {
  float cost = 0;
  for (int t = 0; t < box->count; t++) cost += ledger_test(self, box->tests[t], sign);
  return cost;
}

float ledger_term(ledger *self, const rule_term *term, int sign) {
  float cost = term->count && !term_is_constant(term) ? VOTE_LUTS : 0;
  for (int b = 0; b < term->count; b++) cost += ledger_box(self, &term->boxes[b], sign);
  return cost;
}

bool ledger_allows(const ledger *self, const rule_term *term) {
  for (const rule_box *box = term->boxes; box < term->boxes + term->count; box++)
    for (int t = 0; t < box->count; t++)
      if (self->cut_counts[box->tests[t].feature] > MOST_CUTS) return false;
  return true;
}
