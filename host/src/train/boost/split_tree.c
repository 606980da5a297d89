#include "train/boost/split_tree.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"

// Of a node's curvature. Less than this in a bin is what rounding left of a subtraction.
static const float EMPTY_BIN = 1e-6F;

static void bin_feature(tree_grower *self, const coded_table *table, const uint32_t *rows,
                        size_t count, size_t feature) {
  bool seen[CODE_MAX + 1] = {0};
  for (size_t i = 0; i < count; i++) seen[coded_row(table, rows[i])[feature]] = true;
  uint8_t bin_of[CODE_MAX + 1];
  uint32_t first = self->first_bin[feature], end = first;
  for (int code = 0; code <= CODE_MAX; code++) {
    bin_of[code] = (uint8_t)(end - first);
    if (seen[code]) self->codes[end++] = (uint8_t)code;
  }
  self->first_bin[feature + 1] = end;
  for (size_t i = 0; i < count; i++)
    self->bins[i * self->features + feature] = bin_of[coded_row(table, rows[i])[feature]];
}

dendra_status grower_create(const coded_table *table, const uint32_t *rows, size_t count,
                            tree_grower *out, dendra_error *err) {
  size_t features = table->features;
  *out = (tree_grower){.features = features,
                       .bins = calloc(count, features),
                       .first_bin = calloc(features + 1, sizeof *out->first_bin),
                       .codes = calloc(features, CODE_MAX + 1),
                       .spare_rows = calloc(count, sizeof *out->spare_rows)};
  if (!out->bins || !out->first_bin || !out->codes || !out->spare_rows) return fail_memory(err);
  for (size_t f = 0; f < features; f++) bin_feature(out, table, rows, count, f);
  out->histograms = calloc((size_t)out->first_bin[features] * MOST_DEPTH, sizeof(derivatives));
  return out->histograms ? DENDRA_OK : fail_memory(err);
}

void grower_release(tree_grower *self) {
  free(self->bins);
  free(self->first_bin);
  free(self->codes);
  free(self->histograms);
  free(self->spare_rows);
}

typedef struct {
  tree_grower *grower;
  const tree_sample *sample;
  tree_limits limits;
  split_tree *tree;
} growth;

// A node under way, with its rows and their histogram.
typedef struct {
  size_t index, depth;
  uint32_t *rows;
  derivatives sum, *histogram;
} branch;

typedef struct {
  uint32_t feature, last_low_bin;
  derivatives low;
  float gain;
} split;

static derivatives plus(derivatives a, derivatives b) {
  return (derivatives){a.slope + b.slope, a.curvature + b.curvature};
}

static derivatives minus(derivatives a, derivatives b) {
  return (derivatives){a.slope - b.slope, a.curvature - b.curvature};
}

static void fill_histogram(const growth *self, const branch *at) {
  const tree_grower *grower = self->grower;
  const uint32_t *features = self->sample->features, *first_bin = grower->first_bin;
  size_t feature_count = self->sample->feature_count;
  memset(at->histogram, 0, first_bin[grower->features] * sizeof *at->histogram);
  for (size_t i = 0; i < self->tree->nodes[at->index].rows; i++) {
    const uint8_t *bins = grower->bins + at->rows[i] * grower->features;
    derivatives row = self->sample->by_row[at->rows[i]];
    for (size_t k = 0; k < feature_count; k++) {
      derivatives *bin = &at->histogram[first_bin[features[k]] + bins[features[k]]];
      *bin = plus(*bin, row);
    }
  }
}

// Newton's step for some rows from their parent's value.
static float step_from(float value, derivatives sum, float shrinkage) {
  return -(sum.slope + sum.curvature * value) / (sum.curvature + shrinkage);
}

static float gain_from(float value, derivatives sum, float shrinkage) {
  return -step_from(value, sum, shrinkage) * (sum.slope + sum.curvature * value);
}

static split best_split(const growth *self, const branch *at) {
  const tree_limits *limits = &self->limits;
  float value = self->tree->nodes[at->index].value;
  split best = {.gain = gain_from(value, at->sum, limits->shrinkage) + limits->least_gain};
  for (size_t k = 0; k < self->sample->feature_count; k++) {
    uint32_t feature = self->sample->features[k];
    derivatives low = {0};
    for (uint32_t bin = self->grower->first_bin[feature];
         bin + 1 < self->grower->first_bin[feature + 1]; bin++) {
      low = plus(low, at->histogram[bin]);
      derivatives high = minus(at->sum, low);
      float gain =
          gain_from(value, low, limits->shrinkage) + gain_from(value, high, limits->shrinkage);
      if (gain > best.gain && MIN(low.curvature, high.curvature) >= limits->least_curvature &&
          at->histogram[bin].curvature > EMPTY_BIN * at->sum.curvature)
        best = (split){feature, bin, low, gain};
    }
  }
  return best;
}

// Puts the low rows first and counts them. The cut goes midway between the two sides' codes.
static uint32_t divide_rows(const growth *self, const branch *at, const split *cut) {
  const tree_grower *grower = self->grower;
  split_node *node = &self->tree->nodes[at->index];
  uint32_t first_bin = grower->first_bin[cut->feature], first_high_bin = UINT32_MAX;
  uint32_t low = 0, high = 0;
  for (size_t i = 0; i < node->rows; i++) {
    uint32_t row = at->rows[i],
             bin = first_bin + grower->bins[row * grower->features + cut->feature];
    bool is_high = bin > cut->last_low_bin;
    first_high_bin = MIN(first_high_bin, is_high ? bin : UINT32_MAX);
    at->rows[low] = grower->spare_rows[high] = row;
    low += !is_high;
    high += is_high;
  }
  memcpy(at->rows + low, grower->spare_rows, high * sizeof *at->rows);
  if (!high) return 0;
  node->feature = cut->feature;
  node->last_low_code =
      (uint8_t)((grower->codes[cut->last_low_bin] + grower->codes[first_high_bin] - 1) / 2);
  return low;
}

static void grow(const growth *self, const branch *at);

// The smaller child's histogram is counted, and the larger one's is what is left of the parent's.
static void grow_children(const growth *self, const branch *parent, branch *small, branch *large) {
  size_t bins = self->grower->first_bin[self->grower->features];
  large->histogram = parent->histogram;
  small->histogram = parent->histogram + bins;
  fill_histogram(self, small);
  for (size_t bin = 0; bin < bins; bin++)
    large->histogram[bin] = minus(large->histogram[bin], small->histogram[bin]);
  grow(self, small);
  grow(self, large);
}

static void grow(const growth *self, const branch *at) {
  if (at->sum.curvature < 2 * self->limits.least_curvature) return;
  split cut = best_split(self, at);
  uint32_t low_rows = cut.low.curvature > 0 ? divide_rows(self, at, &cut) : 0;
  if (!low_rows) return;

  split_tree *tree = self->tree;
  split_node *node = &tree->nodes[at->index];
  node->low = (uint8_t)tree->count;
  branch sides[2] = {
      {tree->count, at->depth + 1, at->rows, cut.low, NULL},
      {tree->count + 1, at->depth + 1, at->rows + low_rows, minus(at->sum, cut.low), NULL}};
  for (int side = 0; side < 2; side++)
    tree->nodes[tree->count++] = (split_node){
        .rows = side ? node->rows - low_rows : low_rows,
        .value = node->value + step_from(node->value, sides[side].sum, self->limits.shrinkage)};
  bool low_is_larger = 2 * low_rows > node->rows;
  if (at->depth + 1 < self->limits.depth)
    grow_children(self, at, &sides[low_is_larger], &sides[!low_is_larger]);
}

void grower_grow(tree_grower *self, const tree_sample *sample, const tree_limits *limits,
                 split_tree *out) {
  branch root = {.rows = sample->rows, .histogram = self->histograms};
  float squares = 0;
  for (size_t i = 0; i < sample->row_count; i++) {
    derivatives row = sample->by_row[sample->rows[i]];
    root.sum = plus(root.sum, row);
    squares += row.slope * row.slope;
  }
  out->count = 1;
  out->nodes[0] = (split_node){.rows = (uint32_t)sample->row_count,
                               .value = step_from(0, root.sum, limits->shrinkage)};
  if (!(root.sum.curvature > 0)) return;
  growth task = {.grower = self, .sample = sample, .limits = *limits, .tree = out};
  task.limits.least_gain *= squares / root.sum.curvature;
  fill_histogram(&task, &root);
  grow(&task, &root);
}
