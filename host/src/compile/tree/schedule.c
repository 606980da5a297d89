// Nodes run in post-order, except that later ones fill the steps in which a parent must wait.
#include "compile/tree/schedule.h"

#include <stdlib.h>
#include <sys/param.h>

#include "dendra_tree_defs.h"
#include "support/error.h"

enum {
  TARGET_NOWHERE = TREE_TARGET_SCORE - 1,
  REGISTERS = TARGET_NOWHERE,
  // Nodes that run early stop at this many live registers, which leaves a whole stack for the rest.
  EARLY_REGISTERS = REGISTERS - NODE_STACK,
  LOOK_AHEAD = 128,
  NO_NODE = -1
};

typedef struct {
  int32_t x, y;          // the children, or NO_NODE
  int32_t previous_root; // in a root
  uint32_t step;
  uint8_t target;
  bool is_root, placed;
} task;

typedef struct {
  const model_node *nodes;
  task *tasks;
  size_t count, oldest; // the first that is not placed
  uint64_t live;        // a bit for each register
  schedule *out;
} scheduler;

static void link_tree(const scheduler *self, size_t first, size_t count) {
  int32_t stack[NODE_STACK] = {0};
  size_t height = 0;
  for (size_t n = first; n < first + count; n++) {
    task *each = &self->tasks[n];
    each->y = self->nodes[n].y == NODE_POP ? stack[--height] : NO_NODE;
    each->x = self->nodes[n].x == NODE_POP ? stack[--height] : NO_NODE;
    each->is_root = n + 1 == first + count;
    each->previous_root = each->is_root ? (int32_t)first - 1 : NO_NODE;
    stack[height++] = (int32_t)n;
  }
}

static bool lies_back(const scheduler *self, int32_t node, size_t distance) {
  return node == NO_NODE ||
         (self->tasks[node].placed && self->tasks[node].step + distance <= self->out->length);
}

static int32_t next_node(const scheduler *self) {
  size_t reach = __builtin_popcountll(self->live) < EARLY_REGISTERS ? LOOK_AHEAD : 1;
  for (size_t n = self->oldest; n < MIN(self->oldest + reach, self->count); n++) {
    const task *each = &self->tasks[n];
    if (!each->placed && lies_back(self, each->x, TREE_STEP_DISTANCE) &&
        lies_back(self, each->y, TREE_STEP_DISTANCE) && lies_back(self, each->previous_root, 1))
      return (int32_t)n;
  }
  return NO_NODE;
}

static uint8_t consume(scheduler *self, int32_t child) {
  if (child == NO_NODE) return 0;
  self->live &= ~(1ULL << self->tasks[child].target);
  return self->tasks[child].target;
}

static schedule_step place(scheduler *self, int32_t node) {
  if (node == NO_NODE) return (schedule_step){.target = TARGET_NOWHERE};
  task *each = &self->tasks[node];
  schedule_step step = {.node = &self->nodes[node], .target = TREE_TARGET_SCORE};
  step.x_register = consume(self, each->x);
  step.y_register = consume(self, each->y);
  if (!each->is_root) {
    step.target = (uint8_t)__builtin_ctzll(~self->live);
    self->live |= 1ULL << step.target;
  }
  each->target = step.target;
  each->step = self->out->length;
  each->placed = true;
  while (self->oldest < self->count && self->tasks[self->oldest].placed) self->oldest++;
  return step;
}

dendra_status schedule_trees(const dendra_model *model, size_t first_tree, size_t tree_count,
                             schedule *out, dendra_error *err) {
  const model_neuron *trees = &model->neurons[first_tree], *last = &trees[tree_count - 1];
  size_t count = last->first_node + last->node_count - trees->first_node;
  *out = (schedule){.steps = calloc(count * TREE_STEP_DISTANCE, sizeof *out->steps)};
  scheduler self = {.nodes = &model->nodes[trees->first_node],
                    .tasks = calloc(count, sizeof *self.tasks),
                    .count = count,
                    .out = out};
  bool allocated = out->steps && self.tasks;
  if (allocated) {
    for (size_t t = 0; t < tree_count; t++)
      link_tree(&self, trees[t].first_node - trees->first_node, trees[t].node_count);
    for (; self.oldest < count; out->length++)
      out->steps[out->length] = place(&self, next_node(&self));
  }
  free(self.tasks);
  return allocated ? DENDRA_OK : fail_memory(err);
}
