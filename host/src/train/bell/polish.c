#include "train/bell/polish.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"

// With fewer, a worker waits for the others longer than it works.
enum { NODES_A_WORKER = 300 };

static uint32_t forest_wide_slot(const forest *trees, size_t node, uint32_t slot) {
  return slot <= forest_blank_slot(trees) ? slot : slot + node - node % trees->tree_size;
}

dendra_status polish_start(polish *self, forest *trees, double decay, unsigned threads,
                           dendra_error *err) {
  size_t count = trees->tree_count * trees->tree_size;
  *self = (polish){.trees = trees, .decay = (float)decay, .gradient_bias = 1, .square_bias = 1};
  self->nodes = calloc(count, sizeof *self->nodes);
  self->slots = calloc(forest_node_slot(trees, count), sizeof *self->slots);
  if (!self->nodes || !self->slots) return fail_memory(err);
  for (size_t n = 0; n < count; n++) {
    const forest_node *from = &trees->nodes[n];
    memcpy(&self->nodes[n].k, from->k, sizeof from->k);
    self->nodes[n].x = forest_wide_slot(trees, n, from->x);
    self->nodes[n].y = forest_wide_slot(trees, n, from->y);
  }
  size_t workers = MIN(MAX(count / NODES_A_WORKER, 1), MIN(threads, trees->tree_count));
  return thread_pool_create(workers, trees->tree_count, &self->workers, err);
}

void polish_release(polish *self) {
  thread_pool_free(self->workers);
  free(self->nodes);
  free(self->slots);
}

void polish_store(const polish *self) {
  forest_node *nodes = self->trees->nodes;
  for (size_t n = 0; n < self->trees->tree_count * self->trees->tree_size; n++)
    memcpy(nodes[n].k, &self->nodes[n].k, sizeof nodes[n].k);
}
