#include "train/bell/grow.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compile/design.h"
#include "compile/tree/schedule.h"
#include "support/error.h"

// In codes squared: a thousandth of the range's square.
static const double VARIANCE_FLOOR = 65;

typedef struct {
  double sum, square;
} column_sums;

typedef struct {
  const dendra_table *table;
  const uint8_t *codes;
  column_sums *all, *inside; // by feature: over every row, and over one class's
  double *merits;
  uint32_t *ranked;
} ranking;

enum { EVERY_CLASS = -1 };

// Returns the number of rows.
static double sum_columns(const ranking *self, ptrdiff_t label, column_sums *sums) {
  size_t features = self->table->rows.columns, count = 0;
  memset(sums, 0, features * sizeof *sums);
  for (size_t row = 0; row < self->table->rows.count; row++) {
    if (label != EVERY_CLASS && self->table->labels[row] != label) continue;
    const uint8_t *codes = self->codes + row * features;
    for (size_t f = 0; f < features; f++) {
      sums[f].sum += codes[f];
      sums[f].square += codes[f] * codes[f];
    }
    count++;
  }
  return (double)count;
}

static double variance(column_sums sums, double count) {
  return sums.square / count - (sums.sum / count) * (sums.sum / count);
}

// Fisher's ratio for a class against the rest; negative for a constant column.
static double merit(column_sums all, double rows, column_sums inside, double inside_rows) {
  if (variance(all, rows) <= 0) return -1;
  column_sums outside = {all.sum - inside.sum, all.square - inside.square};
  double outside_rows = MAX(rows - inside_rows, 1);
  double gap = inside.sum / inside_rows - outside.sum / outside_rows;
  return gap * gap /
         (variance(inside, inside_rows) + variance(outside, outside_rows) + VARIANCE_FLOOR);
}

static int compare_merits(const void *left, const void *right, void *merits) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  double gap = ((const double *)merits)[b] - ((const double *)merits)[a];
  return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

// Puts the best features first, and returns how many are worth a leaf.
static size_t rank_features(const ranking *self, size_t label) {
  size_t features = self->table->rows.columns, useful = 0;
  double inside_rows = sum_columns(self, (ptrdiff_t)label, self->inside);
  for (size_t f = 0; f < features; f++) {
    self->merits[f] =
        merit(self->all[f], (double)self->table->rows.count, self->inside[f], inside_rows);
    self->ranked[f] = f;
    useful += self->merits[f] >= 0;
  }
  qsort_r(self->ranked, features, sizeof *self->ranked, compare_merits, self->merits);
  return MAX(useful, 1);
}

static dendra_status fill_leaves(const dendra_table *table, const uint8_t *codes,
                                 size_t features_a_tree, random_source *random, forest *trees,
                                 dendra_error *err) {
  size_t features = trees->feature_count;
  ranking columns = {.table = table,
                     .codes = codes,
                     .all = calloc(features, sizeof *columns.all),
                     .inside = calloc(features, sizeof *columns.inside),
                     .merits = calloc(features, sizeof *columns.merits),
                     .ranked = calloc(features, sizeof *columns.ranked)};
  bool allocated = columns.all && columns.inside && columns.merits && columns.ranked;
  if (allocated) {
    sum_columns(&columns, EVERY_CLASS, columns.all);
    for (size_t tree = 0; tree < trees->tree_count; tree++) {
      size_t useful = rank_features(&columns, tree);
      forest_fill_leaves(trees, tree, columns.ranked, MIN(useful, features_a_tree), random);
    }
  }
  free(columns.all);
  free(columns.inside);
  free(columns.merits);
  free(columns.ranked);
  return allocated ? DENDRA_OK : fail_memory(err);
}

dendra_status forest_grow(const dendra_table *table, const uint8_t *codes,
                          const dendra_train_options *options, const dendra_model *model,
                          random_source *random, forest *out, dendra_error *err) {
  *out = (forest){.feature_count = model->feature_count, .tree_count = table->class_count};
  if (options->shape && options->leaves)
    return fail(err, DENDRA_EINVAL, "give a shape or a number of leaves, not both");
  if (options->shape) return forest_parse(out, options->shape, model, err);

  size_t node_room = DENDRA_MAX_NODES, feature_room = out->feature_count;
  if (options->board) {
    const design *board;
    TRY(design_find(options->board, DENDRA_ENGINE_TREE, &board, err));
    node_room = board->shape.depth - SCHEDULE_BALANCED_IDLE;
    if (feature_room > board->shape.features)
      feature_room = MAX(board->shape.features / out->tree_count, 1);
  }
  size_t leaves = options->leaves ? options->leaves : forest_usual_leaves(out, node_room);
  TRY(forest_balance(out, leaves, err));
  return fill_leaves(table, codes, MIN(leaves, feature_room), random, out, err);
}
