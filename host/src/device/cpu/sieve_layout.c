// Shares the thresholds of each window's columns among its probes.
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "device/cpu/sieve.h"
#include "support/error.h"

// Rough costs of a vector of values, in instructions.
enum { SIFT_COLUMN = 4, SIFT_LANE = 3, TURN_COLUMN = 7, SEARCH_FEATURE = 5, SEARCH_THRESHOLD = 2 };

static size_t threshold_count(const step_program *steps, size_t column) {
  return steps->first_thresholds[column + 1] - steps->first_thresholds[column];
}

// Returns whether sifting is then the faster way.
static bool plan_windows(const dendra_model *model, const step_program *steps, size_t lanes,
                         sieve *self) {
  size_t columns = model->column_count, searching = TURN_COLUMN * columns;
  for (size_t first = 0; first < columns; first += lanes) {
    size_t count = 0;
    for (size_t c = first; c < MIN(first + lanes, columns); c++) {
      count += threshold_count(steps, c);
      searching += threshold_count(steps, c) ? SEARCH_FEATURE : 0;
    }
    searching += SEARCH_THRESHOLD * count;
    self->windows[self->window_count++] =
        (sieve_window){(uint32_t)MIN(first, columns - lanes), (uint32_t)howmany(count, lanes)};
    self->probe_count += howmany(count, lanes);
  }
  return (SIFT_COLUMN * self->window_count + SIFT_LANE * self->probe_count) * lanes < searching;
}

static void lay_probes(const dendra_model *model, const step_program *steps, size_t lanes,
                       sieve *self) {
  sieve_probe *probe = self->probes;
  for (size_t c = 0; c < model->column_count; c++) {
    if (c % lanes == 0 && probe->count) probe++;
    for (uint32_t t = steps->first_thresholds[c]; t < steps->first_thresholds[c + 1]; t++) {
      if (probe->count == lanes) probe++;
      probe->places[probe->count] = (int32_t)(c - self->windows[c / lanes].column);
      probe->cuts[probe->count] = encoder_least_float(&model->features[c], steps->thresholds[t]);
      probe->thresholds[probe->count++] = t;
    }
  }
}

dendra_status sieve_build(const dendra_model *model, const step_program *steps,
                          const encoder *coder, simd_level level, sieve *out, dendra_error *err) {
  *out = (sieve){.usual = encoder_usual_test(coder)};
  size_t lanes = VECTOR_BYTES_AT(level) / sizeof(float), columns = model->column_count;
  if (level == LEVEL_BASELINE || !model->step_count || model->margin_count || columns < lanes ||
      model->feature_count > columns)
    return DENDRA_OK;
  if (!(out->windows = calloc(howmany(columns, lanes), sizeof *out->windows)))
    return fail_memory(err);
  if (!plan_windows(model, steps, lanes, out)) {
    out->window_count = out->probe_count = 0;
    return DENDRA_OK;
  }
  size_t size = (out->probe_count + 1) * sizeof *out->probes;
  if (!(out->probes = aligned_alloc(TILE_ALIGNMENT, size))) return fail_memory(err);
  memset(out->probes, 0, size);
  lay_probes(model, steps, lanes, out);
  return DENDRA_OK;
}

void sieve_release(sieve *self) {
  free(self->windows);
  free(self->probes);
}
