#include "train/gradient/fold.h"

#include <stdlib.h>

#include "support/error.h"
#include "train/gradient/relevance.h"

// Every step of descent copies whole rows, and the dendrites could not try more features than this.
enum { MOST_FEATURES = 1024 };

static const float DOUBLING_OVERLAP = 0.085F; // doubles the doubt

dendra_status fold_create(const coded_table *table, size_t parts, size_t held_part, uint64_t seed,
                          unsigned threads, fold *out, dendra_error *err) {
  *out = (fold){.neighbours = calloc(table->rows, sizeof *out->neighbours)};
  if (!out->neighbours) return fail_memory(err);
  TRY(coded_table_copy(table, &out->table, err));
  TRY(examples_split(&out->table, parts, held_part, &out->kept, &out->held, err));
  TRY(relevance_learn(&out->table, &out->kept, seed, err));
  coded_table_narrow(&out->table, MOST_FEATURES);
  out->geometry = neighbours_geometry(&out->kept, seed);
  neighbours_find(&out->kept, out->geometry.spacing, threads, out->neighbours);
  return DENDRA_OK;
}

dendra_status fold_keep_all(fold *self, unsigned threads, dendra_error *err) {
  examples_release(&self->kept);
  examples_release(&self->held);
  self->kept = self->held = (examples){0};
  TRY(examples_split(&self->table, 1, 1, &self->kept, &self->held, err));
  neighbours_find(&self->kept, self->geometry.spacing, threads, self->neighbours);
  return DENDRA_OK;
}

double fold_doubt(const fold *self) {
  double overlap = self->geometry.overlap / DOUBLING_OVERLAP;
  return 1 + overlap * overlap;
}

void fold_release(fold *self) {
  free(self->neighbours);
  examples_release(&self->kept);
  examples_release(&self->held);
  coded_table_release(&self->table);
}
