#include "train/import/walk.h"

#include <math.h>
#include <stdlib.h>

#include "support/error.h"

static bool are_finite(const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!isfinite(values[i])) return false;
  return true;
}

static bool is_sound(const walk *self, const import_tree *tree, const import_node *node) {
  const import_forest *forest = self->forest;
  if (node->left != IMPORT_LEAF)
    return node->column < forest->column_count && !isnan(node->threshold);
  size_t width = tree->output == IMPORT_EVERY_CLASS ? self->outputs : 1;
  return node->value + width <= forest->value_count &&
         are_finite(&forest->values[node->value], width);
}

// Appends a node below `parent`, unless it is malformed or the forest has a cycle.
static bool visit(walk *self, size_t tree, size_t index, size_t parent) {
  const import_forest *forest = self->forest;
  size_t at = self->starts[tree + 1]++;
  if (index >= forest->node_count || at >= forest->node_count) return false;
  uint32_t depth = at == self->starts[tree] ? 0 : self->nodes[parent].depth + 1;
  self->nodes[at] =
      (walk_node){.source = &forest->nodes[index], .parent = (uint32_t)parent, .depth = depth};
  return is_sound(self, &forest->trees[tree], &forest->nodes[index]);
}

static bool walk_tree(walk *self, size_t t) {
  const import_tree *tree = &self->forest->trees[t];
  if (tree->output != IMPORT_EVERY_CLASS && (size_t)tree->output >= self->outputs) return false;
  self->starts[t + 1] = self->starts[t];
  for (size_t next = tree->root, parent = 0; visit(self, t, next, parent);) {
    parent = self->starts[t + 1] - 1;
    walk_node *node = &self->nodes[parent];
    if (!walk_is_leaf(node)) {
      next = (size_t)node->source->left;
      continue;
    }
    do {
      if (!node->depth) return true;
      node = &self->nodes[parent = node->parent];
    } while (node->right);
    node->right = (uint32_t)self->starts[t + 1];
    next = (size_t)node->source->right;
  }
  return false;
}

dendra_status walk_make(const import_forest *forest, walk *out, dendra_error *err) {
  *out = (walk){.forest = forest,
                .nodes = calloc(forest->node_count + 1, sizeof *out->nodes),
                .starts = calloc(forest->tree_count + 1, sizeof *out->starts),
                .outputs = forest->meaning == IMPORT_NUMBER ? 1 : forest->class_count};
  if (!out->nodes || !out->starts) return fail_memory(err);
  if (!out->outputs || !are_finite(forest->bases, out->outputs) ||
      !(isfinite(forest->scale) && forest->scale > 0))
    return fail(err, DENDRA_EFORMAT, "the trees have no output, or their base score is no number");
  for (size_t tree = 0; tree < forest->tree_count; tree++)
    if (!walk_tree(out, tree))
      return fail(err, DENDRA_EFORMAT, "tree %zu is malformed, or holds a value that is no number",
                  tree);
  return DENDRA_OK;
}

void walk_release(walk *self) {
  free(self->nodes);
  free(self->starts);
}
