// Boxes that seldom overlap can share a vote, and a vote costs as much as four tests.
#include "train/rules/workshop.h"

enum { MOST_HOSTS = 6 };

static const float LEAST_SAVING = 0.1F; // of a move, in LUTs

static bool can_host(const rule_term *host, const rule_term *home) {
  return host != home && term_sign(host) == term_sign(home) && host->count &&
         host->count < TERM_BOXES;
}

// The rows of a term, in the first desk's spare set.
static const uint64_t *cover_of(workshop *self, const rule_term *term) {
  SIMD_PICK(sheet_cover)(&self->rows.rows, term, -1, self->desks->after);
  return self->desks->after;
}

static rule_term *best_host(workshop *self, rule_class *rules, rule_term *home,
                            const uint64_t *inside) {
  float most = sample_worth(&self->rows, inside, cover_of(self, home), home->weight) +
               self->price * (LEAST_SAVING - (home->count ? 0 : VOTE_LUTS));
  rule_term *best = home;
  size_t start = random_below(&self->random, rules->count);
  for (size_t i = 0, tried = 0; i < rules->count && tried < MOST_HOSTS; i++) {
    rule_term *host = &rules->terms[(start + i) % rules->count];
    if (!can_host(host, home)) continue;
    tried++;
    float worth = sample_worth(&self->rows, inside, cover_of(self, host), host->weight);
    if (worth <= most) continue;
    most = worth;
    best = host;
  }
  return best;
}

static void move_box(workshop *self, rule_class *rules, rule_term *home, rule_box *box) {
  rule_term alone = {.count = 1, .boxes = {*box}};
  uint64_t *inside = self->desks->before;
  SIMD_PICK(sheet_cover)(&self->rows.rows, &alone, -1, inside);
  *box = home->boxes[--home->count];
  sample_shift(&self->rows, inside, cover_of(self, home), -home->weight);
  rule_term *host = best_host(self, rules, home, inside);
  sample_shift(&self->rows, inside, cover_of(self, host), host->weight);
  host->boxes[host->count++] = alone.boxes[0];
  if (!home->count) self->spare_luts += VOTE_LUTS;
}

void workshop_regroup(workshop *self, rule_class *rules) {
  for (rule_term *term = rules->terms; term < rules->terms + rules->count; term++)
    move_box(self, rules, term, &term->boxes[random_below(&self->random, (size_t)term->count)]);
}
