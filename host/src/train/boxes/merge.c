// Merges boxes in rounds. In each, every box proposes to the boxes of its class that are most like
// it, and the proposals are taken in order of likeness. Near neighbours therefore merge first, and
// points on a curve become a chain of boxes along it.
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "support/parallel.h"
#include "train/boxes/merging.h"

enum {
  PROPOSALS = 8,          // from each box
  SEARCH_BYTES = 1 << 30, // of boxes to compare in a round, if the window allows
  LEAST_WINDOW = 16,      // boxes on either side, in the tree's order, among which a box looks
  TASK_BOXES = 64,        // in one parallel task
  BERTH_LEAVES = 64,      // to search for a foreign box near a merger, as against inside it
  WORTHWHILE_SHARE = 64,  // another round follows if one box in this many merged
  CHECKS_BETWEEN_REPORTS = 256,
  GAP_PER_BERTH = 3
};

// With few features, rows often lie on curves, and a large box's corners jut toward other classes.
// There a box may come only a little nearer to them than its rows are. With many features that
// would cost several times the dendrites and gain nothing.
enum { CURVE_FEATURES = 3 };
static const double CLEARANCE_KEPT = 0.85;

typedef struct {
  uint32_t difference, a, b;
} proposal;

typedef struct {
  const dendra_train_options *options;
  box_tree *tree;
  box_tree rows;    // kept for epsilon
  box_set scratch;  // two boxes
  box_set by_class; // the tree's boxes again, class by class
  uint32_t *places; // where each of those stands in the tree
  proposal *proposals;
  bool *merged; // in this round
  size_t window;
  double done;
  dendra_error *err;
} merger;

static dendra_status sort_by_class(merger *self) {
  const box_set *boxes = &self->tree->boxes;
  uint32_t starts[DENDRA_MAX_CLASSES + 1] = {0};
  for (size_t i = 0; i < boxes->count; i++) starts[boxes->labels[i] + 1]++;
  for (size_t c = 0; c < DENDRA_MAX_CLASSES; c++) starts[c + 1] += starts[c];
  for (size_t i = 0; i < boxes->count; i++) self->places[starts[boxes->labels[i]]++] = (uint32_t)i;
  box_set_free(&self->by_class);
  return box_set_select(boxes, self->places, boxes->count, &self->by_class, self->err);
}

static inline void consider(const merger *self, size_t a, size_t b, proposal *best) {
  const box_set *set = &self->by_class;
  uint32_t difference = box_difference(set->shape, box_at(set, a), box_at(set, b));
  if (difference >= best[PROPOSALS - 1].difference) return;
  size_t at = PROPOSALS - 1;
  for (; at > 0 && best[at - 1].difference > difference; at--) best[at] = best[at - 1];
  best[at] = (proposal){difference, self->places[MIN(a, b)], self->places[MAX(a, b)]};
}

// It looks outward from the box, so that equal differences do not send all proposals to a few.
static void propose(const merger *self, size_t a) {
  const box_set *set = &self->by_class;
  proposal *best = self->proposals + a * PROPOSALS;
  for (size_t i = 0; i < PROPOSALS; i++) best[i] = (proposal){.difference = UINT32_MAX};
  for (size_t step = 1; step <= self->window; step++) {
    bool before = step <= a && set->labels[a - step] == set->labels[a];
    bool after = a + step < set->count && set->labels[a + step] == set->labels[a];
    if (before) consider(self, a, a - step, best);
    if (after) consider(self, a, a + step, best);
    if (!before && !after) break;
  }
}

static bool propose_task(void *context, unsigned worker, size_t task) {
  (void)worker;
  const merger *self = context;
  size_t end = MIN((task + 1) * TASK_BOXES, self->by_class.count);
  for (size_t a = task * TASK_BOXES; a < end; a++) propose(self, a);
  return true;
}

static int by_likeness(const void *left, const void *right) {
  const proposal *x = left, *y = right;
  if (x->difference != y->difference) return x->difference < y->difference ? -1 : 1;
  if (x->a != y->a) return x->a < y->a ? -1 : 1;
  return (x->b > y->b) - (x->b < y->b);
}

static uint8_t least_clearance(const box_set *boxes, size_t a, size_t b) {
  return MIN(boxes->clearances[a], boxes->clearances[b]);
}

// How far a merger must stay from other classes. One that bridges a wide gap needs a wide berth, or
// it would slip between foreign rows.
static int berth_needed(const box_set *boxes, size_t a, size_t b) {
  int bridged = box_distance(boxes->shape, box_at(boxes, a), box_at(boxes, b));
  return MAX(bridged / GAP_PER_BERTH, (int)(CLEARANCE_KEPT * (least_clearance(boxes, a, b) - 1)));
}

static bool try_merger(merger *self, size_t a, size_t b) {
  box_set *boxes = &self->tree->boxes;
  box_shape shape = boxes->shape;
  uint8_t *hull = box_at(&self->scratch, 0), *spare = box_at(&self->scratch, 1);
  uint32_t label = boxes->labels[a];
  box_copy(shape, hull, box_at(boxes, a));
  box_enclose(shape, hull, box_at(boxes, b));

  int berth = berth_needed(boxes, a, b);
  box_widen(shape, spare, hull, berth);
  box_query near = {.region = spare, .label = label, .start = a, .budget = BERTH_LEAVES};
  box_query inside = {.region = hull, .label = label, .start = a};
  if ((berth && box_tree_search(self->tree, near)) || box_tree_search(self->tree, inside))
    return false;

  int epsilon = self->options->epsilon;
  if (epsilon >= 0 && !box_is_near_rows(&self->rows, label, hull, merging_radius(epsilon), spare))
    return false;

  box_copy(shape, box_at(boxes, a), hull);
  box_tree_refit(self->tree, a);
  boxes->weights[a] += boxes->weights[b];
  boxes->weights[b] = 0;
  boxes->clearances[a] = least_clearance(boxes, a, b);
  return true;
}

// Each round takes about half of the time that is left.
static dendra_status report(const merger *self, double round_done) {
  double done = self->done + (1 - self->done) / 2 * round_done;
  return monitor_progress(&self->options->monitor, MERGING_SHARE * done, self->err);
}

static dendra_status merge_round(merger *self, size_t *mergers) {
  size_t boxes = self->tree->boxes.count, count = boxes * PROPOSALS, checks = 0;
  TRY(sort_by_class(self));
  self->window =
      MAX(LEAST_WINDOW, SEARCH_BYTES / (2 * (boxes + 1) * box_bytes(self->by_class.shape)));
  parallel_for(self->options->threads, howmany(boxes, TASK_BOXES), propose_task, self);
  qsort(self->proposals, count, sizeof *self->proposals, by_likeness);

  memset(self->merged, 0, boxes * sizeof *self->merged);
  *mergers = 0;
  for (size_t i = 0; i < count && self->proposals[i].difference != UINT32_MAX; i++) {
    const proposal *next = &self->proposals[i];
    if (self->merged[next->a] || self->merged[next->b]) continue;
    if (i > 0 && by_likeness(next - 1, next) == 0) continue;
    if (checks++ % CHECKS_BETWEEN_REPORTS == 0) TRY(report(self, (double)i / (double)count));
    if (!try_merger(self, next->a, next->b)) continue;
    self->merged[next->a] = self->merged[next->b] = true;
    ++*mergers;
  }
  self->done += (1 - self->done) / 2;
  return DENDRA_OK;
}

static dendra_status merge_rounds(merger *self) {
  box_tree *tree = self->tree;
  size_t count = tree->boxes.count + 1, mergers;
  self->places = malloc(count * sizeof *self->places);
  self->proposals = malloc(count * PROPOSALS * sizeof *self->proposals);
  self->merged = malloc(count * sizeof *self->merged);
  if (!self->places || !self->proposals || !self->merged) return fail_memory(self->err);
  TRY(box_set_create(tree->boxes.shape, 2, &self->scratch, self->err));
  if (self->options->epsilon >= 0) TRY(box_tree_create(&tree->boxes, &self->rows, self->err));
  if (tree->boxes.shape.features <= CURVE_FEATURES)
    for (size_t i = 0; i < tree->boxes.count; i++)
      tree->boxes.clearances[i] = (uint8_t)box_tree_clearance(tree, i);
  do {
    box_tree fewer;
    TRY(merge_round(self, &mergers));
    TRY(box_tree_create(&tree->boxes, &fewer, self->err));
    box_tree_free(tree);
    *tree = fewer;
  } while (mergers * WORTHWHILE_SHARE > tree->boxes.count);
  return DENDRA_OK;
}

dendra_status merge_boxes(box_tree *tree, const dendra_train_options *options, dendra_error *err) {
  merger self = {.options = options, .tree = tree, .err = err};
  dendra_status status = merge_rounds(&self);
  box_tree_free(&self.rows);
  box_set_free(&self.scratch);
  box_set_free(&self.by_class);
  free(self.places);
  free(self.proposals);
  free(self.merged);
  return status;
}
