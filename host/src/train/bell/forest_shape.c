// The shapes of trees: balanced, or as the user writes them.
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "support/error.h"
#include "train/bell/forest.h"

enum { LEAVES_A_FEATURE = 8, FEWEST_LEAVES = 32, MOST_LEAVES = 512, MAX_NESTING = 1000 };

#define SEPARATORS " \t\r\n,"

// The nearest power of two.
size_t forest_usual_leaves(const forest *self, size_t node_room) {
  size_t leaves = FEWEST_LEAVES, wanted = LEAVES_A_FEATURE * self->feature_count;
  while (leaves < MOST_LEAVES && 2 * leaves * leaves < wanted * wanted) leaves *= 2;
  while (leaves > 2 && self->tree_count * (leaves - 1) > node_room) leaves /= 2;
  return leaves;
}

static dendra_status make_nodes(forest *self, size_t tree_size, dendra_error *err) {
  if (tree_size > DENDRA_MAX_NODES / self->tree_count)
    return fail(err, DENDRA_ELIMIT, "%zu trees of %zu nodes are too many; a model has at most %d",
                self->tree_count, tree_size, DENDRA_MAX_NODES);
  self->tree_size = tree_size;
  self->nodes = calloc(self->tree_count * tree_size, sizeof *self->nodes);
  return self->nodes ? DENDRA_OK : fail_memory(err);
}

static void copy_first_tree(forest *self) {
  for (size_t tree = 1; tree < self->tree_count; tree++)
    memcpy(forest_tree(self, tree), self->nodes, self->tree_size * sizeof *self->nodes);
}

// The leaves and then the nodes form a queue, from which each node takes two.
dendra_status forest_balance(forest *self, size_t leaves, dendra_error *err) {
  TRY(make_nodes(self, MAX(leaves - 1, 1), err));
  for (size_t n = 0; n < self->tree_size; n++) {
    if (2 * n >= leaves) self->nodes[n].x = forest_node_slot(self, 2 * n - leaves);
    if (2 * n + 1 >= leaves) self->nodes[n].y = forest_node_slot(self, 2 * n + 1 - leaves);
  }
  if (leaves == 1) self->nodes[0].y = forest_blank_slot(self);
  copy_first_tree(self);
  return DENDRA_OK;
}

void forest_fill_leaves(forest *self, size_t tree, uint32_t *features, size_t count,
                        random_source *random) {
  for (size_t leaf = 0; leaf < 2 * self->tree_size; leaf++) {
    forest_node *node = &forest_tree(self, tree)[leaf / 2];
    uint32_t *slot = leaf % 2 ? &node->y : &node->x;
    if (*slot >= self->feature_count) return;
    if (leaf % count == 0) random_shuffle(random, features, count);
    *slot = features[leaf % count];
  }
}

typedef struct {
  const char *shape, *next;
  const dendra_model *model;
  struct hsearch_data features; // by name
  char *name;                   // room for any name in the shape
  forest first;                 // the one tree that is being read
  dendra_error *err;
} parser;

static char peek(parser *self) {
  self->next += strspn(self->next, SEPARATORS);
  return *self->next;
}

static dendra_status expected(const parser *self, const char *what) {
  if (!*self->next) return fail(self->err, DENDRA_EINVAL, "the shape ends without %s", what);
  return fail(self->err, DENDRA_EINVAL, "the shape needs %s at byte %td, before \"%.20s\"", what,
              self->next - self->shape + 1, self->next);
}

// Inside quotes, two quotes stand for one.
static dendra_status read_name(parser *self) {
  char *end = self->name;
  if (peek(self) == '"') {
    while (*++self->next != '"' || *++self->next == '"') {
      if (!*self->next) return expected(self, "a closing quote");
      *end++ = *self->next;
    }
  } else {
    size_t length = strcspn(self->next, SEPARATORS "()");
    if (!length) return expected(self, "a column's name");
    end = mempcpy(end, self->next, length);
    self->next += length;
  }
  *end = '\0';
  return DENDRA_OK;
}

static dendra_status read_leaf(parser *self, uint32_t *slot) {
  TRY(read_name(self));
  ENTRY *found;
  if (!hsearch_r((ENTRY){.key = self->name}, FIND, &found, &self->features))
    return fail(self->err, DENDRA_EINVAL, "the shape names \"%s\", which is not a feature",
                self->name);
  *slot = (const model_feature *)found->data - self->model->features;
  return DENDRA_OK;
}

static uint32_t add_node(forest *first, uint32_t x, uint32_t y) {
  first->nodes[first->tree_size] = (forest_node){.x = x, .y = y};
  return forest_node_slot(first, first->tree_size++);
}

static dendra_status read_branch(parser *self, int nesting, uint32_t *slot) {
  if (peek(self) != '(') return read_leaf(self, slot);
  if (nesting == MAX_NESTING)
    return fail(self->err, DENDRA_ELIMIT, "a shape nests at most %d deep", MAX_NESTING);
  self->next++;
  uint32_t x = 0, y = forest_blank_slot(&self->first);
  TRY(read_branch(self, nesting + 1, &x));
  if (peek(self) && *self->next != ')') TRY(read_branch(self, nesting + 1, &y));
  if (peek(self) != ')') return expected(self, "a \")\" after a node's one or two inputs");
  self->next++;
  *slot = add_node(&self->first, x, y);
  return DENDRA_OK;
}

static dendra_status read_forest(parser *self, forest *out) {
  for (size_t f = 0; f < self->model->feature_count; f++) {
    model_feature *feature = &self->model->features[f];
    ENTRY *entered;
    if (!hsearch_r((ENTRY){feature->name, feature}, ENTER, &entered, &self->features))
      return fail_memory(self->err);
  }
  uint32_t root = 0;
  TRY(read_branch(self, 0, &root));
  if (peek(self)) return expected(self, "to end");
  if (!self->first.tree_size) add_node(&self->first, root, forest_blank_slot(out));

  TRY(make_nodes(out, self->first.tree_size, self->err));
  memcpy(out->nodes, self->first.nodes, out->tree_size * sizeof *out->nodes);
  copy_first_tree(out);
  return DENDRA_OK;
}

dendra_status forest_parse(forest *self, const char *shape, const dendra_model *model,
                           dendra_error *err) {
  size_t length = 0, brackets = 0;
  while (shape[length]) brackets += shape[length++] == '(';
  parser reader = {.shape = shape, .next = shape, .model = model, .err = err};
  reader.name = malloc(length + 1);
  reader.first = (forest){.feature_count = self->feature_count,
                          .nodes = calloc(brackets + 1, sizeof(forest_node))};
  bool allocated =
      reader.name && reader.first.nodes && hcreate_r(2 * model->feature_count, &reader.features);
  dendra_status status = allocated ? read_forest(&reader, self) : fail_memory(err);
  hdestroy_r(&reader.features);
  free(reader.first.nodes);
  free(reader.name);
  return status;
}
