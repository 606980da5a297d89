#include "train/neighbours.h"

#include <math.h>
#include <sys/param.h>

#include "support/parallel.h"
#include "train/kernels.h"

enum {
  GROUP_ROWS = 1024,          // a longer class is searched in pieces
  MOST_COMPARISONS = 1 << 26, // and a very long table in smaller ones
  MOST_SPACINGS = 3,          // from a row to a neighbour
  MOST_PROBES = 768
};

typedef struct {
  const uint8_t *rows[GROUP_ROWS];
  uint32_t distances[GROUP_ROWS];
  size_t count;
} group;

static void gather(const examples *set, size_t first, size_t count, group *out) {
  out->count = count;
  for (size_t i = 0; i < count; i++) out->rows[i] = coded_row(set->table, set->rows[first + i]);
}

static void measure(const examples *set, size_t from, group *others) {
  SIMD_PICK(kernel_distances)
  (coded_row(set->table, set->rows[from]), others->rows, others->count, set->table->stride,
   others->distances);
}

texture neighbours_texture(const examples *set, uint64_t seed) {
  texture found = {0};
  if (set->count < 2) return found;
  size_t count = MIN(set->count, MOST_PROBES);
  size_t offset = random_below(&(random_source){seed}, set->count);
  struct {
    size_t own, nearest;
    uint32_t distance;
  } probes[MOST_PROBES];
  for (size_t p = 0; p < count; p++) {
    probes[p].own = probes[p].nearest = (offset + p * set->count / count) % set->count;
    probes[p].distance = UINT32_MAX;
  }
  for (size_t first = 0; first < set->count; first += GROUP_ROWS) {
    group others;
    gather(set, first, MIN(GROUP_ROWS, set->count - first), &others);
    for (size_t p = 0; p < count; p++) {
      measure(set, probes[p].own, &others);
      for (size_t i = 0; i < others.count; i++) {
        if (others.distances[i] >= probes[p].distance || first + i == probes[p].own) continue;
        probes[p].distance = others.distances[i];
        probes[p].nearest = first + i;
      }
    }
  }
  const uint32_t *labels = set->table->labels;
  for (size_t p = 0; p < count; p++) {
    found.spacing += sqrt(probes[p].distance / (double)set->table->features) / (double)count;
    if (labels[set->rows[probes[p].own]] != labels[set->rows[probes[p].nearest]])
      found.overlap += 1 / (double)count;
  }
  return found;
}

typedef struct {
  const examples *set;
  uint32_t too_far; // a squared distance
  neighbourhood *found;
} search;

static neighbourhood nearest_in(const search *self, size_t own, size_t first, const group *others) {
  neighbourhood found;
  uint32_t distances[NEIGHBOURS];
  for (int n = 0; n < NEIGHBOURS; n++) {
    found.rows[n] = self->set->rows[own];
    distances[n] = self->too_far;
  }
  for (size_t i = 0; i < others->count; i++) {
    if (others->distances[i] >= distances[NEIGHBOURS - 1] || first + i == own) continue;
    int n = NEIGHBOURS - 1;
    for (; n > 0 && distances[n - 1] > others->distances[i]; n--) {
      distances[n] = distances[n - 1];
      found.rows[n] = found.rows[n - 1];
    }
    distances[n] = others->distances[i];
    found.rows[n] = self->set->rows[first + i];
  }
  return found;
}

static bool search_class(void *context, unsigned worker, size_t class_index) {
  (void)worker;
  const search *self = context;
  const examples *set = self->set;
  size_t count = examples_in_class(set, class_index), start = set->starts[class_index];
  size_t pieces = howmany(count, MIN(GROUP_ROWS, MOST_COMPARISONS / set->count + 1));
  for (size_t piece = 0; piece < pieces; piece++) {
    size_t first = start + count * piece / pieces, end = start + count * (piece + 1) / pieces;
    group others;
    gather(set, first, end - first, &others);
    for (size_t own = first; own < end; own++) {
      measure(set, own, &others);
      self->found[own] = nearest_in(self, own, first, &others);
    }
  }
  return true;
}

void neighbours_find(const examples *set, double spacing, unsigned threads, neighbourhood *out) {
  double reach = MOST_SPACINGS * spacing;
  search self = {.set = set,
                 .too_far =
                     (uint32_t)fmin(reach * reach * (double)set->table->features, UINT32_MAX),
                 .found = out};
  parallel_for(threads, set->table->classes, search_class, &self);
}
