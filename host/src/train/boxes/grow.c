// Grows the merged boxes, the cores. Each first claims the space around it, and where the claims of
// two classes overlap, both give way to a boundary midway between the cores.
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/boxes/merging.h"
#include "train/boxes/one_epoch.h"

enum { LEAST_REACH = 10, BOXES_BETWEEN_REPORTS = 64 };

typedef struct {
  uint32_t distance, index;
} neighbour;

typedef struct {
  const box_tree *cores;
  const dendra_train_options *options;
  box_shape shape;
  box_tree claims; // the cores' tree, with the boxes grown
  box_set scratch;
  neighbour *turns;  // the boxes, each with its distance to the nearest foreign one
  neighbour *rivals; // those whose claims overlap the current box's
  size_t current, rival_count;
  dendra_error *err;
} grower;

enum { LIMITS, REGION, FACING_GAPS, SCRATCH_BOXES };

static const uint8_t *core(const grower *self, size_t index) {
  return box_at(&self->cores->boxes, index);
}

static uint8_t *claim(const grower *self, size_t index) {
  return box_at(&self->claims.boxes, index);
}

static box_query foreign_query(grower *self, const uint8_t *region) {
  return (box_query){
      .region = region, .label = self->cores->boxes.labels[self->current], .context = self};
}

static void note_facing_core(void *context, size_t index) {
  grower *self = context;
  size_t f = 0;
  int offset;
  while (!(offset = box_offset(self->shape, core(self, self->current), core(self, index), f))) f++;
  uint8_t *gap = box_at(&self->scratch, FACING_GAPS) + f + (offset > 0 ? self->shape.stride : 0);
  if (!*gap || abs(offset) < *gap) *gap = (uint8_t)abs(offset);
}

// A face that looks straight at a foreign core claims half of the way to it, however far that is.
static void claim_facing_gaps(grower *self) {
  const uint8_t *from = core(self, self->current);
  uint8_t *to = claim(self, self->current), *gaps = box_at(&self->scratch, FACING_GAPS);
  memset(gaps, 0, box_bytes(self->shape));
  box_query query = foreign_query(self, from);
  query.all_but_one = true;
  query.visit = note_facing_core;
  box_tree_search(self->cores, query);
  for (size_t lo = 0, hi = self->shape.stride; lo < self->shape.features; lo++, hi++) {
    if (gaps[lo]) to[lo] = midway_below(from[lo], gaps[lo]);
    if (gaps[hi]) to[hi] = midway_above(from[hi], gaps[hi]);
  }
}

static void stake_claim(grower *self, size_t index) {
  self->current = index;
  int clear = box_tree_clearance(self->cores, index),
      epsilon = MIN(self->options->epsilon, CODE_MAX);
  self->turns[index] = (neighbour){(uint32_t)clear, (uint32_t)index};
  int reach = MAX(MAX(LEAST_REACH, epsilon), clear);
  box_widen(self->shape, claim(self, index), core(self, index), reach);
  claim_facing_gaps(self);
  box_clip(self->shape, claim(self, index), box_at(&self->scratch, LIMITS));
  if (epsilon >= 0) {
    bool lone_row = self->cores->boxes.weights[index] == 1;
    uint8_t *allowed = box_at(&self->scratch, REGION);
    box_widen(self->shape, allowed, core(self, index),
              lone_row ? epsilon : epsilon - merging_radius(epsilon));
    box_clip(self->shape, claim(self, index), allowed);
  }
  box_tree_refit(&self->claims, index);
}

// Parts two claims on the feature where the cores are far apart and the claims overlap little.
static void part_claims(grower *self, size_t a, size_t b) {
  size_t stride = self->shape.stride, feature = 0, lower = a, upper = b;
  int best = INT_MIN;
  for (size_t f = 0; f < self->shape.features; f++) {
    int offset = box_offset(self->shape, core(self, a), core(self, b), f);
    size_t below = offset > 0 ? a : b, above = offset > 0 ? b : a;
    int merit = 2 * abs(offset) - (claim(self, below)[stride + f] - claim(self, above)[f]);
    if (!offset || merit <= best) continue;
    best = merit;
    feature = f;
    lower = below;
    upper = above;
  }
  uint8_t *hi = claim(self, lower) + stride + feature, *lo = claim(self, upper) + feature;
  int gap = box_offset(self->shape, core(self, lower), core(self, upper), feature);
  int midway = midway_above(core(self, lower)[stride + feature], gap);
  *hi = (uint8_t)MAX(MIN(midway, *hi), *lo - 1);
  *lo = (uint8_t)(*hi + 1);
}

static void note_rival(void *context, size_t index) {
  grower *self = context;
  int distance = box_distance(self->shape, core(self, self->current), core(self, index));
  self->rivals[self->rival_count++] = (neighbour){(uint32_t)distance, (uint32_t)index};
}

static int by_distance(const void *left, const void *right) {
  const neighbour *a = left, *b = right;
  if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

// The nearest rivals come first, since giving way to them often settles the rest.
static void settle_claim(grower *self, size_t turn) {
  size_t index = self->current = self->turns[turn].index;
  box_query query = foreign_query(self, claim(self, index));
  query.visit = note_rival;
  self->rival_count = 0;
  box_tree_search(&self->claims, query);
  qsort(self->rivals, self->rival_count, sizeof *self->rivals, by_distance);
  for (size_t i = 0; i < self->rival_count; i++)
    if (box_meets(self->shape, claim(self, index), claim(self, self->rivals[i].index), false))
      part_claims(self, index, self->rivals[i].index);
}

// Each of the two stages is half of growth's progress.
static dendra_status run_stage(grower *self, int stage, void (*step)(grower *, size_t)) {
  size_t count = self->cores->boxes.count;
  for (size_t i = 0; i < count; i++) {
    double done = MERGING_SHARE + (1 - MERGING_SHARE) * (stage + (double)i / (double)count) / 2;
    if (i % BOXES_BETWEEN_REPORTS == 0)
      TRY(monitor_progress(&self->options->monitor, done, self->err));
    step(self, i);
  }
  return DENDRA_OK;
}

static dendra_status grow(grower *self) {
  const box_set *cores = &self->cores->boxes;
  self->turns = malloc((cores->count + 1) * sizeof *self->turns);
  self->rivals = malloc((cores->count + 1) * sizeof *self->rivals);
  if (!self->turns || !self->rivals) return fail_memory(self->err);
  TRY(box_set_copy(cores, &self->claims.boxes, self->err));
  TRY(box_set_copy(&self->cores->nodes, &self->claims.nodes, self->err));
  TRY(box_set_create(self->shape, SCRATCH_BOXES, &self->scratch, self->err));
  one_epoch_limits(cores, box_at(&self->scratch, LIMITS));

  TRY(run_stage(self, 0, stake_claim));
  qsort(self->turns, cores->count, sizeof *self->turns, by_distance);
  return run_stage(self, 1, settle_claim);
}

dendra_status grow_boxes(const box_tree *cores, const dendra_train_options *options, box_set *out,
                         dendra_error *err) {
  grower self = {.cores = cores, .options = options, .shape = cores->boxes.shape, .err = err};
  dendra_status status = grow(&self);
  *out = self.claims.boxes;
  box_set_free(&self.claims.nodes);
  box_set_free(&self.scratch);
  free(self.turns);
  free(self.rivals);
  return status;
}
