#include "train/bell/bell.h"

#include <stdlib.h>

#include "support/error.h"

static const float START_MEAN = 0.05F, START_JITTER = 0.02F, START_VARIANCE = 0.05F;

float *bell_slots(const bell *self, unsigned worker) {
  return self->slots + worker * bell_first_slot(self, self->trees->tree_count);
}

static size_t block_size(const forest *trees, size_t first) {
  uint32_t unready = forest_node_slot(trees, first);
  const forest_node *nodes = trees->nodes + first;
  size_t size = 1;
  while (size < FLOATS && first + size < trees->tree_size && nodes[size].x < unready &&
         nodes[size].y < unready)
    size++;
  return size;
}

static float start_mean(int side, random_source *random) {
  float jitter = START_JITTER * (float)(2 * random_unit(random) - 1);
  return (side == BELL_POSITIVE ? START_MEAN : -START_MEAN) + jitter;
}

// The moments of a blank input stay 0 on both sides, so it drops out of their ratio.
static void start_node(bell_block *block, size_t place, bool has_y, random_source *random) {
  for (int side = 0; side < BELL_SIDES; side++) {
    bell_gaussians *moments = &block->sides[side];
    float x = start_mean(side, random), y = has_y ? start_mean(side, random) : 0;
    moments->x[place] = x;
    moments->y[place] = y;
    moments->xx[place] = x * x + START_VARIANCE;
    moments->yy[place] = has_y ? y * y + START_VARIANCE : 0;
    moments->xy[place] = x * y;
  }
}

static uint32_t own_slot(const bell *self, size_t tree, uint32_t slot) {
  if (slot <= forest_blank_slot(self->trees)) return slot;
  return slot - bell_first_slot(self, 0) + bell_first_slot(self, tree);
}

static void start_tree(const bell *self, size_t tree, random_source *random) {
  const forest *trees = self->trees;
  uint32_t blank = forest_blank_slot(trees);
  bell_block *block = bell_blocks(self, tree);
  for (size_t first = 0; first < trees->tree_size; first += block++->node_count) {
    block->first_node = first;
    block->node_count = block_size(trees, first);
    const forest_node *nodes = forest_tree(trees, tree) + first;
    for (size_t place = 0; place < FLOATS; place++) {
      bool used = place < block->node_count;
      block->x_slots[place] = used ? own_slot(self, tree, nodes[place].x) : blank;
      block->y_slots[place] = used ? own_slot(self, tree, nodes[place].y) : blank;
      if (used) start_node(block, place, nodes[place].y != blank, random);
    }
  }
  for (int side = 0; side < BELL_SIDES; side++) SIMD_PICK(bell_move)(self, tree, side, 0);
}

dendra_status bell_start(bell *self, forest *trees, unsigned workers, random_source *random,
                         dendra_error *err) {
  *self = (bell){.trees = trees, .blocks_a_tree = 1};
  for (size_t end = block_size(trees, 0); end < trees->tree_size; end += block_size(trees, end))
    self->blocks_a_tree++;
  self->blocks = calloc(trees->tree_count * self->blocks_a_tree, sizeof *self->blocks);
  self->slots = calloc(workers * bell_first_slot(self, trees->tree_count), sizeof *self->slots);
  if (!self->blocks || !self->slots) return fail_memory(err);
  for (size_t tree = 0; tree < trees->tree_count; tree++) start_tree(self, tree, random);
  return DENDRA_OK;
}

void bell_release(bell *self) {
  free(self->blocks);
  free(self->slots);
}

void bell_store(const bell *self) {
  forest_node *node = self->trees->nodes;
  for (size_t b = 0; b < self->trees->tree_count * self->blocks_a_tree; b++) {
    const bell_gaussians *sides = self->blocks[b].sides;
    for (size_t place = 0; place < self->blocks[b].node_count; place++, node++)
      for (int i = 0; i < NODE_COEFFICIENTS; i++)
        node->k[i] = sides[BELL_POSITIVE].log[i][place] - sides[BELL_NEGATIVE].log[i][place];
  }
}
