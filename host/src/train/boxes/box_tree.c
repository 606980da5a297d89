#include "train/boxes/box_tree.h"

#include <stdlib.h>

#include "model/model.h"
#include "support/error.h"

enum {
  LEAF_BOXES = 32, // each is a bit of one word
  SPREAD_SAMPLES = 32,
  NEAREST_LEAVES = 32,
  CENTRES = 2 * CODE_MAX + 1,
  NOT_FOUND = CODE_MAX + 1
};

// A node and the boxes under it.
typedef struct {
  size_t node, first, count;
} branch;

static branch root(const box_tree *tree) { return (branch){.count = tree->boxes.count}; }
static bool is_leaf(branch at) { return at.count <= LEAF_BOXES; }
static branch lower(branch at) { return (branch){2 * at.node + 1, at.first, at.count / 2}; }
static branch upper(branch at) {
  return (branch){2 * at.node + 2, at.first + at.count / 2, at.count - at.count / 2};
}

typedef struct {
  const box_set *set;
  uint32_t *order, *spare;
  uint32_t *spreads; // by feature
} sorter;

// Doubled, so that it is whole.
static int centre(const box_set *set, size_t index, size_t feature) {
  const uint8_t *box = box_at(set, index);
  return box[feature] + box[set->shape.stride + feature];
}

static size_t most_spread_feature(sorter *self, branch at) {
  size_t features = self->set->shape.features, step = at.count / SPREAD_SAMPLES + 1, best = 0;
  const uint32_t *order = self->order + at.first;
  memset(self->spreads, 0, features * sizeof *self->spreads);
  for (size_t i = 0, half = at.count / 2; i < half; i += step)
    for (size_t f = 0; f < features; f++)
      self->spreads[f] +=
          abs(centre(self->set, order[i], f) - centre(self->set, order[half + i], f));
  for (size_t f = 1; f < features; f++)
    if (self->spreads[f] > self->spreads[best]) best = f;
  return best;
}

static void sort_by_centre(sorter *self, branch at, size_t feature) {
  uint32_t starts[CENTRES + 1] = {0}, *order = self->order + at.first;
  for (size_t i = 0; i < at.count; i++) starts[centre(self->set, order[i], feature) + 1]++;
  for (size_t key = 0; key < CENTRES; key++) starts[key + 1] += starts[key];
  for (size_t i = 0; i < at.count; i++)
    self->spare[starts[centre(self->set, order[i], feature)]++] = order[i];
  memcpy(order, self->spare, at.count * sizeof *order);
}

static void sort_branch(sorter *self, branch at) {
  if (is_leaf(at)) return;
  sort_by_centre(self, at, most_spread_feature(self, at));
  sort_branch(self, lower(at));
  sort_branch(self, upper(at));
}

static dendra_status sort_boxes(const box_set *set, box_set *out, dendra_error *err) {
  uint32_t *room = calloc(2 * set->count + set->shape.features, sizeof *room);
  if (!room) return fail_memory(err);
  sorter self = {set, .order = room, .spare = room + set->count, .spreads = room + 2 * set->count};
  size_t count = 0;
  for (size_t i = 0; i < set->count; i++)
    if (set->weights[i]) self.order[count++] = (uint32_t)i;
  sort_branch(&self, (branch){.count = count});
  dendra_status status = box_set_select(set, self.order, count, out, err);
  free(room);
  return status;
}

static void enclose_all(box_set *nodes, size_t node, const box_set *set, size_t first,
                        size_t count) {
  box_copy(set->shape, box_at(nodes, node), box_at(set, first));
  nodes->labels[node] = set->labels[first];
  for (size_t i = first + 1; i < first + count; i++) {
    box_enclose(set->shape, box_at(nodes, node), box_at(set, i));
    if (set->labels[i] != nodes->labels[node]) nodes->labels[node] = MIXED_LABELS;
  }
}

static void fit_branch(box_tree *tree, branch at) {
  if (is_leaf(at)) {
    enclose_all(&tree->nodes, at.node, &tree->boxes, at.first, at.count);
    return;
  }
  fit_branch(tree, lower(at));
  fit_branch(tree, upper(at));
  enclose_all(&tree->nodes, at.node, &tree->nodes, lower(at).node, 2);
}

dendra_status box_tree_create(const box_set *set, box_tree *out, dendra_error *err) {
  *out = (box_tree){0};
  TRY(sort_boxes(set, &out->boxes, err));
  branch last = root(out);
  while (!is_leaf(last)) last = upper(last);
  dendra_status status = box_set_create(set->shape, last.node + 1, &out->nodes, err);
  if (status == DENDRA_OK) fit_branch(out, root(out));
  else box_tree_free(out);
  return status;
}

void box_tree_free(box_tree *tree) {
  box_set_free(&tree->boxes);
  box_set_free(&tree->nodes);
}

void box_tree_refit(box_tree *tree, size_t index) {
  for (branch at = root(tree);; at = index < upper(at).first ? lower(at) : upper(at)) {
    box_enclose(tree->boxes.shape, box_at(&tree->nodes, at.node), box_at(&tree->boxes, index));
    if (is_leaf(at)) return;
  }
}

static inline bool label_suits(const box_query *query, uint32_t label) {
  return label == MIXED_LABELS || (label == query->label) == query->own;
}

// A bit for each of these boxes that meets the region. The first vector rules out most of them
// without a branch.
static inline uint32_t meeting_boxes(const box_query *query, const box_set *set, size_t first,
                                     size_t count) {
  box_shape shape = set->shape;
  const uint8_t *region = query->region, *boxes = box_at(set, first);
  unsigned spared = query->all_but_one;
  uint32_t found = 0;
  for (size_t i = 0; i < count; i++) {
    unsigned apart = box_apart(shape, region, boxes + i * box_bytes(shape), 0);
    found |= (uint32_t)((apart & (spared ? apart - 1 : apart)) == 0) << i;
  }
  for (uint32_t left = shape.stride > BOX_VECTOR ? found : 0; left; left &= left - 1)
    if (!box_meets(shape, region, boxes + __builtin_ctz(left) * box_bytes(shape), spared))
      found ^= left & -left;
  return found;
}

static bool search_leaf(const box_set *boxes, box_query *query, branch at) {
  query->budget--;
  for (uint32_t left = meeting_boxes(query, boxes, at.first, at.count); left; left &= left - 1) {
    size_t i = at.first + __builtin_ctz(left);
    if (!boxes->weights[i] || !label_suits(query, boxes->labels[i])) continue;
    if (!query->visit) return true;
    query->visit(query->context, i);
  }
  return false;
}

static bool search_branch(const box_tree *tree, box_query *query, branch at) {
  if (is_leaf(at)) return search_leaf(&tree->boxes, query, at);
  branch sides[] = {lower(at), upper(at)};
  uint32_t met = meeting_boxes(query, &tree->nodes, sides[0].node, 2);
  for (int turn = 0, side = query->start >= sides[1].first; turn < 2; turn++, side = !side)
    if (met >> side & 1 && query->budget &&
        label_suits(query, tree->nodes.labels[sides[side].node]) &&
        search_branch(tree, query, sides[side]))
      return true;
  return false;
}

bool box_tree_search(const box_tree *tree, box_query query) {
  if (!query.budget) query.budget = SIZE_MAX;
  return search_branch(tree, &query, root(tree));
}

typedef struct {
  const box_tree *tree;
  const uint8_t *box;
  uint32_t label;
  int nearest, leaves_left;
} nearest_search;

static int foreign_distance(const nearest_search *self, const box_set *set, size_t index) {
  if (set->labels[index] == self->label) return NOT_FOUND;
  return box_distance(set->shape, self->box, box_at(set, index));
}

static void search_nearest(nearest_search *self, branch at) {
  if (is_leaf(at)) {
    self->leaves_left--;
    for (size_t i = at.first; i < at.first + at.count; i++) {
      int distance = foreign_distance(self, &self->tree->boxes, i);
      if (distance < self->nearest) self->nearest = distance;
    }
    return;
  }
  branch sides[] = {lower(at), upper(at)};
  int distances[] = {foreign_distance(self, &self->tree->nodes, sides[0].node),
                     foreign_distance(self, &self->tree->nodes, sides[1].node)};
  for (int turn = 0, side = distances[1] < distances[0]; turn < 2; turn++, side = !side)
    if (distances[side] < self->nearest && self->leaves_left) search_nearest(self, sides[side]);
}

int box_tree_clearance(const box_tree *tree, size_t index) {
  nearest_search self = {tree, box_at(&tree->boxes, index), tree->boxes.labels[index], NOT_FOUND,
                         NEAREST_LEAVES};
  search_nearest(&self, root(tree));
  return self.nearest == NOT_FOUND ? 0 : self.nearest;
}
