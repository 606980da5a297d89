#include "train/rules/pool.h"

#include <stdlib.h>
#include <string.h>

#include "support/error.h"

static const double LABEL_TRUST = 0.5; // the share of a real row's target that its label sets

// Rows on their way to the teacher.
typedef struct {
  const rules_plan *plan;
  variants *maker;
  uint8_t *codes;
  uint32_t labels[LESSON_ROWS];
  bool real[LESSON_ROWS];
} lesson;

static bool happens(const lesson *self, double chance) {
  return random_unit(&self->maker->random) < chance;
}

static void store_levels(const grid *table, const uint8_t *codes, size_t row, const sheet *out) {
  for (size_t f = 0; f < table->feature_count; f++)
    out->levels[row * out->stride + f] = table->features[f].levels[codes[f]];
}

static void make_rows(lesson *self, size_t first, pool *out) {
  const grid *table = self->maker->table;
  for (size_t i = 0; i < LESSON_ROWS; i++) {
    uint8_t *codes = self->codes + i * table->stride;
    size_t row = variants_draw(self->maker, codes);
    self->labels[i] = self->maker->labels[row];
    out->strangers[first + i] = happens(self, self->plan->stranger_share);
    if (out->strangers[first + i]) variants_estrange(self->maker, row, codes);
    else if (!happens(self, self->plan->real_share)) variants_vary(self->maker, row, codes);
    self->real[i] = memcmp(codes, grid_row(table, row), table->stride) == 0;
    store_levels(table, codes, first + i, &out->rows);
  }
}

// A row's shares are rounded so that they add up.
static void store_targets(const lesson *self, const double *taught, size_t first, pool *out) {
  for (size_t i = 0; i < LESSON_ROWS; i++, taught += out->classes) {
    if (out->strangers[first + i]) continue;
    double trust = self->real[i] ? LABEL_TRUST : 0, sum = 0;
    for (size_t c = 0, given = 0; given < CERTAIN && c < out->classes; c++) {
      sum += (1 - trust) * taught[c] + trust * (c == self->labels[i]);
      size_t share = (size_t)(CERTAIN * sum + 0.5) - given;
      if (share) out->targets[c * out->count + first + i] = (uint8_t)share;
      given += share;
    }
  }
}

static void make_probes(const lesson *self, pool *out) {
  for (size_t probe = 0; probe < PROBE_ROWS; probe++) {
    size_t row = variants_draw(self->maker, self->codes);
    if (!happens(self, self->plan->real_share)) variants_renew(self->maker, row, self->codes);
    store_levels(self->maker->table, self->codes, probe, &out->probes);
  }
  SIMD_PICK(sheet_slice)(&out->probes);
}

static dendra_status fill(lesson *self, teacher *tutor, const dendra_monitor *monitor, pool *out,
                          dendra_error *err) {
  for (size_t first = 0; first < out->count; first += LESSON_ROWS) {
    TRY(monitor_progress(monitor, (double)first / (double)out->count, err));
    make_rows(self, first, out);
    TRY(teacher_ask(tutor, self->codes, err));
    store_targets(self, tutor->probabilities, first, out);
  }
  SIMD_PICK(sheet_slice)(&out->rows);
  make_probes(self, out);
  return DENDRA_OK;
}

dendra_status pool_create(const rules_plan *plan, variants *maker, teacher *tutor,
                          const dendra_monitor *monitor, pool *out, dendra_error *err) {
  size_t features = maker->table->feature_count;
  *out = (pool){.count = plan->pool_rows,
                .classes = tutor->classes,
                .targets = calloc(plan->pool_rows, tutor->classes),
                .strangers = calloc(plan->pool_rows, sizeof *out->strangers),
                .has_strangers = plan->stranger_share > 0};
  lesson next = {.plan = plan, .maker = maker, .codes = calloc(LESSON_ROWS, maker->table->stride)};
  bool allocated = out->targets && out->strangers && next.codes &&
                   sheet_create(features, out->count, &out->rows) &&
                   sheet_create(features, PROBE_ROWS, &out->probes);
  dendra_status status = allocated ? fill(&next, tutor, monitor, out, err) : fail_memory(err);
  free(next.codes);
  return status;
}

void pool_release(pool *self) {
  sheet_release(&self->rows);
  sheet_release(&self->probes);
  free(self->targets);
  free(self->strangers);
}
