#include "train/gradient/neighbours.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

#include "support/parallel.h"
#include "train/gradient/group.h"

enum {
  MOST_COMPARISONS = 1 << 26, // the classes of a very long table are searched in small pieces
  MOST_SPACINGS = 3,          // from a row to a neighbour
  WIDEST_SPACING = 40,        // in codes; beyond it, noise would carry a row into the next
  MOST_PROBES = 768
};

static const float STRETCH = 0.015F; // of a class's rows, on either side
static const float LONE_GROUP_STRETCH = 0.125F;

// The squared distance of two rows that are one code apart in every feature.
static double unit_distance(const coded_table *table) {
  double sum = 0;
  for (size_t f = 0; f < table->features; f++) sum += weight_of(table, f);
  return sum;
}

// Where an example stands among its class's rows in the table, from 0 to 1.
static float place_of(const examples *set, size_t example) {
  size_t class_index = label_of(set->table, set->rows[example]);
  return ((float)(example - set->starts[class_index]) + 0.5F) /
         (float)examples_in_class(set, class_index);
}

// Rows of one group are near copies, and tell nothing of how far apart new rows lie. A class that
// is all one group is taken to change along it.
static bool are_near_copies(const examples *set, size_t example, size_t other) {
  const uint32_t *groups = set->table->goals.groups;
  if (example == other) return true;
  if (!groups || groups[set->rows[example]] != groups[set->rows[other]]) return false;
  const size_t *starts = set->starts + label_of(set->table, set->rows[example]);
  return groups[set->rows[starts[0]]] != groups[set->rows[starts[1] - 1]] ||
         fabsf(place_of(set, example) - place_of(set, other)) < LONE_GROUP_STRETCH;
}

// Distances are squared, and come in twos: to the example's own class, and to any other.
typedef struct {
  size_t example;
  float nearest[2];
  float beyond[2]; // its stretch of the table, which may all come from one speaker or one day
} probe;

static void probe_group(probe *self, const examples *set, size_t first, group *others) {
  const uint32_t *labels = set->table->goals.labels;
  uint32_t row = set->rows[self->example];
  group_measure(others, set->table, row);
  for (size_t i = 0; i < others->count; i++) {
    bool foreign = labels[set->rows[first + i]] != labels[row];
    float distance = others->distances[i];
    if (distance >= self->beyond[foreign] || are_near_copies(set, self->example, first + i))
      continue;
    self->nearest[foreign] = MIN(self->nearest[foreign], distance);
    if (fabsf(place_of(set, first + i) - place_of(set, self->example)) > STRETCH)
      self->beyond[foreign] = distance;
  }
}

table_geometry neighbours_geometry(const examples *set, uint64_t seed) {
  if (set->count < 2) return (table_geometry){0};
  size_t count = MIN(set->count, MOST_PROBES);
  size_t offset = random_below(&(random_source){seed}, set->count);
  probe probes[MOST_PROBES];
  for (size_t p = 0; p < count; p++)
    probes[p] = (probe){
        (offset + p * set->count / count) % set->count, {FLT_MAX, FLT_MAX}, {FLT_MAX, FLT_MAX}};
  for (size_t first = 0; first < set->count; first += GROUP_ROWS) {
    group others;
    group_gather(&others, set->table, set->rows + first, MIN(GROUP_ROWS, set->count - first));
    for (size_t p = 0; p < count; p++) probe_group(&probes[p], set, first, &others);
  }
  table_geometry sums = {0};
  for (size_t p = 0; p < count; p++) {
    double own = sqrtf(probes[p].nearest[0]), other = sqrtf(probes[p].nearest[1]);
    sums.spacing += MIN(own, other);
    sums.overlap += probes[p].beyond[1] < probes[p].beyond[0];
    if (other > own && set->table->classes > 1) sums.clearance += other - own;
  }
  double spacing = sums.spacing / (double)count / sqrt(unit_distance(set->table));
  return (table_geometry){.spacing = MIN(spacing, WIDEST_SPACING),
                          .overlap = sums.overlap / (double)count,
                          .clearance = sums.clearance / (double)count};
}

typedef struct {
  const examples *set;
  float too_far; // a squared distance
  neighbourhood *found;
} search;

static neighbourhood nearest_in(const search *self, size_t own, size_t first, const group *others) {
  neighbourhood found;
  float distances[NEIGHBOURS];
  for (int n = 0; n < NEIGHBOURS; n++) {
    found.rows[n] = self->set->rows[own];
    distances[n] = self->too_far;
  }
  for (size_t i = 0; i < others->count; i++) {
    if (others->distances[i] >= distances[NEIGHBOURS - 1] ||
        are_near_copies(self->set, own, first + i))
      continue;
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
    group_gather(&others, set->table, set->rows + first, end - first);
    for (size_t own = first; own < end; own++) {
      group_measure(&others, set->table, set->rows[own]);
      self->found[own] = nearest_in(self, own, first, &others);
    }
  }
  return true;
}

void neighbours_find(const examples *set, double spacing, unsigned threads, neighbourhood *out) {
  double reach = MOST_SPACINGS * spacing;
  search self = {
      .set = set, .too_far = (float)(reach * reach * unit_distance(set->table)), .found = out};
  parallel_for(threads, set->table->classes, search_class, &self);
}
