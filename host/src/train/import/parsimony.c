// Sankoff's parsimony, where a change of level costs the depth of its node. Going up, each node
// lists the levels that it would gain by inheriting. Going down, it inherits one of those, or else
// takes its own best.
#include "train/import/parsimony.h"

#include <stdlib.h>

#include "support/error.h"
#include "support/grow.h"

typedef struct {
  int32_t level;
  uint32_t leaf; // the first with this level. It breaks ties, so that like trees give like boxes
  int64_t gain;
} wish;

typedef struct {
  size_t first, count; // its wishes, by level
} wish_list;

typedef struct {
  wish *wishes;
  size_t count, room;
  wish_list *lists; // by node, from the root
} wish_book;

static wish_list merge(wish_book *book, wish_list left, wish_list right) {
  const wish *a = &book->wishes[left.first], *a_end = a + left.count;
  const wish *b = &book->wishes[right.first], *b_end = b + right.count;
  wish_list both = {book->count, 0};
  for (wish *out = &book->wishes[both.first]; a < a_end || b < b_end; out++, both.count++) {
    bool from_left = b == b_end || (a < a_end && a->level <= b->level);
    *out = from_left ? *a++ : *b++;
    if (from_left && b < b_end && b->level == out->level) out->gain += b++->gain;
  }
  return both;
}

// Keeps the wishes that beat a change to the best of them, and gives that best level.
static int32_t settle(wish_book *book, wish_list *list, uint32_t depth) {
  wish *first = &book->wishes[list->first], *end = first + list->count, best = *first;
  for (const wish *w = first; w < end; w++)
    if (w->gain > best.gain || (w->gain == best.gain && w->leaf < best.leaf)) best = *w;
  list->count = 0;
  for (wish *w = first; w < end; w++)
    if ((w->gain += depth - best.gain) > 0) first[list->count++] = *w;
  book->count += list->count;
  return best.level;
}

static bool go_up(wish_book *book, const walk *trees, term t, double unit, int32_t *levels) {
  size_t root = trees->starts[t.tree];
  for (size_t i = trees->starts[t.tree + 1]; i-- > root;) {
    const walk_node *node = &trees->nodes[i];
    wish_list *list = &book->lists[i - root];
    if (walk_is_leaf(node)) {
      if (!GROW(book->wishes, book->room, book->count + 1)) return false;
      book->wishes[book->count] = (wish){levels_leaf(trees, t, node, unit), (uint32_t)i, 0};
      *list = (wish_list){book->count, 1};
    } else {
      wish_list left = list[1], right = book->lists[node->right - root];
      if (!GROW(book->wishes, book->room, book->count + left.count + right.count)) return false;
      *list = merge(book, left, right);
    }
    levels[i] = settle(book, list, node->depth);
  }
  return true;
}

static bool wishes_for(const wish_book *book, wish_list list, int32_t level) {
  for (size_t i = list.first; i < list.first + list.count; i++)
    if (book->wishes[i].level == level) return true;
  return false;
}

dendra_status parsimony_levels(const walk *trees, term t, double unit, int32_t *levels,
                               dendra_error *err) {
  size_t root = trees->starts[t.tree], end = trees->starts[t.tree + 1];
  wish_book book = {.wishes = calloc(end - root, sizeof *book.wishes),
                    .room = end - root,
                    .lists = calloc(end - root, sizeof *book.lists)};
  bool done = book.wishes && book.lists && go_up(&book, trees, t, unit, levels);
  for (size_t i = root + 1; done && i < end; i++) {
    int32_t inherited = levels[trees->nodes[i].parent];
    if (wishes_for(&book, book.lists[i - root], inherited)) levels[i] = inherited;
  }
  free(book.wishes);
  free(book.lists);
  return done ? DENDRA_OK : fail_memory(err);
}
